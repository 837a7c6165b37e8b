package dev.waybill.door.gateway;

import jakarta.jms.ConnectionFactory;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/** Shows a provider's jars the JDK and Waybill's JMS API, and nothing else, so that their libraries clash with none. */
final class ProviderLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    ProviderLoader(String name, List<Path> jars) {
        super(
                "waybill-gateway-" + name,
                jars.stream().map(ProviderLoader::urlOf).toArray(URL[]::new),
                getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith("jakarta.jms.")
                ? Class.forName(name, false, ConnectionFactory.class.getClassLoader())
                : super.loadClass(name, resolve);
    }

    private static URL urlOf(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException("Every file has a URL", e);
        }
    }
}
