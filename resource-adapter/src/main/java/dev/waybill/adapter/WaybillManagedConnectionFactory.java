package dev.waybill.adapter;

import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Makes the connections that the server pools. */
public class WaybillManagedConnectionFactory implements ManagedConnectionFactory, ResourceAdapterAssociation {
    private static final long serialVersionUID = 1L;

    private transient @Nullable WaybillResourceAdapter adapter;
    private transient @Nullable PrintWriter logWriter;
    private FactorySettings settings = FactorySettings.NONE;

    public FactorySettings settings() {
        return settings;
    }

    public void setClientId(@Nullable String value) {
        settings =
                new FactorySettings(orEmpty(value).strip(), settings.user(), settings.password(), settings.identity());
    }

    public void setUserName(@Nullable String value) {
        settings = new FactorySettings(
                settings.clientId(), orEmpty(value).strip(), settings.password(), settings.identity());
    }

    /** WildFly's name for the user of a {@code @JMSConnectionFactoryDefinition}. */
    public void setUser(@Nullable String value) {
        setUserName(value);
    }

    public void setIdentity(@Nullable String value) {
        settings = new FactorySettings(
                settings.clientId(),
                settings.user(),
                settings.password(),
                orEmpty(value).strip());
    }

    public void setPassword(@Nullable String value) {
        settings = new FactorySettings(settings.clientId(), settings.user(), orEmpty(value), settings.identity());
    }

    @Override
    public Object createConnectionFactory(ConnectionManager manager) throws ResourceException {
        return adapter == null || adapter.isRunning()
                ? core().connectionFactory(this, manager)
                : new EarlyConnectionFactory(adapter, this, manager);
    }

    @Override
    public Object createConnectionFactory() throws ResourceException {
        throw new NotSupportedException("Outside a server, use dev.waybill.jms.WaybillConnectionFactory");
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        return core().newConnection();
    }

    /** Any of this engine's will do: the principal is in the handle, not in what is pooled. */
    @Override
    @SuppressWarnings("rawtypes") // The interface declares a raw Set.
    public @Nullable ManagedConnection matchManagedConnections(
            Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        for (Object candidate : candidates) {
            if (candidate instanceof ManagedConnection pooled && core().owns(pooled)) {
                return pooled;
            }
        }
        return null;
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter value) {
        adapter = (WaybillResourceAdapter) value;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof WaybillManagedConnectionFactory that && settings.equals(that.settings);
    }

    @Override
    public final int hashCode() {
        return settings.hashCode();
    }

    private static String orEmpty(@Nullable String value) {
        return Objects.requireNonNullElse(value, "");
    }

    private Core core() throws ResourceException {
        if (adapter == null) {
            throw new ResourceException("The server has not tied this connection factory to Waybill's adapter");
        }
        return adapter.core();
    }
}
