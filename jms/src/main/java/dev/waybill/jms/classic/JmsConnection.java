package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.Engine;
import dev.waybill.engine.delivery.JdbcWork;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XASession;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicSession;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A connection. It is in-process, so it holds only its identity and its sessions. */
public final class JmsConnection implements XAQueueConnection, XATopicConnection {
    private static final Warnings WARNINGS = new Warnings(JmsConnection.class);

    final Engine engine;
    final Principal principal;
    final Temporaries temporaries;

    private final String messageIdPrefix = "ID:" + UUID.randomUUID() + ":";
    private final AtomicLong messageCount = new AtomicLong();
    private final Set<JmsSession> sessions = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Management management;
    private volatile @Nullable ExceptionListener exceptionListener;
    private volatile @Nullable String clientId;
    private volatile boolean started;
    private volatile boolean closed;
    private Runnable freeClientId = () -> {};
    private boolean used;

    public JmsConnection(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
        this.temporaries = new Temporaries(engine, principal);
    }

    /** Puts the connection under a server, and returns what it was under before. */
    public @Nullable Management manage(@Nullable Management next) {
        Management previous = management;
        management = next;
        return previous;
    }

    /** Gives a pooled connection its factory's client id. The pool's connections all have it, so none reserves it. */
    public synchronized void shareClientId(String id) {
        clientId = id;
        used = true;
    }

    @Override
    public Session createSession() throws JMSException {
        return createSession(Session.AUTO_ACKNOWLEDGE);
    }

    @Override
    public Session createSession(boolean transacted, int acknowledgeMode) throws JMSException {
        return session(Domain.ANY, transacted, acknowledgeMode);
    }

    @Override
    public Session createSession(int mode) throws JMSException {
        return session(Domain.ANY, mode == Session.SESSION_TRANSACTED, mode);
    }

    @Override
    public QueueSession createQueueSession(boolean transacted, int acknowledgeMode) throws JMSException {
        return session(Domain.QUEUES, transacted, acknowledgeMode);
    }

    @Override
    public TopicSession createTopicSession(boolean transacted, int acknowledgeMode) throws JMSException {
        return session(Domain.TOPICS, transacted, acknowledgeMode);
    }

    @Override
    public XASession createXASession() throws JMSException {
        return xaSession(Domain.ANY);
    }

    @Override
    public XAQueueSession createXAQueueSession() throws JMSException {
        return xaSession(Domain.QUEUES);
    }

    @Override
    public XATopicSession createXATopicSession() throws JMSException {
        return xaSession(Domain.TOPICS);
    }

    @Override
    public @Nullable String getClientID() throws JMSException {
        requireOpen();
        return clientId;
    }

    @Override
    public synchronized void setClientID(@Nullable String id) throws JMSException {
        requireOpen();
        if (used) {
            throw new jakarta.jms.IllegalStateException(
                    clientId == null
                            ? "The client id must be set before anything else is done"
                            : "The client id is '" + clientId + "' already");
        }
        if (id == null || id.isBlank()) {
            throw new InvalidClientIDException("The client id is empty", ErrorCode.INVALID_NAME.name());
        }
        try {
            freeClientId = engine.reserveClientId(principal, id);
        } catch (WaybillException e) {
            throw e.code() == ErrorCode.IN_USE
                    ? new InvalidClientIDException(e.getMessage(), e.code().name())
                    : JmsErrors.toJms(e);
        }
        clientId = id;
        used = true;
    }

    @Override
    public ConnectionMetaData getMetaData() throws JMSException {
        requireOpen();
        return new ProviderMetaData();
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() throws JMSException {
        requireOpen();
        return exceptionListener;
    }

    /** It hears why a message listener gets no more messages. Any other failure goes to the call that met it. */
    @Override
    public void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
        requireOpen();
        exceptionListener = listener;
    }

    @Override
    public void start() throws JMSException {
        setStarted(true);
    }

    @Override
    public void stop() throws JMSException {
        for (JmsSession session : sessions) {
            session.consumers.refuseFromListener("stop");
        }
        setStarted(false);
        sessions.forEach(session -> session.consumers.awaitTurn());
    }

    @Override
    public void close() throws JMSException {
        for (JmsSession session : sessions) {
            session.refuseFromOwnThreads("close");
        }
        // A listener may be waiting in another session's receive, so all of those end before any is waited for.
        sessions.forEach(session -> session.consumers.stopDelivering());
        // Listeners and callbacks that are running may use the connection until they return.
        for (JmsSession session : sessions) {
            session.consumers.closeAll();
            session.completions.awaitAll("close");
        }
        boolean again;
        synchronized (this) {
            again = closed;
            closed = true;
        }
        if (again) {
            Management manager = management;
            if (manager != null) {
                manager.closedAgain(this);
            }
            return;
        }
        try {
            JMSException firstFailure = null;
            for (JmsSession session : sessions) {
                try {
                    session.close();
                } catch (JMSException e) {
                    firstFailure = Objects.requireNonNullElse(firstFailure, e);
                }
            }
            temporaries.deleteAll();
            if (firstFailure != null) {
                throw firstFailure;
            }
        } finally {
            freeClientId.run();
            Management manager = management;
            if (manager != null) {
                manager.closed(this);
            }
        }
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            Destination destination, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    @Override
    public ConnectionConsumer createSharedConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    @Override
    public ConnectionConsumer createDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    @Override
    public ConnectionConsumer createSharedDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            Queue queue, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            Topic topic, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw noConnectionConsumers();
    }

    /** For {@code noLocal}. JMS takes all connections with one client id for the same publisher. */
    String publisherName() {
        return Objects.requireNonNullElse(clientId, messageIdPrefix);
    }

    /** For what needs a thread of Waybill's own, which would be outside the container's transaction. */
    void refuseInServer(String feature) throws JMSException {
        if (management != null) {
            throw new JMSException("Jakarta EE allows no " + feature + " in a server", ErrorCode.NOT_SUPPORTED.name());
        }
    }

    void report(JMSException failure) {
        if (!tellExceptionListener(failure)) {
            WARNINGS.warn(
                    "A MessageListener gets no more messages: " + failure.getMessage()
                            + ". Mend that and make a new consumer. An ExceptionListener on the connection would be told of this");
        }
    }

    /** Returns false if there is none. */
    boolean tellExceptionListener(JMSException failure) {
        ExceptionListener listener = exceptionListener;
        if (listener == null) {
            return false;
        }
        // JMS has a connection's calls to its listener come one at a time.
        synchronized (listener) {
            try {
                listener.onException(failure);
            } catch (RuntimeException | Error e) {
                // This is a message listener's thread, which must go on after an outage.
                WARNINGS.warn(
                        "An ExceptionListener threw, which changes nothing for its connection. Catch the exception in the listener",
                        Warnings.withoutText(e));
            }
        }
        return true;
    }

    String nextMessageId() {
        return messageIdPrefix + messageCount.incrementAndGet();
    }

    boolean isStarted() {
        return started;
    }

    public Session sessionOn(JdbcWork jdbc) throws JMSException {
        return open(new JdbcSession(this, jdbc));
    }

    void forget(JmsSession session) {
        sessions.remove(session);
    }

    private JmsSession session(Domain domain, boolean transacted, int acknowledgeMode) throws JMSException {
        if (management != null) {
            return serverSession(domain, !transacted && acknowledgeMode == Session.DUPS_OK_ACKNOWLEDGE);
        }
        // The old createSession(false, 0) is not transacted, though 0 is also SESSION_TRANSACTED.
        int untransacted = acknowledgeMode == 0 ? Session.AUTO_ACKNOWLEDGE : acknowledgeMode;
        int mode = transacted ? Session.SESSION_TRANSACTED : untransacted;
        if (mode < Session.SESSION_TRANSACTED || mode > Session.DUPS_OK_ACKNOWLEDGE) {
            throw new JMSException("There is no session mode " + mode);
        }
        return open(new JmsSession(this, domain, mode, () -> null));
    }

    /** JMS 12.3: the container's transaction decides, and outside one the session acknowledges by itself. */
    private synchronized JmsSession serverSession(Domain domain, boolean dupsOk) throws JMSException {
        requireOpen();
        if (!sessions.isEmpty()) {
            // Another thread's work would land in the transaction that this connection is enlisted in.
            throw new jakarta.jms.IllegalStateException(
                    "Jakarta EE allows one session on a connection: close the first, or get another connection",
                    ErrorCode.NOT_SUPPORTED.name());
        }
        int mode = dupsOk ? Session.DUPS_OK_ACKNOWLEDGE : Session.AUTO_ACKNOWLEDGE;
        return open(new JmsSession(this, domain, mode, this::containerTransaction));
    }

    private JmsXaSession xaSession(Domain domain) throws JMSException {
        return open(new JmsXaSession(this, domain, new Enlistment(Calls.get(() -> engine.branches(principal)))));
    }

    private @Nullable Transaction containerTransaction() {
        Management manager = management;
        return manager == null ? null : manager.currentTransaction();
    }

    private synchronized <S extends JmsSession> S open(S session) throws JMSException {
        requireOpen();
        used = true;
        sessions.add(session);
        return session;
    }

    private synchronized void setStarted(boolean value) throws JMSException {
        requireOpen();
        used = true;
        started = value;
        sessions.forEach(session -> session.consumers.followConnection());
    }

    private void requireOpen() throws JMSException {
        if (closed) {
            throw Calls.closed("connection");
        }
    }

    private static JMSException noConnectionConsumers() {
        return Calls.notSupported("connection consumers, which are optional in JMS");
    }
}
