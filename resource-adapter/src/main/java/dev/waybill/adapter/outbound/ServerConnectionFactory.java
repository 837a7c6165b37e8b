package dev.waybill.adapter.outbound;

import dev.waybill.adapter.core.Applications;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.jms.classic.BaseConnectionFactory;
import dev.waybill.jms.classic.Credentials;
import dev.waybill.jms.classic.Extensions;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnectionFactory;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** What an application looks up or injects. A connection without credentials acts as the calling application. */
public final class ServerConnectionFactory extends BaseConnectionFactory implements Referenceable, Serializable {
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
    protected JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException {
        try {
            Principal principal = Credentials.resolve(engine, Applications.current(), user, password);
            return (JmsConnection) manager.allocateConnection(managed, new ConnectionRequest(principal));
        } catch (ResourceException e) {
            throw JmsErrors.linked(new JMSException("The server gave no connection: " + e.getMessage()), e);
        }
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
