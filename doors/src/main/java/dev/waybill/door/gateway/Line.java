package dev.waybill.door.gateway;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XASession;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** One route's connection to the provider. One thread uses it. */
final class Line implements AutoCloseable {
    private final Connection connection;
    private final Session session;
    private final @Nullable XAResource xa;
    private volatile @Nullable JMSException failure;

    private Line(Connection connection, Session session, @Nullable XAResource xa) {
        this.xa = xa;
        this.connection = connection;
        this.session = session;
    }

    /** @param transacted whether a session without XA is to be transacted */
    static Line open(Object factory, GatewaySettings settings, boolean transacted) throws JMSException {
        boolean xa = factory instanceof XAConnectionFactory && !Boolean.FALSE.equals(settings.xa());
        Connection connection = connect(factory, xa, settings.user(), settings.password());
        try {
            Session session = xa
                    ? ((XAConnection) connection).createXASession()
                    : connection.createSession(
                            transacted, transacted ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE);
            var line = new Line(connection, session, xa ? ((XASession) session).getXAResource() : null);
            connection.setExceptionListener(lost -> line.failure = lost);
            connection.start();
            return line;
        } catch (JMSException | RuntimeException e) {
            hangUp(connection);
            throw e;
        }
    }

    Session session() {
        return session;
    }

    /** Null without XA. */
    @Nullable
    XAResource xa() {
        return xa;
    }

    /** Some providers tell of a lost connection only through the listener, while a receive just returns nothing. */
    void requireAlive() throws JMSException {
        JMSException lost = failure;
        if (lost != null) {
            throw lost;
        }
    }

    @Override
    public void close() {
        hangUp(connection);
    }

    private static Connection connect(Object factory, boolean xa, @Nullable String user, @Nullable String password)
            throws JMSException {
        if (xa) {
            var own = (XAConnectionFactory) factory;
            return user == null ? own.createXAConnection() : own.createXAConnection(user, password);
        }
        var own = (ConnectionFactory) factory;
        return user == null ? own.createConnection() : own.createConnection(user, password);
    }

    private static void hangUp(Connection connection) {
        try {
            connection.close();
        } catch (JMSException | RuntimeException ignored) {
            // The provider undoes what was not prepared.
        }
    }
}
