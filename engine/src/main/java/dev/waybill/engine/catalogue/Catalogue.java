package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import dev.waybill.security.Principal;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The queues, topics and subscriptions. Look-ups come from memory; a change is durable before anyone sees it. */
public final class Catalogue {
    public static final Address SYSTEM_DEAD_LETTERS = Address.queue(Waybill.DEAD_LETTER_QUEUE);

    private final Store store;
    private final Definitions definitions;
    private final InstantSource clock;
    private final LiveQueues queues;
    private final Subscriptions subscriptions;
    private final Map<String, DestinationDefinition> destinations = new ConcurrentHashMap<>();

    public Catalogue(Store store, InstantSource clock) {
        this.clock = clock;
        queues = new LiveQueues(store);
        this.store = store;
        definitions = new Definitions(store);
        subscriptions = new Subscriptions(definitions, queues);
        remember(new DestinationDefinition(
                0,
                SYSTEM_DEAD_LETTERS,
                Principal.OWNER.name(),
                // There is nowhere further to go, and a dead letter must not vanish.
                QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE)));
        definitions
                .list(DestinationDefinition.KEY_PREFIX)
                .map(DestinationDefinition::decode)
                .forEach(this::remember);
        store.occupiedQueues().forEach(queues::suspect);
    }

    public LiveQueues queues() {
        return queues;
    }

    /** The queues that a message goes to. Creates its destination on first use. */
    public List<Long> route(Principal sender, @Nullable String publisher, StoredMessage stored) {
        Address address = stored.message().destination();
        refuseSystemQueue(address);
        DestinationDefinition destination = findOrCreate(sender, address);
        if (address.kind() == Address.Kind.QUEUE) {
            return List.of(destination.id());
        }
        List<Long> targets = new ArrayList<>();
        for (SubscriptionDefinition subscription : subscriptions.of(address)) {
            if (subscription.terms().wants(stored, publisher) && keepsUp(subscription)) {
                targets.add(subscription.queueId());
            }
        }
        return targets;
    }

    public LiveQueue existingQueue(Address address) {
        DestinationDefinition definition = find(address);
        LiveQueue queue = definition == null ? null : queues.find(definition.id());
        if (queue == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + address);
        }
        return queue;
    }

    public LiveQueue queueOrCreate(Principal principal, String name) {
        return existingQueue(findOrCreate(principal, Address.queue(name)).address());
    }

    public QueueSettings settings(LiveQueue queue) {
        DestinationDefinition definition = destinations.get(queue.origin().name());
        return definition == null ? QueueSettings.defaults() : definition.settings();
    }

    public synchronized void declare(Principal principal, Address address, QueueSettings settings) {
        refuseSystemQueue(address);
        Names.checkDestination(address);
        DestinationDefinition current = find(address);
        prepareDeadLetterQueue(principal, address, Address.queue(settings.deadLetterQueue()));
        if (current == null) {
            create(principal, address, settings);
        } else if (!current.settings().equals(settings)) {
            var changed = new DestinationDefinition(current.id(), address, current.owner(), settings);
            definitions.write(new Batch(), changed.key(), changed.encode());
            remember(changed);
        }
    }

    /** Creates it now, so that a message's last failure cannot find it missing. */
    public void prepareDeadLetterQueue(Principal principal, Address source, Address deadLetters) {
        if (deadLetters.name().equals(source.name()) || deadLetters.isTemporary()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The dead letters of " + source + " need another queue, which is not temporary");
        }
        findOrCreate(principal, deadLetters);
    }

    public synchronized Address createTemporary(Principal principal, Address.Kind kind) {
        var created = new DestinationDefinition(
                definitions.nextTemporaryId(), Address.newTemporary(kind), principal.name(), QueueSettings.defaults());
        remember(created);
        return created.address();
    }

    /** Does nothing if it is gone already. */
    public synchronized void deleteTemporary(Address address) {
        DestinationDefinition definition = address.isTemporary() ? find(address) : null;
        if (definition == null) {
            return;
        }
        boolean isQueue = address.kind() == Address.Kind.QUEUE;
        if (isQueue
                ? queues.get(definition.id()).consumerCount() > 0
                : !subscriptions.of(address).isEmpty()) {
            throw new WaybillException(ErrorCode.IN_USE, "The temporary " + address.kind() + " has a consumer");
        }
        destinations.remove(address.name());
        if (isQueue) {
            queues.delete(definition.id(), "was deleted");
        }
    }

    public synchronized LiveQueue openQueueConsumer(Principal principal, String name) {
        LiveQueue queue = queueOrCreate(principal, name);
        queue.addConsumers(1);
        return queue;
    }

    public synchronized LiveQueue openSubscriber(Principal principal, Subscription terms) {
        if (terms.durable() && terms.topic().isTemporary()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "A temporary topic cannot have a durable subscription");
        }
        findOrCreate(principal, terms.topic());
        LiveQueue queue = subscriptions.open(principal, terms);
        queue.addConsumers(1);
        return queue;
    }

    /** A non-durable subscription ends with its last consumer. */
    public synchronized void closeConsumer(LiveQueue queue) {
        if (queue.addConsumers(-1) == 0 && queue.isTemporary()) {
            subscriptions.end(queue.id(), "has ended");
        }
    }

    /** The topic of a durable subscription, or null if there is none of this name. */
    public @Nullable Address topicOf(SubscriptionName name) {
        SubscriptionDefinition definition = subscriptions.durable(name);
        return definition == null ? null : definition.terms().topic();
    }

    /** Deletes the definition alone; the engine sweeps up entries that no queue owns. */
    public synchronized void unsubscribe(SubscriptionName name) {
        subscriptions.unsubscribe(name);
    }

    /** Ends a non-durable subscription that would hold others up. One that is merely slow keeps its backlog on disk. */
    private boolean keepsUp(SubscriptionDefinition subscription) {
        LiveQueue queue = subscription.terms().durable() ? null : queues.find(subscription.queueId());
        if (queue == null) {
            return subscription.terms().durable();
        }
        Usage usage = store.usage(queue.id());
        String reason;
        if (usage.memoryBytes() >= Limits.NON_DURABLE_BYTES) {
            reason = "it fell " + usage.memoryBytes() + " bytes of express messages behind";
        } else if (usage.bytes() >= Limits.NON_DURABLE_BYTES
                && queue.isIdleSince(clock.millis() - Limits.NON_DURABLE_STALL_MILLIS)) {
            reason = "it stopped receiving, and fell " + usage.bytes() + " bytes behind";
        } else {
            return true;
        }
        synchronized (this) {
            subscriptions.end(queue.id(), "was closed, because " + reason + ". A durable one would be kept.");
        }
        return false;
    }

    private @Nullable DestinationDefinition find(Address address) {
        DestinationDefinition definition = destinations.get(address.name());
        if (definition != null && definition.address().kind() != address.kind()) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION,
                    "'%s' is a %s, not a %s"
                            .formatted(address.name(), definition.address().kind(), address.kind()));
        }
        return definition;
    }

    private DestinationDefinition findOrCreate(Principal principal, Address address) {
        DestinationDefinition definition = find(address);
        if (definition != null) {
            return definition;
        }
        if (address.isTemporary()) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION,
                    "The temporary " + address.kind() + " was deleted, or its connection has closed");
        }
        Names.checkDestination(address);
        synchronized (this) {
            definition = find(address);
            return definition != null ? definition : create(principal, address, QueueSettings.defaults());
        }
    }

    private DestinationDefinition create(Principal principal, Address address, QueueSettings settings) {
        var batch = new Batch();
        var created = new DestinationDefinition(definitions.nextId(batch), address, principal.name(), settings);
        definitions.write(batch, created.key(), created.encode());
        remember(created);
        return created;
    }

    private void remember(DestinationDefinition definition) {
        // The live queue comes first: what is sent to a number that no queue owns is swept away.
        Address address = definition.address();
        if (address.kind() == Address.Kind.QUEUE) {
            queues.add(new LiveQueue(definition.id(), address, null, address.isTemporary()));
        }
        destinations.put(address.name(), definition);
    }

    private static void refuseSystemQueue(Address address) {
        if (address.equals(SYSTEM_DEAD_LETTERS)) {
            throw new WaybillException(ErrorCode.ACCESS_DENIED, "The " + address + " can only be read");
        }
    }
}
