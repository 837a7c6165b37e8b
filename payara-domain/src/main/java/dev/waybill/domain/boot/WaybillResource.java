package dev.waybill.domain.boot;

import com.sun.enterprise.connectors.ActiveResourceAdapter;
import com.sun.enterprise.connectors.ConnectorRegistry;
import com.sun.enterprise.connectors.ConnectorRuntime;
import dev.waybill.domain.DeployedAdapter;
import dev.waybill.domain.Layout;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.transaction.xa.XAResource;

/**
 * Waybill's store, for the length of a recovery. The adapter may be in an EAR that loads late, or be disabled or gone, so
 * unless it is running a copy is started here, with no consumers or triggers, and stopped again.
 */
final class WaybillResource implements Closeable {
    private final ResourceAdapter adapter;
    private final Closeable ending;

    private WaybillResource(ResourceAdapter adapter, Closeable ending) {
        this.adapter = adapter;
        this.ending = ending;
    }

    static WaybillResource open(List<DeployedAdapter> deployed, Layout layout) throws Unrecoverable {
        for (DeployedAdapter candidate : deployed) {
            ActiveResourceAdapter running = ConnectorRegistry.getInstance().getActiveResourceAdapter(candidate.name());
            if (running != null) {
                return new WaybillResource(running.getResourceAdapter(), () -> {});
            }
        }
        // The deployed version comes first: it is the one that wrote the store.
        Path folder = deployed.isEmpty() ? layout.adapter() : deployed.get(0).folder();
        try {
            return startCopy(folder);
        } catch (IOException | ReflectiveOperationException | ResourceException e) {
            Throwable cause = e instanceof InvocationTargetException wrapper ? wrapper.getTargetException() : e;
            throw new Unrecoverable("The adapter in " + folder + " did not start", cause);
        }
    }

    XAResource xaResource() throws ResourceException {
        return adapter.getXAResources(new ActivationSpec[0])[0];
    }

    /** Empty for the adapter of 0.1.0, which an upgraded domain's EAR may still hold. */
    Optional<String> storeName() throws ReflectiveOperationException {
        try {
            return Optional.of(
                    (String) adapter.getClass().getMethod("storeName").invoke(adapter));
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        ending.close();
    }

    private static WaybillResource startCopy(Path folder)
            throws IOException, ReflectiveOperationException, ResourceException {
        // Not this class's loader, which also sees the stand-alone adapters that have loaded.
        ClassLoader server =
                ConnectorRuntime.getRuntime().getClassLoaderHierarchy().getCommonClassLoader();
        var loader = new URLClassLoader(classPath(folder), server);
        ResourceAdapter adapter = loader.loadClass(DeployedAdapter.CLASS_NAME)
                .asSubclass(ResourceAdapter.class)
                .getConstructor()
                .newInstance();
        try {
            adapter.getClass()
                    .getMethod("startForRecovery", BootstrapContext.class)
                    .invoke(adapter, ownThreads());
        } catch (NoSuchMethodException ofRelease010) {
            adapter.start(ownThreads());
        }
        return new WaybillResource(adapter, () -> {
            try (loader) {
                adapter.stop();
            }
        });
    }

    /** A thread that the server's pool starts for the copy would keep its classes for good, by way of their permissions. */
    private static BootstrapContext ownThreads() {
        // The adapter in an EAR may be an earlier release's, which calls the other method.
        WorkManager threads = offering(WorkManager.class, "startWork|scheduleWork", arguments -> {
            new Thread((Work) arguments[0], "waybill-boot-recovery").start();
            return WorkManager.UNKNOWN;
        });
        return offering(BootstrapContext.class, "getWorkManager", arguments -> threads);
    }

    private static <T> T offering(Class<T> type, String offered, Function<Object[], Object> body) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (!method.getName().matches(offered)) {
                        throw new UnsupportedOperationException(method + " is not offered during recovery");
                    }
                    return body.apply(arguments);
                }));
    }

    private static URL[] classPath(Path folder) throws IOException {
        List<URL> urls = new ArrayList<>(List.of(folder.toUri().toURL()));
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*{.jar,_jar}")) {
            for (Path jar : jars) {
                urls.add(jar.toUri().toURL());
            }
        }
        return urls.toArray(URL[]::new);
    }
}
