package dev.waybill.engine;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.KeyedSend;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Subscribers;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.api.transfer.Transfers;
import dev.waybill.engine.access.AclAdministration;
import dev.waybill.engine.access.Declarations;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.access.SignIns;
import dev.waybill.engine.access.UserAdministration;
import dev.waybill.engine.admin.Descriptions;
import dev.waybill.engine.admin.SubscriberAdministration;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.backup.Backups;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.database.Publication;
import dev.waybill.engine.database.WorkFinisher;
import dev.waybill.engine.delivery.AsyncReceives;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Failures;
import dev.waybill.engine.delivery.JdbcWork;
import dev.waybill.engine.delivery.Loans;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Peeker;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.UnitOfWork;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.door.Doors;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.names.Guids;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.network.NetworkService;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Gaps;
import dev.waybill.engine.operate.Desk;
import dev.waybill.engine.operate.Doubts;
import dev.waybill.engine.operate.Neighbours;
import dev.waybill.engine.operate.NodeWatch;
import dev.waybill.engine.operate.PrincipalsTransfers;
import dev.waybill.engine.operate.Sighting;
import dev.waybill.engine.operate.Statuses;
import dev.waybill.engine.operate.Sweeps;
import dev.waybill.engine.propagation.Propagations;
import dev.waybill.engine.protection.KeyAdministration;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.protection.Protection;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.trigger.TriggerService;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.Function;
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
    private final Gate gate;
    private final Resolver resolver;
    private final Protection protection;
    private final Declarations declarations;
    private final SignIns signIns;
    private final Sender sender;
    private final Readers readers;
    private final AsyncReceives asyncReceives;
    private final Descriptions descriptions;
    private final Desk desk;
    private final TriggerService triggers;
    private final Forwards forwards;
    private final Propagations propagations;
    private final NetworkService network;
    private final Doors doors;
    private final XaBranches branches;
    private final Loans loans;
    private final Backups backups;
    private final WorkFinisher work;
    private final Housekeeper housekeeper;

    private Engine(
            Store store,
            KeySettings keys,
            Retention retention,
            InstantSource clock,
            NodeSettings node,
            Executor threads) {
        this.store = store;
        this.clock = clock;
        store.setClock(clock);
        keyRing = new KeyRing(store, keys, clock);
        var identity = new StoreIdentity(store);
        var guids = new Guids(identity);
        audit = new Audit(store, identity, keyRing, clock, node.name(), retention);
        catalogue = new Catalogue(store, audit, keys.masterKeyFile() != null);
        gate = new Gate(store, catalogue, audit, clock);
        var membership = new Membership(store, audit, keyRing, identity, node, clock);
        var directory = new NodeDirectory(store, membership);
        resolver = new Resolver(catalogue, gate, guids, directory, node.name());
        protection = new Protection(store, identity, keyRing, catalogue, audit, membership::name, clock);
        declarations = new Declarations(
                gate,
                catalogue,
                (principal, name) ->
                        resolver.whole(principal, Address.queue(name)).address().name());
        backups = new Backups(gate, audit, keyRing, identity, clock);
        signIns = new SignIns(store, keyRing, gate, audit, clock);

        Payloads payloads = protection.payloads();
        Effects effects = Effects.of(store, catalogue, payloads, new Traffic(audit, catalogue), node, clock);
        var failures = new Failures(store, catalogue, payloads, effects, clock);
        var machinery = new Machinery(store, payloads, effects, failures, clock);
        sender = new Sender(machinery, catalogue, gate, resolver, protection, node);
        readers = new Readers(machinery, catalogue, gate, resolver, declarations, audit);
        asyncReceives = new AsyncReceives(threads);
        descriptions = new Descriptions(machinery, catalogue, gate, resolver, readers, guids);
        branches = new XaBranches(store, identity, clock, node);
        loans = new Loans(store);
        var doubts = new Doubts(machinery, catalogue, gate, branches, audit);
        var neighbours = new Neighbours(store.peers(), catalogue.queues(), node.name(), clock);
        var parts = new EngineParts(
                machinery,
                catalogue,
                gate,
                sender,
                protection.nodeMessages(),
                membership,
                new Gaps(store, audit, clock));
        network = new NetworkService(parts, directory, resolver, guids, node, audit);
        doors = new Doors(new Doorway(this, store, catalogue, gate, node.name()), store.peers(), gate, clock);
        desk = new Desk(
                machinery,
                gate,
                readers,
                new Statuses(machinery, catalogue, gate, resolver, readers, doubts, neighbours, network.abroad()),
                new Sweeps(machinery, catalogue, gate, resolver, readers, sender, audit),
                doubts,
                doors,
                new NodeWatch(
                        machinery, node, gate, keyRing, keys(Principal.OWNER), doubts, neighbours, network.abroad()));
        forwards = new Forwards(sender, catalogue, gate, resolver);
        propagations = new Propagations(machinery, catalogue, readers, forwards);
        triggers = new TriggerService(this, store, catalogue, gate, resolver, forwards, audit, clock);
        var orphans = new Orphans(store, catalogue, failures);
        work = new WorkFinisher(machinery, catalogue, audit, threads);
        store.publish(() -> new Publication(node, payloads));
        housekeeper = new Housekeeper(
                store,
                catalogue.upkeep(clock),
                failures,
                orphans,
                work,
                branches,
                loans,
                asyncReceives,
                triggers,
                propagations,
                network,
                doors,
                gate,
                audit,
                protection,
                desk.statuses(),
                clock);
    }

    /**
     * Starts an engine that owns the store, and closes it if the start fails.
     *
     * @param threads is given one task that runs until the engine closes, and brief ones. It must not block
     */
    public static Engine start(
            Store store,
            KeySettings keys,
            Retention retention,
            InstantSource clock,
            NodeSettings node,
            Executor threads) {
        try {
            // Nodes that start at once take turns.
            Engine engine = store.peers().exclusively(() -> new Engine(store, keys, retention, clock, node, threads));
            store.setListener(new Listeners(engine.catalogue.queues(), engine.audit, engine.protection, engine.work));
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
            Principal principal, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return sender.send(principal, publisher, message, transaction);
    }

    /** As {@link #send}, for a caller who goes on before it awaits the result. */
    public Commit sendAhead(
            Principal principal, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return sender.sendAhead(principal, publisher, message, transaction);
    }

    public Optional<String> sendOnce(Principal principal, Message message, KeyedSend terms) {
        return sender.sendOnce(principal, message, terms);
    }

    /** Sends nothing, but fails as a send would for a wrong name, kind or right, and creates what is absent. */
    public void checkSend(Principal principal, Address destination) {
        sender.check(principal, destination);
    }

    /** Opens a consumer on a queue, which is created on first use, or on a journal or a subscriber. */
    public Receiver consume(Principal principal, String queue, Selector selector, ConsumerKind kind) {
        return readers.consume(principal, queue, selector, kind);
    }

    /** Opens a consumer on a subscription, which is created on first use. Its selector is tried as each message is sent. */
    public Receiver subscribe(Principal principal, Subscription terms, ConsumerKind kind) {
        return readers.subscribe(principal, terms, kind);
    }

    public AsyncReceives asyncReceives() {
        return asyncReceives;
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
        DestinationDefinition known = catalogue.lastKnown(address.name());
        String owner = known != null ? known.owner() : catalogue.ownerOf(address.name());
        if (owner != null && !owner.equals(principal.name())) {
            gate.require(principal, Right.CONFIGURE, address.name());
        }
        catalogue.deleteTemporary(address);
    }

    /** Without content, it gives headers alone. A selector reads content. */
    public Browser browse(Principal principal, String queue, Selector selector, boolean content) {
        return readers.browse(principal, queue, selector, content);
    }

    public Peeker watch(Principal principal, String queue, Selector selector) {
        return readers.watch(principal, queue, selector);
    }

    /** Waits for a message in any of these queues, and gives the index of the first that has one. */
    public OptionalInt listen(Principal principal, List<String> queues, long timeoutNanos) throws InterruptedException {
        return readers.listen(principal, queues, timeoutNanos);
    }

    public long depth(Principal principal, String queue) {
        LiveQueue found = readers.existing(principal, queue, Right.BROWSE);
        // In this order, a message that is just leaving is counted twice rather than not at all.
        long depth = store.depth(found.id());
        return found.origin().isRemote()
                ? depth + store.depth(LiveQueue.Role.IN_TRANSIT.idIn(found.destination()))
                : depth;
    }

    /** The function makes a JMS message of a stored one. */
    public Operator operator(Principal principal, Function<Sighting, FoundMessage> toJms) {
        return desk.operator(principal, toJms);
    }

    public Transfers transfers(Principal principal) {
        return new PrincipalsTransfers(desk.machinery(), catalogue, gate, resolver, readers, sender, principal);
    }

    public QueueStatus status(Principal principal, String queue) {
        return desk.statuses().status(principal, queue);
    }

    public DestinationInfo describe(Principal principal, String name) {
        return descriptions.describe(principal, name, null);
    }

    public DestinationInfo describe(Principal principal, String name, Right needed) {
        return descriptions.describe(principal, name, needed);
    }

    public List<Right> rights(Principal principal, String name) {
        return descriptions.rights(principal, name);
    }

    public List<DestinationInfo> destinations(Principal principal) {
        return descriptions.list(principal);
    }

    public List<MessageEvent> history(Principal principal, String messageId) {
        return descriptions.history(principal, messageId);
    }

    /** Creates a queue or topic if it is absent, and gives it these settings. */
    public void declare(Principal principal, Address typed, QueueSettings settings) {
        Target target = resolver.whole(principal, typed);
        declarations.declare(principal, target.address(), settings.over(target.firstUse()));
        protection.prepareFor(catalogue.existing(target.address()));
    }

    /** Changes only the settings that are mentioned. */
    public void configure(Principal principal, String name, QueueSettings changes) {
        Address address = resolver.anyKind(principal, name);
        declarations.configure(principal, address, changes);
        protection.prepareFor(catalogue.existing(address));
    }

    public void delete(Principal principal, String name) {
        Address address = resolver.anyKind(principal, name);
        gate.refuseSystemQueue(principal, Right.CONFIGURE, address);
        if (address.kind() == Address.Kind.QUEUE) {
            desk.sweeps().requireAllPurgeable(principal, address.name());
        }
        declarations.delete(principal, address);
    }

    public long purge(Principal principal, String queue) {
        return desk.sweeps()
                .purge(principal, queue, MessageFilter.ALL, false)
                .finish()
                .changed();
    }

    public long replay(Principal principal, String deadLetterQueue, @Nullable String selector) {
        return desk.sweeps()
                .replay(principal, deadLetterQueue, MessageFilter.selecting(selector), false)
                .finish()
                .changed();
    }

    public Subscribers subscribers(Principal principal, String topic) {
        return new SubscriberAdministration(
                store, catalogue, gate, forwards, propagations, principal, Address.topic(topic));
    }

    /** Begins a local transaction. It needs no right: each send and receive in it is checked. */
    public Transaction begin() {
        return new Transaction(store);
    }

    /** Gives what joins the transactions of a caller's connection. It needs no right either. */
    public JdbcWork join(Connection connection) {
        return new JdbcWork(store.callersTransactions(), connection, loans);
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
        return catalogue.occupancy().reserveClientId(clientId);
    }

    /** Has an application give one of its beans a right, if the bean lacks it and the application may give it. */
    public void delegate(Principal application, Principal bean, Right right, Address typed) {
        Target target = typed.kind() == Address.Kind.QUEUE
                ? resolver.toRead(application, typed.name())
                : resolver.whole(application, typed);
        Address address = target.address();
        if (catalogue.named(address.name()) == null && target.isWhole()) {
            address = resolver.admit(application, right, target);
        }
        if (!gate.allows(bean, right, address.name()) && gate.allows(application, Right.MANAGE_ACL, address.name())) {
            acls(application).add(address.name(), AclEntry.allowing(bean.name(), right));
        }
    }

    public TriggerService triggers() {
        return triggers;
    }

    public Propagations propagations() {
        return propagations;
    }

    public Doors doors() {
        return doors;
    }

    public NetworkService network() {
        return network;
    }

    /** For checks and changes that must not interleave with another node's. Enter it holding no lock. */
    public void exclusively(Runnable work) {
        store.peers().exclusively(() -> {
            work.run();
            return this;
        });
    }

    public SignIns signIns() {
        return signIns;
    }

    public Acls acls(Principal principal) {
        return new AclAdministration(gate, catalogue, principal);
    }

    public Users users(Principal principal) {
        return new UserAdministration(gate, clock, principal);
    }

    public AuditTrail audit(Principal principal) {
        return audit.trail(principal, () -> gate.requireOnNode(principal, Right.READ_AUDIT));
    }

    public void backUp(Principal principal, OutputStream out) throws IOException {
        backups.write(principal, out);
    }

    public Keys keys(Principal principal) {
        return new KeyAdministration(
                protection, gate, principal, (stored, batch) -> sender.sendVerified(principal, stored, batch));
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
        doors.stop();
        triggers.stop();
        propagations.stop();
        network.stop();
        readers.close();
        housekeeper.stop();
        work.stop();
        try (store) {
            loans.settleAll();
            audit.close();
        } finally {
            catalogue.queues().all().forEach(LiveQueue::wakeAll);
            asyncReceives.close();
        }
    }
}
