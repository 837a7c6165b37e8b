package dev.waybill.jms.simplified;

import static dev.waybill.jms.error.Unchecked.call;
import static dev.waybill.jms.error.Unchecked.run;

import dev.waybill.api.ErrorCode;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.Unchecked;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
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
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One session on a shared connection. The session is made on first use, so that a client id can be set before it. */
class SessionContext implements JMSContext {
    private final SharedConnection connection;
    private final Unchecked.Call<Session> sessionMaker;

    /** Guards making the session against a close from another thread. Never held while waiting for a message. */
    private final Object lock = new Object();

    private volatile @Nullable Session session;
    private volatile boolean closed;
    private @Nullable MessageProducer sender;
    private boolean autoStart = true;

    SessionContext(SharedConnection connection, Unchecked.Call<Session> sessionMaker) {
        this.connection = connection;
        this.sessionMaker = sessionMaker;
    }

    static void checkMode(int mode) {
        if (mode != AUTO_ACKNOWLEDGE
                && mode != CLIENT_ACKNOWLEDGE
                && mode != DUPS_OK_ACKNOWLEDGE
                && mode != SESSION_TRANSACTED) {
            throw new JMSRuntimeException(
                    mode + " is not a session mode: use one of JMSContext's four constants",
                    ErrorCode.INVALID_SETTING.name());
        }
    }

    final Session session() throws JMSException {
        checkOpen();
        Session made = session;
        if (made != null) {
            return made;
        }
        synchronized (lock) {
            checkOpen();
            if (session == null) {
                session = sessionMaker.call();
            }
            return session;
        }
    }

    /** A JMSProducer is never closed, so all of a context's share one classic producer. */
    final MessageProducer sender() throws JMSException {
        Session open = session();
        if (sender == null) {
            sender = open.createProducer(null);
        }
        return sender;
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        checkMode(sessionMode);
        return call(() -> {
            // Both sessions are made now, so that a container's rule of one to a connection refuses this call.
            session();
            Session second = connection().createSession(sessionMode);
            var sibling = new SessionContext(connection.retain(), () -> second);
            sibling.session();
            return sibling;
        });
    }

    @Override
    public void close() {
        run(() -> {
            Session open;
            synchronized (lock) {
                open = session;
                if (open == null) {
                    release();
                    return;
                }
            }
            try {
                // The context stays usable meanwhile, for listeners that are still running.
                open.close();
            } catch (jakarta.jms.IllegalStateException refused) {
                // A listener tried to close its own session, which is still open.
                throw refused;
            } catch (JMSException failure) {
                release();
                throw failure;
            }
            release();
        });
    }

    @Override
    public JMSProducer createProducer() {
        run(this::session);
        return new ContextProducer(this);
    }

    @Override
    public @Nullable String getClientID() {
        return call(() -> connection().getClientID());
    }

    @Override
    public void setClientID(String clientId) {
        run(() -> connection().setClientID(clientId));
    }

    @Override
    public ConnectionMetaData getMetaData() {
        return call(() -> connection().getMetaData());
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() {
        return call(() -> connection().getExceptionListener());
    }

    @Override
    public void setExceptionListener(@Nullable ExceptionListener listener) {
        run(() -> connection().setExceptionListener(listener));
    }

    @Override
    public void start() {
        run(() -> connection().start());
    }

    @Override
    public void stop() {
        run(() -> connection().stop());
    }

    @Override
    public void setAutoStart(boolean autoStart) {
        run(this::checkOpen);
        this.autoStart = autoStart;
    }

    @Override
    public boolean getAutoStart() {
        run(this::checkOpen);
        return autoStart;
    }

    @Override
    public BytesMessage createBytesMessage() {
        return call(() -> session().createBytesMessage());
    }

    @Override
    public MapMessage createMapMessage() {
        return call(() -> session().createMapMessage());
    }

    @Override
    public Message createMessage() {
        return call(() -> session().createMessage());
    }

    @Override
    public ObjectMessage createObjectMessage() {
        return call(() -> session().createObjectMessage());
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) {
        return call(() -> session().createObjectMessage(object));
    }

    @Override
    public StreamMessage createStreamMessage() {
        return call(() -> session().createStreamMessage());
    }

    @Override
    public TextMessage createTextMessage() {
        return call(() -> session().createTextMessage());
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) {
        return call(() -> session().createTextMessage(text));
    }

    @Override
    public boolean getTransacted() {
        return call(() -> session().getTransacted());
    }

    @Override
    public int getSessionMode() {
        return call(() -> session().getAcknowledgeMode());
    }

    @Override
    public void commit() {
        run(() -> session().commit());
    }

    @Override
    public void rollback() {
        run(() -> session().rollback());
    }

    @Override
    public void recover() {
        run(() -> session().recover());
    }

    @Override
    public void acknowledge() {
        if (getSessionMode() == CLIENT_ACKNOWLEDGE) {
            run(() -> ((AcknowledgingSession) session()).acknowledge());
        }
    }

    @Override
    public JMSConsumer createConsumer(Destination destination) {
        return consumer(() -> session().createConsumer(destination));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
        return consumer(() -> session().createConsumer(destination, selector));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createConsumer(destination, selector, noLocal));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedConsumer(topic, name, selector));
    }

    @Override
    public Queue createQueue(String name) {
        return call(() -> session().createQueue(name));
    }

    @Override
    public Topic createTopic(String name) {
        return call(() -> session().createTopic(name));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) {
        return call(() -> session().createBrowser(queue));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
        return call(() -> session().createBrowser(queue, selector));
    }

    @Override
    public TemporaryQueue createTemporaryQueue() {
        return call(() -> session().createTemporaryQueue());
    }

    @Override
    public TemporaryTopic createTemporaryTopic() {
        return call(() -> session().createTemporaryTopic());
    }

    @Override
    public void unsubscribe(String name) {
        run(() -> session().unsubscribe(name));
    }

    private JMSConsumer consumer(Unchecked.Call<MessageConsumer> maker) {
        var consumer = new ContextConsumer(call(maker));
        if (autoStart) {
            start();
        }
        return consumer;
    }

    private Connection connection() throws JMSException {
        checkOpen();
        return connection.get();
    }

    private void release() throws JMSException {
        synchronized (lock) {
            if (closed) {
                return;
            }
            closed = true;
        }
        connection.release();
    }

    private void checkOpen() throws JMSException {
        if (closed) {
            throw Calls.closed("context");
        }
    }
}
