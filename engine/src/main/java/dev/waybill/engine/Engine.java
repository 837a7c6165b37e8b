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
import dev.waybill.engine.access.SignIns;
import dev.waybill.engine.access.UserAdministration;
import dev.waybill.engine.admin.SubscriberAdministration;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.AsyncReceives;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.JdbcWork;
import dev.waybill.engine.delivery.Peeker;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.UnitOfWork;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.door.Doors;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.network.NetworkService;
import dev.waybill.engine.operate.PrincipalsTransfers;
import dev.waybill.engine.operate.Sighting;
import dev.waybill.engine.propagation.Propagations;
import dev.waybill.engine.selector.Selector;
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
    private final Assembly parts;

    private Engine(
            Store store,
            KeySettings keys,
            Retention retention,
            InstantSource clock,
            NodeSettings node,
            Executor threads) {
        parts = new Assembly(this, store, keys, retention, clock, node, threads);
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
            engine.parts.start(threads);
            return engine;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Where keys, and whatever else must outlast tampering with the store, are kept. It may not exist yet. */
    public Path keysFolder() {
        return parts.keyRing.folder();
    }

    /** The time by which messages are stamped, delayed and expired. */
    public long nowMillis() {
        return parts.clock.millis();
    }

    /**
     * Sends as part of the transaction or, if there is none, by itself; the caller then awaits the result.
     *
     * @param publisher what a {@code noLocal} subscription knows the sender by
     */
    public Commit send(
            Principal principal, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return parts.sender.send(principal, publisher, message, transaction);
    }

    /** As {@link #send}, for a caller who goes on before it awaits the result. */
    public Commit sendAhead(
            Principal principal, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return parts.sender.sendAhead(principal, publisher, message, transaction);
    }

    public Optional<String> sendOnce(Principal principal, Message message, KeyedSend terms) {
        return parts.sender.sendOnce(principal, message, terms);
    }

    /** Sends nothing, but fails as a send would for a wrong name, kind or right, and creates what is absent. */
    public void checkSend(Principal principal, Address destination) {
        parts.sender.check(principal, destination);
    }

    /** Opens a consumer on a queue, which is created on first use, or on a journal or a subscriber. */
    public Receiver consume(Principal principal, String queue, Selector selector, ConsumerKind kind) {
        return parts.readers.consume(principal, queue, selector, kind);
    }

    /** Opens a consumer on a subscription, which is created on first use. Its selector is tried as each message is sent. */
    public Receiver subscribe(Principal principal, Subscription terms, ConsumerKind kind) {
        return parts.readers.subscribe(principal, terms, kind);
    }

    public AsyncReceives asyncReceives() {
        return parts.asyncReceives;
    }

    /** Deletes a durable subscription and its messages. */
    public void unsubscribe(Principal principal, SubscriptionName name) {
        parts.gate.requireSignedIn(principal, "subscription.delete");
        // Its owner needs no right, or a revoked subscriber's backlog could only grow.
        parts.catalogue.unsubscribe(principal, name, (topic, owner) -> {
            if (!principal.isOfFamily(owner)) {
                parts.gate.require(principal, Right.CONFIGURE, topic.name());
            }
        });
    }

    /** Makes a queue or topic that lasts until it is deleted, or the engine stops. */
    public Address createTemporary(Principal principal, Address.Kind kind) {
        parts.gate.requireSignedIn(principal, "temporary.create");
        return parts.catalogue.createTemporary(principal, kind);
    }

    /** Needs no right, so that a connection whose sign-in has ended can still tidy up. */
    public void deleteTemporary(Principal principal, Address address) {
        DestinationDefinition known = parts.catalogue.lastKnown(address.name());
        String owner = known != null ? known.owner() : parts.catalogue.ownerOf(address.name());
        if (owner != null && !owner.equals(principal.name())) {
            parts.gate.require(principal, Right.CONFIGURE, address.name());
        }
        parts.catalogue.deleteTemporary(address);
    }

    /** Without content, it gives headers alone. A selector reads content. */
    public Browser browse(Principal principal, String queue, Selector selector, boolean content) {
        return parts.readers.browse(principal, queue, selector, content);
    }

    public Peeker watch(Principal principal, String queue, Selector selector) {
        return parts.readers.watch(principal, queue, selector);
    }

    /** Waits for a message in any of these queues, and gives the index of the first that has one. */
    public OptionalInt listen(Principal principal, List<String> queues, long timeoutNanos) throws InterruptedException {
        return parts.readers.listen(principal, queues, timeoutNanos);
    }

    public long depth(Principal principal, String queue) {
        LiveQueue found = parts.readers.existing(principal, queue, Right.BROWSE);
        // In this order, a message that is just leaving is counted twice rather than not at all.
        long depth = parts.store.depth(found.id());
        return found.origin().isRemote()
                ? depth + parts.store.depth(LiveQueue.Role.IN_TRANSIT.idIn(found.destination()))
                : depth;
    }

    /** The function makes a JMS message of a stored one. */
    public Operator operator(Principal principal, Function<Sighting, FoundMessage> toJms) {
        return parts.desk.operator(principal, toJms);
    }

    public Transfers transfers(Principal principal) {
        return new PrincipalsTransfers(
                parts.desk.machinery(),
                parts.catalogue,
                parts.gate,
                parts.resolver,
                parts.readers,
                parts.sender,
                principal);
    }

    public QueueStatus status(Principal principal, String queue) {
        return parts.desk.statuses().status(principal, queue);
    }

    public DestinationInfo describe(Principal principal, String name) {
        return parts.descriptions.describe(principal, name, null);
    }

    public DestinationInfo describe(Principal principal, String name, Right needed) {
        return parts.descriptions.describe(principal, name, needed);
    }

    public List<Right> rights(Principal principal, String name) {
        return parts.descriptions.rights(principal, name);
    }

    public List<DestinationInfo> destinations(Principal principal) {
        return parts.descriptions.list(principal);
    }

    public List<MessageEvent> history(Principal principal, String messageId) {
        return parts.descriptions.history(principal, messageId);
    }

    /** Creates a queue or topic if it is absent, and gives it these settings. */
    public void declare(Principal principal, Address typed, QueueSettings settings) {
        Target target = parts.resolver.whole(principal, typed);
        parts.declarations.declare(principal, target.address(), settings.over(target.firstUse()));
        parts.protection.prepareFor(parts.catalogue.existing(target.address()));
    }

    /** Changes only the settings that are mentioned. */
    public void configure(Principal principal, String name, QueueSettings changes) {
        Address address = parts.resolver.anyKind(principal, name);
        parts.declarations.configure(principal, address, changes);
        parts.protection.prepareFor(parts.catalogue.existing(address));
    }

    public void delete(Principal principal, String name) {
        Address address = parts.resolver.anyKind(principal, name);
        parts.gate.refuseSystemQueue(principal, Right.CONFIGURE, address);
        if (address.kind() == Address.Kind.QUEUE) {
            parts.desk.sweeps().requireAllPurgeable(principal, address.name());
        }
        parts.declarations.delete(principal, address);
    }

    public long purge(Principal principal, String queue) {
        return parts.desk
                .sweeps()
                .purge(principal, queue, MessageFilter.ALL, false)
                .finish()
                .changed();
    }

    public long replay(Principal principal, String deadLetterQueue, @Nullable String selector) {
        return parts.desk
                .sweeps()
                .replay(principal, deadLetterQueue, MessageFilter.selecting(selector), false)
                .finish()
                .changed();
    }

    public Subscribers subscribers(Principal principal, String topic) {
        return new SubscriberAdministration(
                parts.store,
                parts.catalogue,
                parts.gate,
                parts.forwards,
                parts.propagations,
                principal,
                Address.topic(topic));
    }

    /** Begins a local transaction. It needs no right: each send and receive in it is checked. */
    public Transaction begin() {
        return new Transaction(parts.store);
    }

    /** Gives what joins the transactions of a caller's connection. It needs no right either. */
    public JdbcWork join(Connection connection) {
        return new JdbcWork(parts.store.callersTransactions(), connection, parts.loans);
    }

    public XaBranches branches(Principal principal) {
        if (!principal.isProgram()) {
            parts.gate.requireOnNode(principal, Right.RUN_XA);
        }
        return parts.branches;
    }

    /** Keeps a client id from everyone else until the returned action runs. */
    public Runnable reserveClientId(Principal principal, String clientId) {
        parts.gate.requireSignedIn(principal, "client-id");
        return parts.catalogue.occupancy().reserveClientId(clientId);
    }

    /** Has an application give one of its beans a right, if the bean lacks it and the application may give it. */
    public void delegate(Principal application, Principal bean, Right right, Address typed) {
        Target target = typed.kind() == Address.Kind.QUEUE
                ? parts.resolver.toRead(application, typed.name())
                : parts.resolver.whole(application, typed);
        Address address = target.address();
        if (parts.catalogue.named(address.name()) == null && target.isWhole()) {
            address = parts.resolver.admit(application, right, target);
        }
        if (!parts.gate.allows(bean, right, address.name())
                && parts.gate.allows(application, Right.MANAGE_ACL, address.name())) {
            acls(application).add(address.name(), AclEntry.allowing(bean.name(), right));
        }
    }

    public TriggerService triggers() {
        return parts.triggers;
    }

    public Propagations propagations() {
        return parts.propagations;
    }

    public Doors doors() {
        return parts.doors;
    }

    public NetworkService network() {
        return parts.network;
    }

    /** For checks and changes that must not interleave with another node's. Enter it holding no lock. */
    public void exclusively(Runnable work) {
        parts.store.peers().exclusively(() -> {
            work.run();
            return this;
        });
    }

    public SignIns signIns() {
        return parts.signIns;
    }

    public Acls acls(Principal principal) {
        return new AclAdministration(parts.gate, parts.catalogue, principal);
    }

    public Users users(Principal principal) {
        return new UserAdministration(parts.gate, parts.clock, principal);
    }

    public AuditTrail audit(Principal principal) {
        return parts.audit.trail(principal, () -> parts.gate.requireOnNode(principal, Right.READ_AUDIT));
    }

    public void backUp(Principal principal, OutputStream out) throws IOException {
        parts.backups.write(principal, out);
    }

    public Keys keys(Principal principal) {
        return parts.keys(principal);
    }

    /** Does all the housekeeping that is due, for a caller that moves the clock itself. */
    public void catchUp() {
        boolean more = true;
        while (more) {
            more = parts.housekeeper.step();
        }
    }

    /** Open transactions are lost, prepared ones are kept, and consumers that wait get {@code CLOSED}. */
    @Override
    public void close() {
        parts.close();
    }
}
