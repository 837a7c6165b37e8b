package dev.waybill.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.effects.History;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Guids;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a principal about the queues and topics that they may see, and what has happened in them. */
public final class Descriptions {
    private final Store store;
    private final History history;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;
    private final Readers readers;
    private final Guids guids;

    public Descriptions(
            Machinery machinery, Catalogue catalogue, Gate gate, Resolver resolver, Readers readers, Guids guids) {
        store = machinery.store();
        history = machinery.effects().history();
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.readers = readers;
        this.guids = guids;
    }

    /** A journal or a subscriber is described by its queue or topic, with a depth and a size of its own. */
    public DestinationInfo describe(Principal principal, String name, @Nullable Right needed) {
        Target target = resolver.toRead(principal, name);
        String plain = target.address().name();
        if (needed == Right.SEND) {
            resolver.makeIfOutgoing(principal, target.address());
        }
        if (needed != null || !gate.allowsAnything(principal, plain)) {
            gate.requireEvenIfAbsent(principal, Objects.requireNonNullElse(needed, Right.BROWSE), plain);
        }
        DestinationDefinition destination =
                Objects.requireNonNullElseGet(catalogue.named(plain), () -> catalogue.existing(target.address()));
        if (target.subscriber() != null) {
            long queue = catalogue.subscriber(plain, target.subscriber()).queueId();
            return info(destination, plain + ";subscriber;" + target.subscriber(), queue);
        }
        return target.journal()
                ? info(destination, plain + ";journal", LiveQueue.Role.JOURNAL.idIn(destination))
                : info(destination);
    }

    public List<Right> rights(Principal principal, String name) {
        if (name.equals(Acls.NODE)) {
            return Stream.of(Right.values())
                    .filter(right -> right.isOnNode() || right == Right.MANAGE_ACL)
                    .filter(right -> gate.allows(principal, right, Acls.NODE))
                    .toList();
        }
        Target target = resolver.toRead(principal, name);
        return Stream.of(Right.values())
                .filter(right -> !right.isOnNode() && (target.isWhole() || right != Right.SEND))
                .filter(right -> gate.allows(principal, right, target.address().name()))
                .toList();
    }

    public List<DestinationInfo> list(Principal principal) {
        gate.requireSignedIn(principal, "queue.list");
        List<DestinationDefinition> shown = lasting()
                .filter(one -> gate.allowsAnything(principal, one.address().name()))
                .toList();
        Map<Long, Size> sizes =
                store.sizes(shown.stream().map(DestinationDefinition::id).toList());
        return shown.stream()
                .map(one -> info(one, one.address().name(), one.id(), sizes))
                .sorted(Comparator.comparing(DestinationInfo::name))
                .toList();
    }

    public List<MessageEvent> history(Principal principal, String messageId) {
        gate.requireSignedIn(principal, "history");
        List<DestinationDefinition> shown = lasting()
                .filter(one ->
                        gate.allows(principal, Right.BROWSE, one.address().name()))
                .toList();
        Map<Long, Size> histories =
                store.sizes(shown.stream().map(LiveQueue.Role.HISTORY::idIn).toList());
        return shown.stream()
                .filter(one -> requireNonNull(histories.get(LiveQueue.Role.HISTORY.idIn(one)))
                                .depth()
                        > 0)
                .flatMap(one -> eventsIn(principal, one, messageId.strip()).stream())
                .sorted(Comparator.comparing(MessageEvent::at))
                .toList();
    }

    private List<MessageEvent> eventsIn(Principal principal, DestinationDefinition place, String messageId) {
        List<MessageEvent> bare = history.read(place, messageId, false);
        if (bare.isEmpty() || !mayReadFailures(principal, place.address())) {
            return bare;
        }
        List<MessageEvent> whole = history.read(place, messageId, true);
        if (!whole.equals(bare)) {
            readers.countView(principal, place.address(), "history");
        }
        return whole;
    }

    /** A topic's failures are those of all its subscribers. */
    private boolean mayReadFailures(Principal principal, Address place) {
        return gate.allows(principal, Right.READ_CONTENT, place.name())
                && (place.kind() == Address.Kind.QUEUE || gate.allows(principal, Right.CONFIGURE, place.name()));
    }

    private Stream<DestinationDefinition> lasting() {
        return catalogue.all().filter(one -> !one.address().isTemporary());
    }

    private DestinationInfo info(DestinationDefinition destination) {
        return info(destination, destination.address().name(), destination.id());
    }

    private DestinationInfo info(DestinationDefinition destination, String name, long queue) {
        return info(destination, name, queue, store.sizes(List.of(queue)));
    }

    private DestinationInfo info(DestinationDefinition destination, String name, long queue, Map<Long, Size> sizes) {
        Size size = requireNonNull(sizes.get(queue));
        boolean whole = queue == destination.id();
        return new DestinationInfo(
                name,
                whole && destination.address().kind() == Address.Kind.TOPIC,
                guids.of(destination),
                whole ? guids.formatName(destination) : "",
                destination.owner(),
                destination.settings(),
                size.depth(),
                size.quotaBytes());
    }
}
