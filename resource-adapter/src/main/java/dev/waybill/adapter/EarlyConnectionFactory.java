package dev.waybill.adapter;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** Stands for a connection factory that the server asked for before it started the adapter, as WildFly does. */
public final class EarlyConnectionFactory
        implements QueueConnectionFactory, TopicConnectionFactory, Waybill.Source, Referenceable, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient WaybillResourceAdapter adapter;
    private final WaybillManagedConnectionFactory managed;
    private final ConnectionManager manager;
    private @Nullable Reference reference;

    EarlyConnectionFactory(
            WaybillResourceAdapter adapter, WaybillManagedConnectionFactory managed, ConnectionManager manager) {
        this.adapter = adapter;
        this.managed = managed;
        this.manager = manager;
    }

    @Override
    public Connection createConnection() throws JMSException {
        return real(QueueConnectionFactory.class).createConnection();
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return real(QueueConnectionFactory.class).createConnection(user, password);
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return real(QueueConnectionFactory.class).createQueueConnection();
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return real(QueueConnectionFactory.class).createQueueConnection(user, password);
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return real(TopicConnectionFactory.class).createTopicConnection();
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return real(TopicConnectionFactory.class).createTopicConnection(user, password);
    }

    @Override
    public JMSContext createContext() {
        return real(QueueConnectionFactory.class).createContext();
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return real(QueueConnectionFactory.class).createContext(sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return real(QueueConnectionFactory.class).createContext(user, password);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return real(QueueConnectionFactory.class).createContext(user, password, sessionMode);
    }

    @Override
    public Waybill waybill() {
        return real(Waybill.Source.class).waybill();
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference value) {
        reference = value;
    }

    /** The factory that this stands for, as one of its types. */
    public <T> T real(Class<T> role) {
        try {
            return role.cast(adapter.core().connectionFactory(managed, manager));
        } catch (ResourceException e) {
            throw new JMSRuntimeException(e.getMessage(), ErrorCode.CLOSED.name(), e);
        }
    }
}
