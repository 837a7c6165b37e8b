package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.StoredAccounts;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Failures;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Accounts;
import dev.waybill.security.Principal;
import dev.waybill.security.Right;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a door can ask of Waybill, each on behalf of a principal. Thread-safe. Failures are
 * {@link WaybillException}s.
 */
public final class Engine implements AutoCloseable {
    private final Store store;
    private final InstantSource clock;
    private final Catalogue catalogue;
    private final Accounts accounts;
    private final Failures failures;
    private final XaBranches branches;
    private final Housekeeper housekeeper;
    private final Set<String> clientIds = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private Engine(Store store, InstantSource clock, String node) {
        this.store = store;
        this.clock = clock;
        catalogue = new Catalogue(store, clock);
        accounts = new Accounts(new StoredAccounts(store), clock);
        failures = new Failures(store, catalogue, clock);
        branches = new XaBranches(store, clock, node);
        housekeeper = new Housekeeper(store, failures, new Orphans(store, catalogue.queues()), branches, clock);
    }

    /**
     * Starts an engine that owns the store, and closes it if the start fails.
     *
     * @param node the name recorded on this engine's XA branches
     * @param threads is given one task, which runs until the engine closes
     */
    public static Engine start(Store store, InstantSource clock, String node, Executor threads) {
        try {
            var engine = new Engine(store, clock, node);
            store.setListener(engine::onEntry);
            threads.execute(engine.housekeeper::run);
            return engine;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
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
        Gate.require(principal, Right.SEND, message.destination());
        var stored = new StoredMessage(principal.name(), null, message);
        byte[] payload = encodeWithinLimits(stored);
        List<Long> queues = catalogue.route(principal, publisher, stored);
        if (transaction == null) {
            return store.commit(new Batch().put(payload, stored.envelope(), queues));
        }
        transaction.addSend(payload, stored.envelope(), queues);
        return Commit.DURABLE;
    }

    /** Opens a consumer on a queue, which is created on first use. */
    public Receiver consume(Principal principal, String queue, Selector selector, ConsumerKind kind) {
        Gate.require(principal, Right.RECEIVE, Address.queue(queue));
        admitOwnDeadLetterQueue(principal, Address.queue(queue), kind);
        return receiver(principal, catalogue.openQueueConsumer(principal, queue), selector, kind);
    }

    /** Opens a consumer on a subscription, which is created on first use. Its selector is tried as each message is sent. */
    public Receiver subscribe(Principal principal, Subscription terms, ConsumerKind kind) {
        Gate.require(principal, Right.RECEIVE, terms.topic());
        if (terms.durable()) {
            requireRightToDelete(principal, requireNonNull(terms.name()));
        }
        admitOwnDeadLetterQueue(principal, terms.topic(), kind);
        return receiver(principal, catalogue.openSubscriber(principal, terms), Selector.ALL, kind);
    }

    /** Deletes a durable subscription and its messages. */
    public void unsubscribe(Principal principal, SubscriptionName name) {
        requireRightToDelete(principal, name);
        catalogue.unsubscribe(name);
    }

    /** Makes a queue or topic that lasts until it is deleted, or the engine stops. */
    public Address createTemporary(Principal principal, Address.Kind kind) {
        Gate.requireTrusted(principal, "create a temporary " + kind);
        return catalogue.createTemporary(principal, kind);
    }

    public void deleteTemporary(Principal principal, Address address) {
        Gate.require(principal, Right.CONFIGURE, address);
        catalogue.deleteTemporary(address);
    }

    public Browser browse(Principal principal, String queue, Selector selector) {
        Gate.require(principal, Right.BROWSE, Address.queue(queue));
        Gate.require(principal, Right.READ_CONTENT, Address.queue(queue));
        return new Browser(
                store, clock, catalogue.queueOrCreate(principal, queue).id(), selector);
    }

    public QueueStatus status(Principal principal, String queue) {
        Gate.require(principal, Right.BROWSE, Address.queue(queue));
        LiveQueue live = catalogue.existingQueue(Address.queue(queue));
        return new QueueStatus(
                store.depth(live.id()), live.consumerCount(), live.dropped().sum());
    }

    /** Creates a queue or topic if it is absent, and gives it these settings. */
    public void declare(Principal principal, Address address, QueueSettings settings) {
        Gate.require(principal, Right.CONFIGURE, address);
        Gate.require(principal, Right.SEND, Address.queue(settings.deadLetterQueue()));
        catalogue.declare(principal, address, settings);
    }

    /** Begins a local transaction. It needs no right: each send and receive in it is checked. */
    public Transaction begin() {
        return new Transaction(store);
    }

    public XaBranches branches(Principal principal) {
        Gate.requireTrusted(principal, "run XA transactions");
        return branches;
    }

    /** Keeps a client id from everyone else until the returned action runs. */
    public Runnable reserveClientId(Principal principal, String clientId) {
        Gate.requireTrusted(principal, "take a client id");
        if (!clientIds.add(clientId)) {
            throw new WaybillException(ErrorCode.IN_USE, "The client id '" + clientId + "' is in use");
        }
        return () -> clientIds.remove(clientId);
    }

    public Optional<User> authenticate(Principal principal, String name, char[] password) {
        Gate.requireTrusted(principal, "check passwords");
        return accounts.authenticate(name, password);
    }

    public Accounts accounts(Principal principal) {
        Gate.requireAdministrator(principal, "manage users");
        return accounts;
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
        try {
            store.close();
        } finally {
            catalogue.queues().all().forEach(LiveQueue::wakeAll);
        }
    }

    private Receiver receiver(Principal principal, LiveQueue queue, Selector selector, ConsumerKind kind) {
        return new Receiver(store, failures, clock, queue, selector, kind, new Receiver.Lease() {
            @Override
            public void check() {
                if (closed) {
                    throw new WaybillException(ErrorCode.CLOSED, "The engine is closed");
                }
                queue.requireNotDeleted();
                Gate.require(principal, Right.RECEIVE, queue.origin());
            }

            @Override
            public void end() {
                catalogue.closeConsumer(queue);
            }
        });
    }

    private void admitOwnDeadLetterQueue(Principal principal, Address source, ConsumerKind kind) {
        Address target = Address.queue(kind.rules(QueueSettings.defaults()).deadLetterQueue());
        if (!target.equals(Catalogue.SYSTEM_DEAD_LETTERS)) {
            Gate.require(principal, Right.SEND, target);
            catalogue.prepareDeadLetterQueue(principal, source, target);
        }
    }

    private void requireRightToDelete(Principal principal, SubscriptionName name) {
        Address topic = catalogue.topicOf(name);
        if (topic != null) {
            Gate.require(principal, Right.RECEIVE, topic);
        }
    }

    private void onEntry(Entry entry) {
        LiveQueue queue = catalogue.queues().find(entry.queue());
        if (queue == null) {
            catalogue.queues().suspect(entry.queue());
        } else if (entry.state() == Entry.State.READY) {
            queue.onReady(entry);
        }
    }

    private static byte[] encodeWithinLimits(StoredMessage stored) {
        Message message = stored.message();
        Limits.require("Bytes in a message's body", message.body().sizeBytes(), Limits.BODY_BYTES);
        for (String name : message.properties().keySet()) {
            if (Message.isEngineProperty(name)) {
                throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A sender cannot set the property " + name);
            }
        }
        byte[] payload = stored.encode();
        Limits.require(
                "Bytes in a message's headers and properties",
                payload.length - message.body().sizeBytes(),
                Limits.HEADER_BYTES);
        return payload;
    }
}
