package dev.waybill.jms.simplified;

import static dev.waybill.jms.error.Unchecked.call;

import jakarta.jms.JMSContext;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import javax.transaction.xa.XAResource;

/** A context whose transactions a transaction manager ends. Its XASession refuses commit and rollback. */
final class XaSessionContext extends SessionContext implements XAJMSContext {
    XaSessionContext(XAConnection connection) {
        super(new SharedConnection(connection), connection::createXASession);
    }

    @Override
    public JMSContext getContext() {
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return call(() -> ((XASession) session()).getXAResource());
    }
}
