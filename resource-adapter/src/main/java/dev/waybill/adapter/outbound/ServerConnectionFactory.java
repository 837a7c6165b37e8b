package dev.waybill.adapter.outbound;

import dev.waybill.adapter.core.Applications;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.jms.classic.Calls;
import dev.waybill.jms.classic.Credentials;
import dev.waybill.jms.classic.Extensions;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.simplified.Contexts;
import dev.waybill.security.Principal;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnectionFactory;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** What an application looks up or injects. A connection without credentials acts as the calling application. */
public final class ServerConnectionFactory
        implements QueueConnectionFactory, TopicConnectionFactory, Waybill.Source, Referenceable, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient Engine engine;
    private final ManagedConnectionFactory managed;
    private final ConnectionManager manager;
    private @Nullable Reference reference;

    public ServerConnectionFactory(Engine engine, ManagedConnectionFactory managed, ConnectionManager manager) {
        this.engine = engine;
        this.managed = managed;
        this.manager = manager;
    }

    @Override
    public Connection createConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public JmsConnection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        try {
            Principal principal = Credentials.resolve(engine, Applications.current(), user, password);
            return (JmsConnection) manager.allocateConnection(managed, new ConnectionRequest(principal));
        } catch (ResourceException e) {
            throw JmsErrors.linked(new JMSException("The server gave no connection: " + e.getMessage()), e);
        }
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return createConnection(user, password);
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return createConnection(user, password);
    }

    @Override
    public JMSContext createContext() {
        return createContext(JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return Contexts.over(Calls.unchecked(() -> createConnection(user, password)), sessionMode);
    }

    @Override
    public Waybill waybill() {
        return new Extensions(engine, Applications.current());
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference value) {
        reference = value;
    }
}
