package dev.waybill.jms.classic;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.UnitOfWork;
import dev.waybill.engine.message.Address;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.jms.WaybillTopic;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.simplified.AcknowledgingSession;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session. {@link SessionWork} decides when its work takes effect, and {@link Consumers} holds its consumers. */
class JmsSession extends MessageMaker implements QueueSession, TopicSession, AcknowledgingSession {
    final JmsConnection connection;
    final SessionWork work;
    final Consumers consumers;
    final Completions completions = new Completions();

    private final Domain domain;
    private final int mode;
    private volatile boolean closed;

    JmsSession(JmsConnection connection, Domain domain, int mode, Supplier<@Nullable UnitOfWork> external) {
        this.connection = connection;
        this.domain = domain;
        this.mode = mode;
        this.work = new SessionWork(connection.engine, mode, external);
        this.consumers = new Consumers(this, connection);
    }

    @Override
    public Queue createQueue(String name) throws JMSException {
        require(Domain.QUEUES);
        return new WaybillQueue(name);
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        require(Domain.TOPICS);
        return new WaybillTopic(name);
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        require(Domain.QUEUES);
        return (TemporaryQueue) connection.temporaries.create(Address.Kind.QUEUE);
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        require(Domain.TOPICS);
        return (TemporaryTopic) connection.temporaries.create(Address.Kind.TOPIC);
    }

    @Override
    public JmsProducer createProducer(@Nullable Destination destination) throws JMSException {
        requireOpen();
        if (destination != null) {
            Destinations.toAddress(destination);
        }
        return new JmsProducer(this, destination);
    }

    @Override
    public QueueSender createSender(@Nullable Queue queue) throws JMSException {
        return createProducer(queue);
    }

    @Override
    public TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
        return createProducer(topic);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination) throws JMSException {
        return consumers.of(destination, null, false);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return consumers.of(destination, selector, false);
    }

    @Override
    public MessageConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return consumers.of(destination, selector, noLocal);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue) throws JMSException {
        return consumers.of(queue, null, false);
    }

    @Override
    public QueueReceiver createReceiver(Queue queue, @Nullable String selector) throws JMSException {
        return consumers.of(queue, selector, false);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
        return consumers.of(topic, null, false);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return consumers.of(topic, selector, noLocal);
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        return consumers.durable(topic, name, null, false);
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return consumers.durable(topic, name, selector, noLocal);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return consumers.durable(topic, name, null, false);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return consumers.durable(topic, name, selector, noLocal);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return consumers.shared(topic, name, null, true);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return consumers.shared(topic, name, selector, true);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        return consumers.shared(topic, name, null, false);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return consumers.shared(topic, name, selector, false);
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        consumers.unsubscribe(name);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
        require(Domain.QUEUES);
        return new JmsBrowser(this, connection.temporaries.readable(queue), Consumers.selector(selector));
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
        completions.awaitAll("commit");
        try {
            work.commit();
        } catch (WaybillException e) {
            throw JmsErrors.ofCommit(e);
        }
    }

    @Override
    public void rollback() throws JMSException {
        requireTransacted(true, "rollback");
        completions.awaitAll("rollback");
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

    /** Listeners and callbacks that are running finish first, with the session still open to them. */
    @Override
    public void close() throws JMSException {
        refuseFromOwnThreads("close");
        consumers.closeAll();
        completions.awaitAll("close");
        closed = true;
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
        requireOpen();
        throw noSessionListener();
    }

    @Override
    public void run() {
        throw JmsErrors.toRuntime(noSessionListener());
    }

    @Override
    void requireOpen() throws JMSException {
        if (closed) {
            throw Calls.closed("session");
        }
    }

    void beforeWaitingOn(Receiver receiver) {}

    /** For what needs a thread of Waybill's own. */
    void requireOwnThreads(String feature) throws JMSException {
        connection.refuseInServer(feature);
    }

    void require(Domain needed) throws JMSException {
        requireOpen();
        domain.require(needed);
    }

    void refuseFromOwnThreads(String method) throws JMSException {
        consumers.refuseFromListener(method);
        completions.refuseFromCallback(method);
    }

    private void requireTransacted(boolean transacted, String method) throws JMSException {
        if (getTransacted() != transacted) {
            throw new jakarta.jms.IllegalStateException(
                    method + " needs a session that is " + (transacted ? "" : "not ") + "transacted");
        }
    }

    private static JMSException noSessionListener() {
        return Calls.notSupported("a session's own listener, which is optional in JMS");
    }
}
