package dev.waybill.jms.classic;

import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicSession;
import javax.transaction.xa.XAResource;

/** A session whose work goes to the XA branch that it is in. Outside one, it acknowledges automatically. */
final class JmsXaSession extends JmsSession implements XAQueueSession, XATopicSession {
    private final Enlistment enlistment;

    JmsXaSession(JmsConnection connection, Domain domain, Enlistment enlistment) {
        super(connection, domain, AUTO_ACKNOWLEDGE, enlistment::current);
        this.enlistment = enlistment;
    }

    @Override
    public Session getSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    public QueueSession getQueueSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    public TopicSession getTopicSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return enlistment;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        requireOpen();
        return SESSION_TRANSACTED;
    }

    @Override
    public void commit() throws JMSException {
        throw new TransactionInProgressException("An XA session commits through its XAResource");
    }

    @Override
    public void rollback() throws JMSException {
        throw new TransactionInProgressException("An XA session rolls back through its XAResource");
    }
}
