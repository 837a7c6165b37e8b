package dev.waybill.adapter.outbound;

import dev.waybill.adapter.FactorySettings;
import dev.waybill.adapter.WaybillManagedConnectionFactory;
import dev.waybill.adapter.core.Applications;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.jms.classic.BaseConnectionFactory;
import dev.waybill.jms.classic.Credentials;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.error.Unchecked;
import dev.waybill.jms.extension.Extensions;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** What an application looks up or injects. A connection without credentials acts as the factory's user, or else as the calling application. */
public final class ServerConnectionFactory extends BaseConnectionFactory implements Referenceable, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient Engine engine;
    private final WaybillManagedConnectionFactory managed;
    private final ConnectionManager manager;
    private @Nullable Reference reference;

    public ServerConnectionFactory(Engine engine, WaybillManagedConnectionFactory managed, ConnectionManager manager) {
        this.engine = engine;
        this.managed = managed;
        this.manager = manager;
    }

    @Override
    protected JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException {
        try {
            var request = new ConnectionRequest(principal(user, password));
            var connection = (JmsConnection) manager.allocateConnection(managed, request);
            if (!clientId().isEmpty()) {
                connection.shareClientId(clientId());
            }
            return connection;
        } catch (ResourceException e) {
            throw JmsErrors.linked(new JMSException("The server gave no connection: " + e.getMessage()), e);
        }
    }

    /** Empty if the factory has none. */
    public String clientId() {
        return managed.settings().clientId();
    }

    /** Whom a connection with these credentials, or with none, acts as. */
    public Principal principal(@Nullable String user, @Nullable String password) throws JMSException {
        FactorySettings own = managed.settings();
        Principal application = Applications.current();
        if (user != null && !user.isEmpty()) {
            return Credentials.resolve(engine, application, user, password);
        }
        if (own.identity().isEmpty()) {
            return Credentials.resolve(engine, application, own.user(), own.password());
        }
        if (!own.identity().equalsIgnoreCase("caller")) {
            throw new JMSException(
                    "A factory's identity can only be 'caller', not '" + own.identity() + "'",
                    ErrorCode.INVALID_SETTING.name());
        }
        User caller = Calls.get(ContainerCaller::current)
                .orElseThrow(() -> new JMSSecurityException(
                        "This factory acts as the caller, and nobody is signed in", ErrorCode.ACCESS_DENIED.name()));
        return Calls.get(() -> engine.signIns().vouchedFor(application, caller.name(), caller.groups(), Origin.LOCAL));
    }

    @Override
    public Waybill waybill() {
        return new Extensions(engine, Unchecked.call(() -> principal(null, null)));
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
