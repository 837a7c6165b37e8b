package dev.waybill.jms.classic;

import dev.waybill.api.Waybill;
import dev.waybill.jms.error.Unchecked;
import dev.waybill.jms.simplified.Contexts;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import org.jspecify.annotations.Nullable;

/** JMS's many ways to ask for a connection, all brought to one. */
public abstract class BaseConnectionFactory implements QueueConnectionFactory, TopicConnectionFactory, Waybill.Source {
    /** With no user name, the connection acts as whoever holds the factory. */
    protected abstract JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException;

    @Override
    public final Connection createConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public final Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password);
    }

    @Override
    public final QueueConnection createQueueConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public final QueueConnection createQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password);
    }

    @Override
    public final TopicConnection createTopicConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public final TopicConnection createTopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password);
    }

    @Override
    public final JMSContext createContext() {
        return createContext(JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public final JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public final JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public final JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return Contexts.over(Unchecked.call(() -> connect(user, password)), sessionMode);
    }
}
