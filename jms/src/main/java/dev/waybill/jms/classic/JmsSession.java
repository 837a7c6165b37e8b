package dev.waybill.jms.classic;

import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.jms.WaybillTopic;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.simplified.AcknowledgingSession;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session: it makes messages, producers and consumers, and leaves their outcome to {@link SessionWork}. */
class JmsSession implements Session, AcknowledgingSession {
    final JmsConnection connection;
    final SessionWork work;

    private final int mode;
    private final Set<JmsConsumer> consumers = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    JmsSession(JmsConnection connection, int mode, Supplier<@Nullable Transaction> external) {
        this.connection = connection;
        this.mode = mode;
        this.work = new SessionWork(connection.engine, mode, external);
    }

    @Override
    public Message createMessage() throws JMSException {
        requireOpen();
        return JmsMessages.plain();
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        requireOpen();
        return JmsMessages.bytes();
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        requireOpen();
        return JmsMessages.map();
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        requireOpen();
        return JmsMessages.stream();
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        return createObjectMessage(null);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        requireOpen();
        ObjectMessage message = JmsMessages.object();
        message.setObject(object);
        return message;
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) throws JMSException {
        requireOpen();
        TextMessage message = JmsMessages.text();
        message.setText(text);
        return message;
    }

    @Override
    public Queue createQueue(String name) throws JMSException {
        requireOpen();
        return new WaybillQueue(name);
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        requireOpen();
        return new WaybillTopic(name);
    }

    @Override
    public MessageProducer createProducer(@Nullable Destination destination) throws JMSException {
        requireOpen();
        if (destination != null) {
            Destinations.toAddress(destination);
        }
        return new JmsProducer(this, destination);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null, false);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return createConsumer(destination, selector, false);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        requireOpen();
        Address address = Destinations.toAddress(destination);
        if (address.kind() == Address.Kind.TOPIC) {
            throw noNonDurableSubscriptions();
        }
        Calls.refuseSelector(selector);
        return open(
                address, () -> connection.engine.consume(connection.principal, address.name(), ConsumerKind.SESSION));
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name, null, false);
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        if (connection.getClientID() == null) {
            throw new jakarta.jms.IllegalStateException(
                    "An unshared durable subscription needs a client id: set one, or use a shared subscription");
        }
        if (noLocal) {
            throw Calls.notSupported("noLocal");
        }
        return subscribe(topic, name, selector, false);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createDurableSubscriber(topic, name, selector, noLocal);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return subscribe(topic, name, null, true);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return subscribe(topic, name, selector, true);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        throw noNonDurableSubscriptions();
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name, String selector) throws JMSException {
        throw noNonDurableSubscriptions();
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        SubscriptionName subscription = subscriptionName(name);
        Calls.run(() -> connection.engine.unsubscribe(connection.principal, subscription));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
        requireOpen();
        Calls.refuseSelector(selector);
        return new JmsBrowser(this, Destinations.toAddress(queue).name());
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        throw Calls.notSupported("temporary queues");
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        throw Calls.notSupported("temporary topics");
    }

    @Override
    public boolean getTransacted() throws JMSException {
        return getAcknowledgeMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        requireOpen();
        return mode;
    }

    @Override
    public void commit() throws JMSException {
        requireTransacted(true, "commit");
        Calls.run(work::commit);
    }

    @Override
    public void rollback() throws JMSException {
        requireTransacted(true, "rollback");
        Calls.run(work::rollback);
    }

    @Override
    public void recover() throws JMSException {
        requireTransacted(false, "recover");
        Calls.run(work::rollback);
    }

    @Override
    public void acknowledge() throws JMSException {
        if (getAcknowledgeMode() == CLIENT_ACKNOWLEDGE) {
            Calls.run(work::commit);
        }
    }

    @Override
    public void close() throws JMSException {
        closed = true;
        consumers.forEach(JmsConsumer::close);
        connection.forget(this);
        Calls.run(work::close);
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        requireOpen();
        return null;
    }

    @Override
    public void setMessageListener(MessageListener listener) throws JMSException {
        throw noSessionListener();
    }

    @Override
    public void run() {
        throw JmsErrors.toRuntime(noSessionListener());
    }

    /** Stops or starts the consumers to match the connection. */
    void followConnection() {
        synchronized (consumers) {
            consumers.forEach(consumer -> consumer.setStopped(!connection.isStarted()));
        }
    }

    void forget(JmsConsumer consumer) {
        consumers.remove(consumer);
    }

    void requireOpen() throws JMSException {
        if (closed) {
            throw Calls.closed("session");
        }
    }

    private JmsConsumer subscribe(Topic topic, String name, @Nullable String selector, boolean shared)
            throws JMSException {
        SubscriptionName subscription = subscriptionName(name);
        Address address = Destinations.toAddress(topic);
        Calls.refuseSelector(selector);
        return open(
                address,
                () -> connection.engine.subscribe(
                        connection.principal, address.name(), subscription, shared, ConsumerKind.SESSION));
    }

    private SubscriptionName subscriptionName(@Nullable String name) throws JMSException {
        requireOpen();
        String clientId = connection.getClientID();
        return Calls.get(() -> new SubscriptionName(clientId, Objects.requireNonNullElse(name, "")));
    }

    private JmsConsumer open(Address address, Supplier<Receiver> receiver) throws JMSException {
        var consumer = new JmsConsumer(this, address, Calls.get(receiver));
        synchronized (consumers) {
            consumers.add(consumer);
            consumer.setStopped(!connection.isStarted());
        }
        if (closed) {
            consumer.close();
            throw Calls.closed("session");
        }
        return consumer;
    }

    private void requireTransacted(boolean transacted, String method) throws JMSException {
        if (getTransacted() != transacted) {
            throw new jakarta.jms.IllegalStateException(
                    method + " needs a session that is " + (transacted ? "" : "not ") + "transacted");
        }
    }

    private static JMSException noNonDurableSubscriptions() {
        return Calls.notSupported("non-durable subscriptions: use a durable one");
    }

    private static JMSException noSessionListener() {
        return Calls.notSupported("a session's own listener, which is optional in JMS");
    }
}
