package dev.waybill.adapter;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/**
 * RocksDB's classes, loaded once for all deployments of the adapter in a JVM. Its native library belongs to one class
 * loader and cannot safely be unloaded, so a copy for each deployment would leave that library and its threads behind.
 *
 * <p>Only JDK objects may outlive a deployment, and the MBean server is the one place where the next can find them.
 */
final class SharedRocksDb {
    static final String PACKAGE = "org.rocksdb.";

    private SharedRocksDb() {}

    /** The loader for this very jar: an upgraded adapter may bring another version. */
    static ClassLoader loaderFor(URL library) throws IOException, ClassNotFoundException {
        // The jar goes with its deployment, so every class is loaded now, and the loader closed.
        try (var loader =
                new URLClassLoader("waybill-rocksdb", new URL[] {library}, ClassLoader.getPlatformClassLoader())) {
            List<JarEntry> entries = entries(library);
            int version = entries.stream().map(JarEntry::getCrc).toList().hashCode();
            var name = new ObjectName("dev.waybill:type=RocksDB,build=" + Integer.toHexString(version));
            MBeanServer registry = ManagementFactory.getPlatformMBeanServer();
            if (!registry.isRegistered(name)) {
                for (JarEntry entry : entries) {
                    if (entry.getName().matches("org/rocksdb/.*\\.class")) {
                        loader.loadClass(entry.getName().replace(".class", "").replace('/', '.'));
                    }
                }
                offer(registry, name, loader);
            }
            return (ClassLoader) registry.getAttribute(name, "Value");
        } catch (JMException e) {
            throw new IOException("RocksDB cannot be shared through the MBean server", e);
        }
    }

    private static void offer(MBeanServer registry, ObjectName name, ClassLoader loader) throws JMException {
        try {
            registry.registerMBean(new StandardMBean(Map.entry("classes", loader), Map.Entry.class), name);
        } catch (InstanceAlreadyExistsException e) {
            // Another deployment was quicker, and its classes are as good.
        }
    }

    private static List<JarEntry> entries(URL library) throws IOException {
        var connection = (JarURLConnection) new URL("jar:" + library + "!/").openConnection();
        connection.setUseCaches(false);
        try (JarFile jar = connection.getJarFile()) {
            return jar.stream().toList();
        }
    }
}
