package dev.waybill.adapter;

import dev.waybill.cdi.ConfigSources;
import dev.waybill.cdi.RunningAdapter;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapterInternalException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * The one {@link Core} of a deployed archive, in its private loader. WildFly starts a further adapter object for each
 * resource that an application defines, so the first to start opens the store and the last to stop closes it.
 */
final class SharedCore {
    private static final Logger LOG = System.getLogger(SharedCore.class.getName());

    private static @Nullable Core core;
    private static @Nullable PrivateLoader loader;
    private static int holders;

    private SharedCore() {}

    static synchronized Core acquire(BootstrapContext server) throws ResourceAdapterInternalException {
        if (core == null) {
            core = start(server);
            declare(core);
        }
        holders++;
        return core;
    }

    static synchronized void release() {
        if (--holders == 0) {
            stop();
        }
    }

    private static Core start(BootstrapContext server) throws ResourceAdapterInternalException {
        Config config = ConfigProvider.getConfig();
        Function<String, Optional<String>> settings = name -> config.getOptionalValue(name, String.class);
        try {
            loader = PrivateLoader.create();
            return loader.loadClass("dev.waybill.adapter.core.RunningCore")
                    .asSubclass(Core.class)
                    .getConstructor(BootstrapContext.class, Function.class)
                    .newInstance(server, settings);
        } catch (ReflectiveOperationException | IOException e) {
            stop();
            Throwable cause = e instanceof InvocationTargetException wrapper ? wrapper.getTargetException() : e;
            throw new ResourceAdapterInternalException("Waybill cannot start: " + cause.getMessage(), cause);
        }
    }

    private static void declare(Core started) throws ResourceAdapterInternalException {
        try {
            started.declareForServer(ConfigSources.ofServer());
            RunningAdapter.started(started);
        } catch (RuntimeException e) {
            stop();
            throw new ResourceAdapterInternalException("Waybill cannot start: " + e.getMessage(), e);
        }
    }

    private static void stop() {
        PrivateLoader libraries = loader;
        try (libraries) {
            if (core != null) {
                core.stop();
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Waybill's libraries could not be closed", e);
        } finally {
            RunningAdapter.stopped();
            core = null;
            loader = null;
        }
    }
}
