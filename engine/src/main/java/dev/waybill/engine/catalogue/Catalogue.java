package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues, topics and subscriptions. Look-ups come from memory; a change is durable before anyone sees it. */
public final class Catalogue {
    public static final Address SYSTEM_DEAD_LETTERS = Address.queue(Waybill.DEAD_LETTER_QUEUE);

    private final Store store;
    private final Definitions definitions;
    private final Audit audit;
    private final InstantSource clock;
    private final QueueSettings forNew;
    private final LiveQueues queues;
    private final Subscriptions subscriptions;
    private final Map<String, DestinationDefinition> destinations = new ConcurrentHashMap<>();

    /** @param encryptsNew whether a new destination is encrypted unless its declaration says otherwise */
    public Catalogue(Store store, Audit audit, InstantSource clock, boolean encryptsNew) {
        forNew = QueueSettings.defaults().withEncryption(encryptsNew);
        this.audit = audit;
        this.clock = clock;
        queues = new LiveQueues(store);
        this.store = store;
        definitions = new Definitions(store);
        subscriptions = new Subscriptions(definitions, queues, audit);
        remember(new DestinationDefinition(
                0,
                SYSTEM_DEAD_LETTERS,
                Principal.OWNER.name(),
                // There is nowhere further to go, and a dead letter must not vanish.
                QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE),
                Holdings.UNPROTECTED));
        definitions
                .list(DestinationDefinition.KEY_PREFIX)
                .map(DestinationDefinition::decode)
                .forEach(this::remember);
        store.occupiedQueues().forEach(queues::suspect);
    }

    public LiveQueues queues() {
        return queues;
    }

    /** Hands each outdated definition's rewrite, with its name, to a caller that commits it with changes of its own. */
    public synchronized void upgrade(BiConsumer<Batch, String> commit) {
        definitions
                .list(DestinationDefinition.KEY_PREFIX)
                .filter(DestinationDefinition::isOutdated)
                .map(DestinationDefinition::decode)
                .forEach(old -> commit.accept(
                        definitions.change(new Batch(), old.key(), old.encode()),
                        old.address().name()));
    }

    /**
     * Lets each destination that is empty forget what it once held. Call it at the start, after {@link #upgrade}.
     *
     * @return whether the destination with an id held nothing then
     */
    public synchronized LongPredicate startAfreshWhereEmpty() {
        Set<String> occupied = store.occupiedQueues().stream()
                .map(queues::find)
                .filter(Objects::nonNull)
                .map(queue -> queue.origin().name())
                .collect(Collectors.toSet());
        // A prepared branch may hold sends for any of them.
        boolean inDoubt = !store.preparedBranches().isEmpty();
        Set<Long> notEmpty = new HashSet<>();
        var batch = new Batch();
        for (DestinationDefinition definition : all().toList()) {
            DestinationDefinition fresh = definition.with(Holdings.ofEmpty(definition.settings()));
            if (inDoubt || occupied.contains(definition.address().name())) {
                notEmpty.add(definition.id());
            } else if (!fresh.equals(definition)) {
                definitions.change(batch, fresh.key(), fresh.encode());
                remember(fresh);
            }
        }
        // Whatever relies on it commits later, so the start need not wait for a sync.
        store.commit(batch);
        return id -> !notEmpty.contains(id);
    }

    /** Records, durably, what a destination is about to hold. */
    public synchronized void amend(Address address, UnaryOperator<Holdings> change) {
        DestinationDefinition current = existing(address);
        DestinationDefinition next = current.with(change.apply(current.holdings()));
        if (!next.equals(current)) {
            definitions.write(new Batch(), next.key(), next.encode());
            remember(next);
        }
    }

    /** Null if there is no queue or topic of this name. */
    public @Nullable DestinationDefinition named(String name) {
        return destinations.get(name);
    }

    public @Nullable String ownerOf(String name) {
        DestinationDefinition definition = named(name);
        return definition == null ? null : definition.owner();
    }

    /** Who made each subscription of this name on a topic. Client ids can make them several. */
    public List<String> subscribersNamed(String topic, String name) {
        return subscriptions.of(Address.topic(topic)).stream()
                .filter(subscription -> subscription.terms().name() != null
                        && subscription.terms().name().name().equals(name))
                .map(SubscriptionDefinition::owner)
                .toList();
    }

    public Stream<DestinationDefinition> all() {
        return destinations.values().stream();
    }

    /** The queues that a message goes to. */
    public List<Long> route(@Nullable String publisher, StoredMessage stored) {
        Address address = stored.message().destination();
        DestinationDefinition destination = existing(address);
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

    public DestinationDefinition existing(Address address) {
        DestinationDefinition definition = find(address);
        if (definition == null) {
            throw absent(address);
        }
        return definition;
    }

    public LiveQueue existingQueue(Address address) {
        LiveQueue queue = queues.find(existing(address).id());
        if (queue == null) {
            throw absent(address);
        }
        return queue;
    }

    public QueueSettings settings(LiveQueue queue) {
        DestinationDefinition definition = destinations.get(queue.origin().name());
        return definition == null ? QueueSettings.defaults() : definition.settings();
    }

    public synchronized void createIfAbsent(Principal principal, Address address) {
        if (named(address.name()) == null) {
            create(principal, address, forNew);
        }
    }

    /**
     * Creates a destination with these settings, or changes them.
     *
     * @param check is given what there is now, or null, and the settings to be, and throws to refuse
     */
    public synchronized void declare(
            Principal principal,
            Address address,
            QueueSettings declared,
            BiConsumer<@Nullable DestinationDefinition, QueueSettings> check) {
        DestinationDefinition current = named(address.name());
        QueueSettings settings = declared.declaredOver(current == null ? forNew : current.settings());
        if (address.isTemporary() || current == null) {
            DestinationNames.checkDestination(address);
        }
        check.accept(current, settings);
        if (current == null) {
            create(principal, address, settings);
        } else if (!existing(address).settings().equals(settings)) {
            write(new Batch(), current.with(settings), principal, ".configure");
        }
    }

    public synchronized Address createTemporary(Principal principal, Address.Kind kind) {
        var created = new DestinationDefinition(
                definitions.nextTemporaryId(),
                Address.newTemporary(kind),
                principal.name(),
                forNew,
                Holdings.ofEmpty(forNew));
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

    public synchronized LiveQueue openQueueConsumer(String name) {
        LiveQueue queue = existingQueue(Address.queue(name));
        queue.addConsumers(1);
        return queue;
    }

    /** The guard is given the topic and the owner of a subscription that has this name already, and throws to refuse. */
    public synchronized LiveQueue openSubscriber(
            Principal principal, Subscription terms, BiConsumer<Address, String> guard) {
        if (terms.durable() && terms.topic().isTemporary()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "A temporary topic cannot have a durable subscription");
        }
        existing(terms.topic());
        LiveQueue queue = subscriptions.open(principal, terms, guard);
        queue.addConsumers(1);
        return queue;
    }

    /** A non-durable subscription ends with its last consumer. */
    public synchronized void closeConsumer(LiveQueue queue) {
        if (queue.addConsumers(-1) == 0 && queue.isTemporary()) {
            subscriptions.end(queue.id(), "has ended");
        }
    }

    /** Deletes the definition alone; the engine sweeps up entries that no queue owns. */
    public synchronized void unsubscribe(
            Principal principal, SubscriptionName name, BiConsumer<Address, String> guard) {
        subscriptions.unsubscribe(principal, name, guard);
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

    private void create(Principal principal, Address address, QueueSettings settings) {
        if (address.isTemporary()) {
            throw absent(address);
        }
        DestinationNames.checkDestination(address);
        var batch = new Batch();
        write(
                batch,
                new DestinationDefinition(
                        definitions.nextId(batch), address, ownerFor(principal), settings, Holdings.ofEmpty(settings)),
                principal,
                ".create");
    }

    /** A person gains nothing by creating it, or an operator could read every queue that they made. */
    private static String ownerFor(Principal creator) {
        return creator.isProgram() || creator.isAdministrator() ? creator.name() : Principal.OWNER.name();
    }

    private void write(Batch batch, DestinationDefinition definition, Principal by, String action) {
        Address address = definition.address();
        audit.add(
                batch,
                new AuditEvent(
                        by,
                        address.kind() + action,
                        address.name(),
                        true,
                        definition.settings().toString()));
        definitions.write(batch, definition.key(), definition.encode());
        remember(definition);
    }

    private static WaybillException absent(Address address) {
        return new WaybillException(
                ErrorCode.NO_SUCH_DESTINATION,
                address.isTemporary()
                        ? "The temporary " + address.kind() + " was deleted, or its connection has closed"
                        : "There is no " + address);
    }

    private void remember(DestinationDefinition definition) {
        // The live queue comes first: what is sent to a number that no queue owns is swept away.
        Address address = definition.address();
        if (address.kind() == Address.Kind.QUEUE) {
            queues.add(new LiveQueue(definition.id(), address, null, address.isTemporary()));
        }
        destinations.put(address.name(), definition);
    }
}
