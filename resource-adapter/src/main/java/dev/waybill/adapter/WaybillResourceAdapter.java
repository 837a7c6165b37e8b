package dev.waybill.adapter;

import dev.waybill.api.ErrorCode;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import java.util.function.Function;
import javax.transaction.xa.XAResource;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Starts the {@link Core} in its private loader with the deployment, and passes the server's calls on to it. */
public final class WaybillResourceAdapter implements ResourceAdapter {
    private static final Logger LOG = System.getLogger(WaybillResourceAdapter.class.getName());

    private volatile @Nullable Core core;
    private @Nullable PrivateLoader loader;

    @Override
    public synchronized void start(BootstrapContext server) throws ResourceAdapterInternalException {
        Config config = ConfigProvider.getConfig();
        Function<String, Optional<String>> settings = name -> config.getOptionalValue(name, String.class);
        try {
            loader = PrivateLoader.create();
            core = loader.loadClass("dev.waybill.adapter.core.RunningCore")
                    .asSubclass(Core.class)
                    .getConstructor(BootstrapContext.class, Function.class)
                    .newInstance(server, settings);
        } catch (ReflectiveOperationException | IOException e) {
            stop();
            Throwable cause = e instanceof InvocationTargetException wrapper ? wrapper.getTargetException() : e;
            throw new ResourceAdapterInternalException("Waybill cannot start: " + cause.getMessage(), cause);
        }
    }

    @Override
    public synchronized void stop() {
        PrivateLoader libraries = loader;
        try (libraries) {
            Core running = core;
            if (running != null) {
                running.stop();
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Waybill's libraries could not be closed", e);
        } finally {
            core = null;
            loader = null;
        }
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof WaybillActivationSpec ours)) {
            throw new NotSupportedException(spec.getClass().getName() + " is not Waybill's activation spec");
        }
        core().activate(endpoints, ours);
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        Core running = core;
        if (running != null) {
            running.deactivate(endpoints);
        }
    }

    /** Ends all deliveries while their applications are still whole. {@code waybill serve} calls this as it stops. */
    public void drain() {
        Core running = core;
        if (running != null) {
            running.drain();
        }
    }

    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
        return new XAResource[] {core().newConnection().getXAResource()};
    }

    /** An adapter has no settings of its own, and the specification asks for equality by value. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WaybillResourceAdapter;
    }

    @Override
    public int hashCode() {
        return 1;
    }

    Core core() throws ResourceException {
        Core running = core;
        if (running == null) {
            throw new ResourceException("Waybill is not running", ErrorCode.CLOSED.name());
        }
        return running;
    }
}
