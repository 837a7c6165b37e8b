package dev.waybill.adapter;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.cdi.CurrentApplication;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Starts the {@link SharedCore} with the deployment, and passes the server's calls on to it. */
public final class WaybillResourceAdapter implements ResourceAdapter {
    private volatile @Nullable Core core;

    @Override
    public synchronized void start(BootstrapContext server) throws ResourceAdapterInternalException {
        Core started = SharedCore.acquire(server);
        core = started;
        SharedCore.showHealth();
        try {
            started.startWork();
        } catch (RuntimeException e) {
            stop();
            throw new ResourceAdapterInternalException("Waybill cannot start: " + e.getMessage(), e);
        }
    }

    /** Opens the store and sets off no trigger. A Payara Server domain calls this on the copy that it recovers through. */
    public synchronized void startForRecovery(BootstrapContext server) throws ResourceAdapterInternalException {
        core = SharedCore.acquire(server);
    }

    @Override
    public synchronized void stop() {
        if (core != null) {
            try {
                SharedCore.release();
            } finally {
                core = null;
            }
        }
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof WaybillActivationSpec ours)) {
            throw new NotSupportedException(spec.getClass().getName() + " is not Waybill's activation spec");
        }
        try {
            CurrentApplication.declare(endpoints.getEndpointClass().getClassLoader());
        } catch (WaybillException e) {
            throw new InvalidPropertyException(e.getMessage(), e);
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

    /** Tells this store from every other. {@code waybill serve} compares it before recovery. */
    public String storeName() throws ResourceException {
        return core().storeName();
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

    boolean isRunning() {
        return core != null;
    }

    Core core() throws ResourceException {
        Core running = core;
        if (running == null) {
            throw new ResourceException("Waybill is not running", ErrorCode.CLOSED.name());
        }
        return running;
    }
}
