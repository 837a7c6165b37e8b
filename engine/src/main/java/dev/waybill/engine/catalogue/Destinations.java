package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Follower;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues and topics that this node has heard of. One thread at a time changes it. */
final class Destinations {
    final Lookups lookups = new Lookups();

    private final LiveQueues queues;

    /** Each cell is shared with the destination's live queues. */
    private final Map<String, AtomicReference<DestinationDefinition>> cells = new ConcurrentHashMap<>();

    private final Set<String> temporaryNames = ConcurrentHashMap.newKeySet();

    private final Set<String> outgoingNames = ConcurrentHashMap.newKeySet();

    Destinations(LiveQueues queues) {
        this.queues = queues;
        SystemQueues.definitions().forEach(this::remember);
    }

    @Nullable
    DestinationDefinition named(String name) {
        AtomicReference<DestinationDefinition> cell = cells.get(name);
        return cell == null ? null : cell.get();
    }

    Stream<DestinationDefinition> all() {
        return cells.values().stream().map(cell -> requireNonNull(cell.get()));
    }

    Stream<DestinationDefinition> temporary() {
        return temporaryNames.stream().flatMap(name -> Stream.ofNullable(named(name)));
    }

    Stream<DestinationDefinition> outgoing() {
        return outgoingNames.stream().flatMap(name -> Stream.ofNullable(named(name)));
    }

    Supplier<DestinationDefinition> cellOf(Address address) {
        return requireNonNull(cells.get(address.name()))::get;
    }

    /** Its own queue, unless it is a topic, and its journal and history. */
    Stream<LiveQueue> partsOf(DestinationDefinition definition) {
        return Stream.of(LiveQueue.Role.values())
                .flatMap(role -> Stream.ofNullable(queues.find(role.idIn(definition))));
    }

    void forgetEnded(List<Follower.Change> changes) {
        for (Follower.Change change : changes) {
            String name = DestinationDefinition.nameIn(change.key());
            DestinationDefinition old = name == null ? null : named(name);
            if (old != null
                    && (change.value() == null
                            || DestinationDefinition.decode(change.value()).id() != old.id())) {
                forget(old);
            }
        }
    }

    /** It comes after {@link #forgetEnded}. */
    void apply(List<Follower.Change> changes) {
        for (Follower.Change change : changes) {
            if (change.value() != null && DestinationDefinition.nameIn(change.key()) != null) {
                remember(DestinationDefinition.decode(change.value()));
            }
        }
    }

    private void forget(DestinationDefinition definition) {
        cells.remove(definition.address().name());
        temporaryNames.remove(definition.address().name());
        outgoingNames.remove(definition.address().name());
        lookups.remove(definition);
        partsOf(definition).forEach(queue -> queues.delete(queue.id()));
    }

    private void remember(DestinationDefinition definition) {
        Address address = definition.address();
        AtomicReference<DestinationDefinition> cell = cells.get(address.name());
        if (cell == null) {
            cell = new AtomicReference<>(definition);
            // The live queues come first: what is sent to a number that no queue owns is swept away.
            addLiveQueues(definition, cell::get);
            cells.put(address.name(), cell);
        }
        cell.set(definition);
        if (address.isTemporary()) {
            temporaryNames.add(address.name());
        } else if (address.isRemote()) {
            outgoingNames.add(address.name());
        } else if (address.kind() == Address.Kind.QUEUE && !definition.isSystem()) {
            lookups.put(definition);
        }
    }

    private void addLiveQueues(DestinationDefinition definition, Supplier<DestinationDefinition> current) {
        Address address = definition.address();
        if (address.kind() == Address.Kind.QUEUE) {
            var role = address.equals(SystemQueues.JOURNAL) ? LiveQueue.Role.JOURNAL : LiveQueue.Role.MESSAGES;
            queues.add(new LiveQueue(definition.id(), role, current, null, address.isTemporary()));
        }
        if (address.isRemote()) {
            var role = LiveQueue.Role.IN_TRANSIT;
            queues.add(new LiveQueue(role.idIn(definition), role, current, null, false));
        }
        if (!address.isTemporary() && !definition.isSystem()) {
            for (LiveQueue.Role role : List.of(LiveQueue.Role.JOURNAL, LiveQueue.Role.HISTORY)) {
                queues.add(new LiveQueue(role.idIn(definition), role, current, null, false));
            }
        }
    }
}
