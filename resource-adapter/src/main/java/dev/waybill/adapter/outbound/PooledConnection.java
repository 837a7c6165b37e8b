package dev.waybill.adapter.outbound;

import dev.waybill.adapter.core.Applications;
import dev.waybill.adapter.core.NamedResources;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.Engine;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.jms.classic.Enlistment;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.classic.Management;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEvent;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * What the server pools and enlists: no more than a place in a transaction. Each handle is a fresh connection that
 * asks it where its work goes, so nothing passes from one user of the pool to the next.
 */
public final class PooledConnection implements ManagedConnection, Management, LocalTransaction {
    private final Engine engine;
    private final Enlistment enlistment;
    private final Set<JmsConnection> handles = ConcurrentHashMap.newKeySet();

    /**
     * Handles that a clean-up closed under their user, until this is lent again. Payara cleans up as a servlet returns,
     * which is before an injected context is closed, and takes this back into the pool only when it hears of that close.
     */
    private final Set<JmsConnection> cutOff = ConcurrentHashMap.newKeySet();

    private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Transaction local;
    private @Nullable PrintWriter logWriter;

    public PooledConnection(Engine engine) {
        this.engine = engine;
        this.enlistment = new Enlistment(engine.branches(Principal.OWNER));
    }

    public boolean belongsTo(Engine current) {
        return engine == current;
    }

    @Override
    public Object getConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        var handle = new JmsConnection(
                engine, request instanceof ConnectionRequest ours ? ours.principal() : Applications.current());
        associateConnection(handle);
        return handle;
    }

    @Override
    public void associateConnection(Object connection) throws ResourceException {
        if (!(connection instanceof JmsConnection handle)) {
            throw new ResourceException(connection.getClass().getName() + " is not a Waybill connection");
        }
        if (handle.manage(this) instanceof PooledConnection previous) {
            previous.handles.remove(handle);
        }
        cutOff.clear();
        handles.add(handle);
    }

    @Override
    public @Nullable Transaction currentTransaction() {
        Transaction current = local;
        return current != null ? current : enlistment.current();
    }

    @Override
    public void closed(JmsConnection handle) {
        if (handles.remove(handle)) {
            reportClosed(handle);
        }
    }

    @Override
    public void closedAgain(JmsConnection handle) {
        if (cutOff.remove(handle)) {
            reportClosed(handle);
        }
    }

    @Override
    public void cleanup() throws ResourceException {
        enlistment.reset();
        for (JmsConnection handle : List.copyOf(handles)) {
            // Taken out first, so that the server hears of no close that it asked for itself.
            handles.remove(handle);
            try {
                handle.close();
            } catch (JMSException e) {
                throw new ResourceException(e.getMessage(), e);
            } finally {
                cutOff.add(handle);
            }
        }
    }

    @Override
    public void destroy() throws ResourceException {
        cleanup();
        cutOff.clear();
        rollback();
    }

    @Override
    public XAResource getXAResource() {
        return NamedResources.named(enlistment, engine.branches(Principal.OWNER));
    }

    @Override
    public LocalTransaction getLocalTransaction() {
        return this;
    }

    @Override
    public void begin() {
        local = engine.begin();
    }

    @Override
    public void commit() throws ResourceException {
        endLocal(Transaction::commit);
    }

    @Override
    public void rollback() throws ResourceException {
        endLocal(Transaction::rollback);
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {
        listeners.remove(listener);
    }

    @Override
    public ManagedConnectionMetaData getMetaData() {
        return new PooledConnectionMetaData();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {
        logWriter = writer;
    }

    private void reportClosed(JmsConnection handle) {
        var event = new ConnectionEvent(this, ConnectionEvent.CONNECTION_CLOSED);
        event.setConnectionHandle(handle);
        listeners.forEach(listener -> listener.connectionClosed(event));
    }

    private void endLocal(Consumer<Transaction> outcome) throws ResourceException {
        Transaction ending = local;
        local = null;
        try {
            if (ending != null) {
                outcome.accept(ending);
            }
        } catch (WaybillException e) {
            throw new ResourceException(e.getMessage(), e);
        }
    }
}
