package dev.waybill.jms.classic;

import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.error.Calls;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session's consumers: how each kind is opened, and how they all stop, start and close. */
final class Consumers {
    /**
     * Held while a listener runs, so that they run one at a time, and a stop or close can wait for them. Fair, or a
     * busy one would starve the rest.
     */
    final ReentrantLock turn = new ReentrantLock(true);

    private final JmsSession session;
    private final JmsConnection connection;
    private final Set<JmsConsumer> open = ConcurrentHashMap.newKeySet();
    private boolean closed;

    Consumers(JmsSession session, JmsConnection connection) {
        this.session = session;
        this.connection = connection;
    }

    /** A queue's consumer, or a topic's own non-durable subscriber. */
    JmsConsumer of(@Nullable Destination destination, @Nullable String selectorText, boolean noLocal)
            throws JMSException {
        session.requireOpen();
        Address source = connection.temporaries.readable(destination);
        if (source.kind() == Address.Kind.TOPIC) {
            return subscribe(new Subscription(source, null, false, false, selector(selectorText), ignored(noLocal)));
        }
        Selector selector = selector(selectorText);
        return add(
                source,
                selector,
                false,
                () -> connection.engine.consume(connection.principal, source.name(), selector, ConsumerKind.SESSION));
    }

    JmsConsumer durable(Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
        SubscriptionName identity = identity(name);
        Address source = connection.temporaries.readable(topic);
        if (identity.clientId() == null) {
            throw new jakarta.jms.IllegalStateException(
                    "An unshared durable subscription needs a client id: set one, or use a shared subscription");
        }
        return subscribe(new Subscription(source, identity, true, false, selector(selector), ignored(noLocal)));
    }

    JmsConsumer shared(Topic topic, String name, @Nullable String selector, boolean durable) throws JMSException {
        SubscriptionName identity = identity(name);
        return subscribe(new Subscription(
                connection.temporaries.readable(topic), identity, durable, true, selector(selector), null));
    }

    void unsubscribe(String name) throws JMSException {
        SubscriptionName identity = identity(name);
        Calls.run(() -> connection.engine.unsubscribe(connection.principal, identity));
    }

    /** Stops or starts the consumers to match the connection. */
    synchronized void followConnection() {
        open.forEach(consumer -> consumer.setStopped(!connection.isStarted()));
    }

    /** A listener that waited for its session's listeners would wait for itself. */
    void refuseFromListener(String method) throws JMSException {
        if (turn.isHeldByCurrentThread()) {
            throw new jakarta.jms.IllegalStateException(
                    "A MessageListener cannot call " + method + " on its own session or connection");
        }
    }

    /** Returns once no listener is running in another thread. */
    @SuppressWarnings("LockNotBeforeTry") // Taking the lock is the whole of the work.
    void awaitTurn() {
        turn.lock();
        turn.unlock();
    }

    /** Ends every wait and delivery, without waiting for a listener. */
    void stopDelivering() {
        open.forEach(JmsConsumer::stopDelivering);
    }

    /** A listener that is running may open more consumers until it returns. */
    void closeAll() {
        stopDelivering();
        awaitTurn();
        synchronized (this) {
            closed = true;
        }
        stopDelivering();
        awaitTurn();
    }

    void forget(JmsConsumer consumer) {
        open.remove(consumer);
    }

    static Selector selector(@Nullable String text) throws JMSException {
        return Calls.get(() -> Selector.parse(text));
    }

    private @Nullable String ignored(boolean noLocal) {
        return noLocal ? connection.publisherName() : null;
    }

    private SubscriptionName identity(@Nullable String name) throws JMSException {
        session.require(Domain.TOPICS);
        String clientId = connection.getClientID();
        return Calls.get(() -> new SubscriptionName(clientId, Objects.requireNonNullElse(name, "")));
    }

    private JmsConsumer subscribe(Subscription terms) throws JMSException {
        return add(
                terms.topic(),
                terms.selector(),
                terms.ignoredPublisher() != null,
                () -> connection.engine.subscribe(connection.principal, terms, ConsumerKind.SESSION));
    }

    private synchronized JmsConsumer add(
            Address source, Selector selector, boolean noLocal, Supplier<Receiver> receiver) throws JMSException {
        if (closed) {
            throw Calls.closed("session");
        }
        var consumer = new JmsConsumer(session, source, selector, noLocal, Calls.get(receiver));
        consumer.setStopped(!connection.isStarted());
        open.add(consumer);
        return consumer;
    }
}
