package dev.waybill.adapter;

import dev.waybill.adapter.inbound.Activation;
import dev.waybill.adapter.inbound.WaybillActivationSpec;
import dev.waybill.api.ErrorCode;
import dev.waybill.engine.Engine;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.jms.classic.Enlistment;
import dev.waybill.security.Principal;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.WorkException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Starts the engine with the deployment, connects MDBs to it, and stops it once their work is done. */
public final class WaybillResourceAdapter implements ResourceAdapter {
    private static final Logger LOG = System.getLogger(WaybillResourceAdapter.class.getName());

    private final Map<MessageEndpointFactory, Activation> activations = new ConcurrentHashMap<>();
    private volatile @Nullable Running running;

    private record Running(Engine engine, BootstrapContext server) {}

    @Override
    public void start(BootstrapContext server) throws ResourceAdapterInternalException {
        Config config = ConfigProvider.getConfig();
        start(server, new Settings(name -> config.getOptionalValue(name, String.class)));
    }

    void start(BootstrapContext server, Settings settings) throws ResourceAdapterInternalException {
        Engine engine = null;
        try {
            engine = Engine.start(
                    StoreProvider.openUrl(settings.storeUrl()),
                    InstantSource.system(),
                    settings.node(),
                    task -> startHousekeeping(server, task));
            new FirstUsers(engine.accounts(Principal.OWNER), settings).createMissing();
            running = new Running(engine, server);
            LOG.log(Level.INFO, "Waybill has started");
        } catch (RuntimeException | IOException e) {
            if (engine != null) {
                engine.close();
            }
            throw new ResourceAdapterInternalException("Waybill cannot start: " + e.getMessage(), e);
        }
    }

    @Override
    public void stop() {
        Running stopping = running;
        if (stopping == null) {
            return;
        }
        activations.values().forEach(Activation::stopTakingMessages);
        activations.values().forEach(Activation::awaitWorkInFlight);
        activations.clear();
        running = null;
        stopping.engine().close();
        LOG.log(Level.INFO, "Waybill has stopped");
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof WaybillActivationSpec ours)) {
            throw new NotSupportedException(spec.getClass().getName() + " is not Waybill's activation spec");
        }
        Running now = running();
        activations.put(endpoints, Activation.start(now.engine(), now.server(), endpoints, ours));
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        Activation activation = activations.remove(endpoints);
        if (activation != null) {
            activation.stopTakingMessages();
            activation.awaitWorkInFlight();
        }
    }

    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
        return new XAResource[] {new Enlistment(engine().branches(Principal.OWNER))};
    }

    public Engine engine() throws ResourceException {
        return running().engine();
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

    private Running running() throws ResourceException {
        Running now = running;
        if (now == null) {
            throw new ResourceException("Waybill is not running", ErrorCode.CLOSED.name());
        }
        return now;
    }

    private static void startHousekeeping(BootstrapContext server, Runnable task) {
        try {
            server.getWorkManager().startWork(Task.longRunning("Waybill housekeeping", task));
        } catch (WorkException e) {
            throw new IllegalStateException("The server gave no thread: " + e.getMessage(), e);
        }
    }
}
