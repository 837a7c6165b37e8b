package dev.waybill.engine;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.engine.access.AclAdministration;
import dev.waybill.engine.access.Declarations;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.access.SignIns;
import dev.waybill.engine.access.UserAdministration;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Failures;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.KeyAdministration;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.protection.Protection;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a door can ask of Waybill, each on behalf of a principal. Thread-safe. Failures are
 * {@link WaybillException}s.
 */
public final class Engine implements AutoCloseable {
    private final Store store;
    private final InstantSource clock;
    private final KeyRing keyRing;
    private final Catalogue catalogue;
    private final Audit audit;
    private final Traffic traffic;
    private final Gate gate;
    private final Protection protection;
    private final Declarations declarations;
    private final SignIns signIns;
    private final Failures failures;
    private final XaBranches branches;
    private final Housekeeper housekeeper;
    private final Set<String> clientIds = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private Engine(Store store, KeySettings keys, Retention retention, InstantSource clock, String node) {
        this.store = store;
        this.clock = clock;
        keyRing = new KeyRing(store, keys, clock);
        var identity = new StoreIdentity(store);
        audit = new Audit(store, identity, keyRing, clock, node, retention);
        catalogue = new Catalogue(store, audit, clock, keys.masterKeyFile() != null);
        traffic = new Traffic(audit, catalogue);
        gate = new Gate(store, catalogue, audit, clock);
        protection = new Protection(store, identity, keyRing, catalogue, audit, clock);
        declarations = new Declarations(gate, catalogue);
        signIns = new SignIns(gate, audit, clock);
        failures = new Failures(store, catalogue, protection.payloads(), traffic, clock);
        branches = new XaBranches(store, identity, clock, node);
        housekeeper = new Housekeeper(
                store, failures, new Orphans(store, catalogue.queues()), branches, audit, protection, clock);
    }

    /**
     * Starts an engine that owns the store, and closes it if the start fails.
     *
     * @param node the name recorded on this engine's XA branches
     * @param threads is given one task, which runs until the engine closes
     */
    public static Engine start(
            Store store, KeySettings keys, Retention retention, InstantSource clock, String node, Executor threads) {
        try {
            var engine = new Engine(store, keys, retention, clock, node);
            store.setListener(engine::onEntry);
            threads.execute(engine.housekeeper::run);
            return engine;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Where keys, and whatever else must outlast tampering with the store, are kept. It may not exist yet. */
    public Path keysFolder() {
        return keyRing.folder();
    }

    /** The time by which messages are stamped, delayed and expired. */
    public long nowMillis() {
        return clock.millis();
    }

    /**
     * Sends as part of the transaction or, if there is none, by itself; the caller then awaits the result.
     *
     * @param publisher what a {@code noLocal} subscription knows the sender by
     */
    public Commit send(
            Principal principal, @Nullable String publisher, Message message, @Nullable Transaction transaction) {
        admitSend(principal, message);
        StoredMessage stored = protection.accept(principal, catalogue.existing(message.destination()), message);
        if (transaction == null) {
            return commitSend(principal, publisher, stored, new Batch());
        }
        Payloads.Packed packed = protection.payloads().pack(stored);
        transaction.addSend(
                packed.payload(),
                packed.envelope(),
                catalogue.route(publisher, stored),
                batch -> traffic.sent(batch, principal, message));
        return Commit.DURABLE;
    }

    /** Opens a consumer on a queue, which is created on first use. */
    public Receiver consume(Principal principal, String queue, Selector selector, ConsumerKind kind) {
        admitConsumer(principal, Address.queue(queue), kind);
        return receiver(principal, catalogue.openQueueConsumer(queue), selector, kind);
    }

    /** Opens a consumer on a subscription, which is created on first use. Its selector is tried as each message is sent. */
    public Receiver subscribe(Principal principal, Subscription terms, ConsumerKind kind) {
        admitConsumer(principal, terms.topic(), kind);
        return receiver(
                principal,
                catalogue.openSubscriber(principal, terms, subscriptionGuard(principal)),
                Selector.ALL,
                kind);
    }

    /** Deletes a durable subscription and its messages. */
    public void unsubscribe(Principal principal, SubscriptionName name) {
        gate.requireSignedIn(principal, "subscription.delete");
        // Its owner needs no right, or a revoked subscriber's backlog could only grow.
        catalogue.unsubscribe(principal, name, (topic, owner) -> {
            if (!principal.isOfFamily(owner)) {
                gate.require(principal, Right.CONFIGURE, topic.name());
            }
        });
    }

    /** Makes a queue or topic that lasts until it is deleted, or the engine stops. */
    public Address createTemporary(Principal principal, Address.Kind kind) {
        gate.requireSignedIn(principal, "temporary.create");
        return catalogue.createTemporary(principal, kind);
    }

    /** Needs no right, so that a connection whose sign-in has ended can still tidy up. */
    public void deleteTemporary(Principal principal, Address address) {
        String owner = catalogue.ownerOf(address.name());
        if (owner != null && !owner.equals(principal.name())) {
            gate.require(principal, Right.CONFIGURE, address.name());
        }
        catalogue.deleteTemporary(address);
    }

    /** Without content, it gives headers alone. A selector reads content. */
    public Browser browse(Principal principal, String queue, Selector selector, boolean content) {
        Address address = Address.queue(queue);
        List<Right> rights =
                content || !selector.isAll() ? List.of(Right.BROWSE, Right.READ_CONTENT) : List.of(Right.BROWSE);
        rights.forEach(right -> gate.admit(principal, right, address));
        LiveQueue live = catalogue.existingQueue(address);
        if (rights.contains(Right.READ_CONTENT)) {
            var view = new AuditEvent(principal, Right.READ_CONTENT.toString(), address.name(), true, "");
            // A program may look many times a second.
            if (principal.isProgram()) {
                audit.count(view);
            } else {
                audit.commit(view);
            }
        }
        return new Browser(store, protection.payloads(), clock, principal, live, selector, content, stored -> {
            rights.forEach(right -> gate.require(principal, right, address.name()));
            return rights.stream().allMatch(right -> gate.shows(principal, stored, right));
        });
    }

    public QueueStatus status(Principal principal, String queue) {
        Address address = Address.queue(queue);
        gate.requireEvenIfAbsent(principal, Right.BROWSE, address.name());
        LiveQueue live = catalogue.existingQueue(address);
        return new QueueStatus(
                store.depth(live.id()), live.consumerCount(), live.dropped().sum());
    }

    public DestinationInfo describe(Principal principal, String typed) {
        String name = typed.strip();
        if (!gate.allowsAnything(principal, name)) {
            gate.requireEvenIfAbsent(principal, Right.BROWSE, name);
        }
        DestinationDefinition definition = catalogue.named(name);
        return info(definition == null ? catalogue.existing(Address.queue(name)) : definition);
    }

    public DestinationInfo describe(Principal principal, String name, Right needed) {
        gate.requireEvenIfAbsent(principal, needed, name.strip());
        return describe(principal, name);
    }

    public List<Right> rights(Principal principal, String name) {
        return Stream.of(Right.values())
                .filter(right -> !right.isOnNode() && gate.allows(principal, right, name.strip()))
                .toList();
    }

    public List<DestinationInfo> destinations(Principal principal) {
        gate.requireSignedIn(principal, "queue.list");
        return catalogue
                .all()
                .filter(definition -> !definition.address().isTemporary()
                        && gate.allowsAnything(principal, definition.address().name()))
                .map(this::info)
                .sorted(Comparator.comparing(DestinationInfo::name))
                .toList();
    }

    /** Creates a queue or topic if it is absent, and gives it these settings. */
    public void declare(Principal principal, Address address, QueueSettings settings) {
        refuseSystemQueue(principal, Right.CONFIGURE, address);
        declarations.declare(principal, address, settings);
        protection.prepareFor(catalogue.existing(address));
    }

    /** Begins a local transaction. It needs no right: each send and receive in it is checked. */
    public Transaction begin() {
        return new Transaction(store);
    }

    public XaBranches branches(Principal principal) {
        if (!principal.isProgram()) {
            gate.requireOnNode(principal, Right.RUN_XA);
        }
        return branches;
    }

    /** Keeps a client id from everyone else until the returned action runs. */
    public Runnable reserveClientId(Principal principal, String clientId) {
        gate.requireSignedIn(principal, "client-id");
        if (!clientIds.add(clientId)) {
            throw new WaybillException(ErrorCode.IN_USE, "The client id '" + clientId + "' is in use");
        }
        return () -> clientIds.remove(clientId);
    }

    /** Has an application give one of its beans a right, if the bean lacks it and the application may give it. */
    public void delegate(Principal application, Principal bean, Right right, Address address) {
        if (catalogue.named(address.name()) == null) {
            gate.admit(application, right, address);
        }
        if (!gate.allows(bean, right, address.name()) && gate.allows(application, Right.MANAGE_ACL, address.name())) {
            acls(application).add(address.name(), AclEntry.allowing(bean.name(), right));
        }
    }

    public SignIns signIns() {
        return signIns;
    }

    public Acls acls(Principal principal) {
        return new AclAdministration(gate, catalogue, principal);
    }

    public Users users(Principal principal) {
        return new UserAdministration(gate, catalogue, clock, principal);
    }

    public AuditTrail audit(Principal principal) {
        return audit.trail(principal, () -> gate.requireOnNode(principal, Right.READ_AUDIT));
    }

    public Keys keys(Principal principal) {
        return new KeyAdministration(protection, gate, principal, (stored, batch) -> {
            admitSend(principal, stored.message());
            commitSend(principal, null, stored, batch).await();
        });
    }

    /** Does all the housekeeping that is due, for a caller that moves the clock itself. */
    public void catchUp() {
        boolean more = true;
        while (more) {
            more = housekeeper.step();
        }
    }

    /** Open transactions are lost, prepared ones are kept, and consumers that wait get {@code CLOSED}. */
    @Override
    public void close() {
        closed = true;
        housekeeper.stop();
        try (store) {
            audit.close();
        } finally {
            catalogue.queues().all().forEach(LiveQueue::wakeAll);
        }
    }

    private void admitSend(Principal principal, Message message) {
        refuseSystemQueue(principal, Right.SEND, message.destination());
        gate.admit(principal, Right.SEND, message.destination());
        if (message.replyTo() != null && !message.replyTo().isTemporary()) {
            // Or a sender could have a responder write where the sender may not.
            gate.admit(principal, Right.SEND, message.replyTo());
        }
    }

    private void refuseSystemQueue(Principal principal, Right right, Address address) {
        if (address.name().equals(Waybill.DEAD_LETTER_QUEUE)) {
            throw gate.refuse(principal, right.toString(), address.name(), "it can only be read");
        }
    }

    private Commit commitSend(Principal principal, @Nullable String publisher, StoredMessage stored, Batch batch) {
        Payloads.Packed packed = protection.payloads().pack(stored);
        List<Long> queues = catalogue.route(publisher, stored);
        traffic.sent(batch, principal, stored.message());
        return store.commit(batch.put(packed.payload(), packed.envelope(), queues));
    }

    private Receiver receiver(Principal principal, LiveQueue queue, Selector selector, ConsumerKind kind) {
        return new Receiver(
                store, failures, protection.payloads(), clock, principal, queue, selector, kind, new Receiver.Lease() {
                    @Override
                    public void check() {
                        if (closed) {
                            throw new WaybillException(ErrorCode.CLOSED, "The engine is closed");
                        }
                        queue.requireNotDeleted();
                        gate.require(principal, Right.RECEIVE, queue.origin().name());
                    }

                    @Override
                    public boolean shows(StoredMessage stored) {
                        return gate.shows(principal, stored, Right.RECEIVE);
                    }

                    @Override
                    public Traffic.Receipt receipt(StoredMessage stored) {
                        return traffic.receipt(principal, queue, stored);
                    }

                    @Override
                    public void end() {
                        catalogue.closeConsumer(queue);
                    }
                });
    }

    private void admitConsumer(Principal principal, Address source, ConsumerKind kind) {
        gate.admit(principal, Right.RECEIVE, source);
        declarations.admitDeadLetterQueue(principal, source, kind.rules(QueueSettings.defaults()));
    }

    /** Sharing, replacing or deleting somebody else's subscription takes their messages from them. */
    private BiConsumer<Address, String> subscriptionGuard(Principal principal) {
        return (topic, owner) ->
                gate.require(principal, principal.isOfFamily(owner) ? Right.RECEIVE : Right.CONFIGURE, topic.name());
    }

    private DestinationInfo info(DestinationDefinition definition) {
        Address address = definition.address();
        return new DestinationInfo(
                address.name(),
                address.kind() == Address.Kind.TOPIC,
                definition.owner(),
                definition.settings(),
                store.depth(definition.id()));
    }

    private void onEntry(Entry entry) {
        LiveQueue queue = catalogue.queues().find(entry.queue());
        if (queue == null) {
            catalogue.queues().suspect(entry.queue());
        } else if (entry.state() == Entry.State.READY) {
            queue.onReady(entry);
        }
    }
}
