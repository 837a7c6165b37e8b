package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Occupancy.Use;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Follower;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues, topics and subscriptions. Look-ups come from memory; a change is durable before anyone sees it, and counts on
 * every node once it returns. */
public final class Catalogue {
    private final Store store;
    private final Definitions definitions;
    private final Audit audit;
    private final QueueSettings forNew;
    private final LiveQueues queues;
    private final Destinations destinations;
    private final Subscribed subscribed;
    private final Subscriptions subscriptions;
    private final Tombstones tombstones;
    private final Occupancy occupancy;
    private final Temporaries temporaries;

    /** Saves asking the store again for each of a deleted queue's messages. */
    private volatile long lastFoundGone = -1;

    /** @param encryptsNew whether a new destination is encrypted unless its declaration says otherwise */
    public Catalogue(Store store, Audit audit, boolean encryptsNew) {
        forNew = QueueSettings.defaults().withEncryption(encryptsNew);
        this.audit = audit;
        queues = new LiveQueues(store);
        this.store = store;
        destinations = new Destinations(queues);
        subscribed = new Subscribed(queues, destinations);
        definitions = new Definitions(store, this::apply);
        tombstones = new Tombstones(store, definitions, queues);
        occupancy = new Occupancy(store.peers());
        subscriptions = new Subscriptions(definitions, subscribed, queues, tombstones, occupancy, audit);
        temporaries = new Temporaries(definitions, destinations, subscribed, queues, occupancy);
        definitions.catchUp();
        temporaries.clearUp();
        if (store.peers().isAlone()) {
            tombstones.forgetIfSwept(tombstones.queueIds());
        }
    }

    /** What a destination has if nothing declares it. */
    public QueueSettings settingsForNew() {
        return forNew;
    }

    public LiveQueues queues() {
        return queues;
    }

    /** The queue under a number that the store gave. Null means that it is deleted, and never that it is another node's new one. */
    public @Nullable LiveQueue queue(long id) {
        definitions.catchUp();
        if (queues.find(id) == null && id != lastFoundGone) {
            refresh();
        }
        LiveQueue queue = queues.find(id);
        if (queue == null) {
            lastFoundGone = id;
            queues.dropNews(id);
        }
        return queue;
    }

    public Occupancy occupancy() {
        return occupancy;
    }

    /** Learns of other nodes' changes. Look-ups do so by themselves, but a consumer that waits makes none. */
    public void catchUp() {
        definitions.catchUp();
    }

    /** The same, and of those that other nodes have committed and not yet returned from. It is a round trip. */
    public void refresh() {
        store.peers().refresh();
        catchUp();
    }

    /** Runs while no other node changes the catalogue. Enter it holding no lock. */
    public <T> T exclusively(Supplier<T> work) {
        return store.peers().exclusively(work);
    }

    public Upkeep upkeep(InstantSource clock) {
        return new Upkeep(store, definitions, subscribed, queues, tombstones, occupancy, temporaries, clock);
    }

    public Tombstones tombstones() {
        return tombstones;
    }

    public Lookups lookups() {
        catchUp();
        return destinations.lookups;
    }

    /** Hands each outdated definition's rewrite, with its name, to a caller that commits it with changes of its own. */
    public void upgrade(BiConsumer<Batch, String> commit) {
        definitions
                .list(DestinationDefinition.KEY_PREFIX)
                .filter(DestinationDefinition::isOutdated)
                .map(DestinationDefinition::decode)
                .forEach(old -> commit.accept(
                        definitions.add(new Batch(), old.key(), old.encode()),
                        old.address().name()));
    }

    /**
     * Lets each destination that is empty forget what it once held. Call it at the start, after {@link #upgrade}. While
     * others may be sending, none counts as empty.
     *
     * @return whether the destination with an id held nothing then
     */
    public LongPredicate startAfreshWhereEmpty() {
        var fresh = new FreshStart(store, definitions, destinations, queues, tombstones);
        return definitions.change(() -> definitions.isNew() || store.peers().isAlone() ? fresh.run() : id -> false);
    }

    /** Records, durably, what a destination is about to hold. */
    public void amend(Address address, UnaryOperator<Holdings> change) {
        definitions.run(() -> {
            DestinationDefinition current = existing(address);
            DestinationDefinition next = current.with(change.apply(current.holdings()));
            if (!next.equals(current)) {
                definitions.write(new Batch(), next.key(), next.encode());
            }
        });
    }

    /** Null if there is no queue or topic of this name. */
    public @Nullable DestinationDefinition named(String name) {
        catchUp();
        return destinations.named(name);
    }

    /** The same, as this node last heard. It never blocks or calls the store. */
    public @Nullable DestinationDefinition lastKnown(String name) {
        return destinations.named(name);
    }

    public @Nullable String ownerOf(String name) {
        DestinationDefinition definition = named(name);
        return definition == null ? null : definition.owner();
    }

    public Collection<SubscriptionDefinition> subscriptionsOf(Address topic) {
        catchUp();
        return subscribed.to(topic);
    }

    public @Nullable SubscriptionDefinition durable(SubscriptionName name) {
        catchUp();
        return subscribed.durable(name);
    }

    /** The subscribers that have targets, by their queues' numbers, as this node last heard. It never calls the store. */
    public Map<Long, SubscriptionDefinition> propagating() {
        return subscribed.propagating();
    }

    /** Client ids can make them several. */
    public List<SubscriptionDefinition> subscribersNamed(String topic, String name) {
        return subscriptionsOf(Address.topic(topic)).stream()
                .filter(subscription -> subscription.name().equals(name))
                .toList();
    }

    /** As {@link Subscribed#subscriber}. */
    public SubscriptionDefinition subscriber(String topic, String name) {
        catchUp();
        return subscribed.subscriber(topic, name);
    }

    public Stream<DestinationDefinition> all() {
        catchUp();
        return destinations.all();
    }

    /** The queues that hold messages for other nodes. */
    public Stream<DestinationDefinition> outgoing() {
        catchUp();
        return destinations.outgoing();
    }

    /** The outgoing queue for a node's receipts, which is made if it is absent. */
    public DestinationDefinition noticesFor(String node) {
        Address address = Address.noticesFor(node);
        if (named(address.name()) == null) {
            createIfAbsent(Principal.OWNER, address, QueueSettings.defaults());
        }
        return existing(address);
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

    public void createIfAbsent(Principal principal, Address address, QueueSettings settings) {
        definitions.run(() -> {
            if (named(address.name()) == null) {
                create(principal, address, settings.over(forNew));
            }
        });
    }

    /**
     * Creates a destination, or changes its settings.
     *
     * @param change is given the settings that it has, or would have
     * @param check is given what there is now, or null, and the settings to be, and throws to refuse
     */
    public void declare(
            Principal principal,
            Address address,
            UnaryOperator<QueueSettings> change,
            BiConsumer<@Nullable DestinationDefinition, QueueSettings> check) {
        definitions.run(() -> {
            DestinationDefinition current = named(address.name());
            QueueSettings settings = change.apply(current == null ? forNew : current.settings());
            if (address.isTemporary() || current == null) {
                DestinationNames.checkDestination(address);
            }
            check.accept(current, settings);
            if (current == null) {
                create(principal, address, settings);
            } else if (!existing(address).settings().equals(settings)) {
                if (settings.transactional() != current.settings().transactional()) {
                    requireEmpty(current);
                }
                write(new Batch(), current.with(settings), principal, ".configure");
            }
        });
    }

    /** Deletes the definitions alone; the engine sweeps up entries that no queue owns. The check throws to refuse. */
    public void delete(Principal principal, Address address, Consumer<DestinationDefinition> check) {
        definitions.run(() -> {
            DestinationDefinition definition = existing(address);
            check.accept(definition);
            List<LiveQueue> parts = partsOf(definition);
            try (Occupancy.Vacancy vacancy = occupancy.vacancy()) {
                parts.forEach(queue -> vacancy.require(Use.CONSUMER, queue));
                // Whoever next used its name would get them.
                if (!vacancy.tryKeep(Use.DEAD_LETTERS, definition.id())
                        || all().anyMatch(other ->
                                other.settings().deadLetterQueue().equals(address.name()))) {
                    throw new WaybillException(ErrorCode.IN_USE, "The " + address + " " + Use.DEAD_LETTERS.objection);
                }
                delete(
                        principal,
                        definition,
                        parts.stream()
                                .filter(part -> part.isOrdinary() || part.role() == LiveQueue.Role.IN_TRANSIT)
                                .toList());
            }
        });
    }

    public Address createTemporary(Principal principal, Address.Kind kind) {
        return temporaries.create(principal, kind, forNew);
    }

    /** Does nothing if it is gone already. */
    public void deleteTemporary(Address address) {
        if (address.isTemporary()) {
            temporaries.delete(address);
        }
    }

    public Seat openConsumer(LiveQueue queue, boolean exclusive) {
        return occupancy.outwaitingTheDead(queue::id, () -> seat(queue, exclusive));
    }

    /** The guard is given the topic and the owner of a subscription that has this name already, and throws to refuse. */
    public Seat openSubscriber(Principal principal, Subscription terms, BiConsumer<Address, String> guard) {
        if (terms.durable() && terms.topic().isTemporary()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "A temporary topic cannot have a durable subscription");
        }
        return occupancy.outwaitingTheDead(
                () -> Optional.ofNullable(subscribed.named(terms, false))
                        .map(SubscriptionDefinition::queueId)
                        .orElse(null),
                () -> definitions.change(() -> {
                    existing(terms.topic());
                    LiveQueue queue = subscriptions.open(principal, terms, guard);
                    return terms.shared()
                            ? seat(queue, false)
                            : new Seat(definitions, occupancy, queue, terms.durable(), Use.CONSUMER.objection);
                }));
    }

    /** A non-durable subscription ends with its last consumer. */
    public void closeConsumer(Seat seat) {
        seat.leave();
        if (seat.queue().isTemporary()) {
            temporaries.endIfUnused(seat.queue());
        }
    }

    /** For one that is not durable. */
    public void endSubscription(LiveQueue queue, String reason) {
        temporaries.end(queue, reason);
    }

    /** As {@link Subscriptions#manage}. */
    public void manageSubscriber(
            Principal principal,
            Subscription terms,
            @Nullable String owner,
            @Nullable String target,
            BiConsumer<String, String> guard) {
        definitions.run(() -> {
            existing(terms.topic());
            subscriptions.manage(principal, terms, owner, target, guard);
        });
    }

    public void removeSubscriber(Principal principal, String topic, String name) {
        definitions.run(() -> subscriptions.delete(principal, subscriber(topic, name)));
    }

    /** Deletes the definition alone; the engine sweeps up entries that no queue owns. */
    public void unsubscribe(Principal principal, SubscriptionName name, BiConsumer<Address, String> guard) {
        definitions.run(() -> subscriptions.unsubscribe(principal, name, guard));
    }

    private Seat seat(LiveQueue queue, boolean exclusive) {
        String refusal = exclusive ? "has a consumer, so another cannot be exclusive" : "has an exclusive consumer";
        return new Seat(definitions, occupancy, queue, exclusive, refusal);
    }

    /** Brings memory in line with the store, and tells the consumers whom that concerns. */
    private void apply(List<Follower.Change> changes) {
        tombstones.apply(changes);
        List<DestinationDefinition> before = changes.stream()
                .flatMap(change -> Stream.ofNullable(DestinationDefinition.nameIn(change.key())))
                .flatMap(name -> Stream.ofNullable(destinations.named(name)))
                .toList();
        // What has gone goes first: a failover can lose a queue's creation, and its number is then given again.
        subscribed.forgetEnded(changes);
        destinations.forgetEnded(changes);
        lastFoundGone = -1;
        destinations.apply(changes);
        subscribed.apply(changes);
        for (DestinationDefinition old : before) {
            DestinationDefinition now = destinations.named(old.address().name());
            if (now != null && now.holdings().index() != old.holdings().index()) {
                partsOf(now).forEach(LiveQueue::lookAgain);
            } else if (now != null
                    && now.settings().receiveEnabled()
                    && !old.settings().receiveEnabled()) {
                partsOf(now).forEach(LiveQueue::wakeAll);
            }
        }
    }

    private void delete(Principal principal, DestinationDefinition definition, List<LiveQueue> ordinaryParts) {
        Address address = definition.address();
        var batch = new Batch();
        ordinaryParts.forEach(queue -> tombstones.add(batch, queue));
        subscribed.to(address).forEach(subscriber -> definitions.add(batch, subscriber.key(), null));
        long messages = ordinaryParts.stream()
                .mapToLong(queue -> store.depth(queue.id()))
                .sum();
        audit.add(
                batch,
                new AuditEvent(principal, address.kind() + ".delete", address.name(), true, messages + " messages"));
        definitions.write(batch, definition.key(), null);
    }

    /** Its own queue or its subscriptions, its journal and its history. */
    private List<LiveQueue> partsOf(DestinationDefinition definition) {
        return Stream.concat(
                        destinations.partsOf(definition),
                        subscribed.to(definition.address()).stream()
                                .flatMap(one -> Stream.ofNullable(queues.find(one.queueId()))))
                .toList();
    }

    /** Messages that were ordered by priority cannot be mixed with those that were not. */
    private void requireEmpty(DestinationDefinition definition) {
        if (partsOf(definition).stream()
                .anyMatch(queue -> queue.isOrdinary() && store.usage(queue.id()).quotaBytes() > 0)) {
            throw new WaybillException(
                    ErrorCode.IN_USE,
                    "The " + definition.address()
                            + " holds messages, dead or in doubt ones too, so 'transactional' cannot change now");
        }
    }

    private @Nullable DestinationDefinition find(Address address) {
        DestinationDefinition definition = named(address.name());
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
                        definitions.nextId(batch),
                        address,
                        ownerFor(principal),
                        settings,
                        Holdings.ofNew(settings, store.peers().isShared()),
                        false),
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
    }

    private static WaybillException absent(Address address) {
        return new WaybillException(
                ErrorCode.NO_SUCH_DESTINATION,
                address.isTemporary()
                        ? "The temporary " + address.kind() + " was deleted, or its connection has closed"
                        : "There is no " + address);
    }
}
