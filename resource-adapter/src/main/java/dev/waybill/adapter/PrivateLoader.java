package dev.waybill.adapter;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the engine with libraries that applications cannot see, so that an application may bring other versions. It
 * defines its own copies of Waybill's internal classes, since only those can link to what it holds.
 */
final class PrivateLoader extends URLClassLoader {
    private static final List<String> LIBRARIES = List.of(
            "rocksdbjni",
            "bcprov-jdk18on",
            "bcpkix-jdk18on",
            "bcutil-jdk18on",
            "waybill-store-postgres",
            "postgresql",
            "HikariCP",
            "slf4j-api",
            "slf4j-nop",
            "flyway-core",
            "flyway-database-postgresql",
            "flyway-database-cockroachdb",
            "waybill-tls",
            "waybill-doors",
            "protonj2",
            "jakarta.mail-api",
            "angus-mail",
            "jakarta.activation-api",
            "angus-activation");

    /** One class from each of Waybill's own jars. */
    private static final List<String> MODULES = List.of(
            "dev.waybill.adapter.Core",
            "dev.waybill.jms.WaybillQueue",
            "dev.waybill.engine.store.Store",
            "dev.waybill.security.Principal",
            "dev.waybill.store.file.Ids");

    /** The server's loader defines these, and this class's own package. It also has all of the API, whose jar is not here. */
    private static final Set<String> SHARED_CLASSES =
            Set.of("dev.waybill.jms.WaybillQueue", "dev.waybill.jms.WaybillTopic");

    static {
        registerAsParallelCapable();
    }

    private final ClassLoader rocksDb;

    private PrivateLoader(URL[] libraries, ClassLoader adapterLoader, ClassLoader rocksDb) {
        super("waybill-private", libraries, adapterLoader);
        this.rocksDb = rocksDb;
    }

    static PrivateLoader create() throws IOException, ClassNotFoundException {
        ClassLoader adapterLoader = PrivateLoader.class.getClassLoader();
        List<URL> libraries = new ArrayList<>();
        for (String library : LIBRARIES) {
            String name = "waybill-private/" + library + ".library";
            URL url = adapterLoader.getResource(name);
            if (url == null) {
                throw new IOException("waybill.rar lacks " + name);
            }
            libraries.add(url);
        }
        // When an EAR fails to deploy, Payara closes the adapter's loader and only then calls stop. So this one reads
        // the jars by itself, and asks now for the shared classes that stop needs.
        for (String marker : MODULES) {
            CodeSource jar =
                    adapterLoader.loadClass(marker).getProtectionDomain().getCodeSource();
            libraries.add(readable(jar.getLocation()));
        }
        ClassLoader rocksDb = SharedRocksDb.loaderFor(libraries.get(LIBRARIES.indexOf("rocksdbjni")));
        var loader = new PrivateLoader(libraries.toArray(URL[]::new), adapterLoader, rocksDb);
        loader.loadClass(ErrorCode.class.getName());
        loader.loadClass(WaybillException.class.getName());
        return loader;
    }

    /** WildFly mounts a jar as a folder, which a URL must show with its last character. */
    private static URL readable(URL jar) throws IOException {
        return jar.getProtocol().equals("vfs") ? new URL(jar, jar.getPath().replaceFirst("/?$", "/")) : jar;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (name.startsWith(SharedRocksDb.PACKAGE)) {
                return rocksDb.loadClass(name);
            }
            boolean own = !isShared(name) && findResource(name.replace('.', '/') + ".class") != null;
            return own ? findClass(name) : getParent().loadClass(name);
        }
    }

    /** RocksDB finds its native library as a resource, and must not be given an application's. */
    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : super.getResource(name);
    }

    /** An application's Flyway plug-ins or SLF4J provider would not fit the classes here. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        Enumeration<URL> own = findResources(name);
        return own.hasMoreElements() ? own : super.getResources(name);
    }

    /** PostgreSQL's driver registers itself with the JVM as it loads, which would keep this loader for good. */
    @Override
    public void close() throws IOException {
        try {
            Class<?> driver = findLoadedClass("org.postgresql.Driver");
            if (driver != null && (boolean) driver.getMethod("isRegistered").invoke(null)) {
                driver.getMethod("deregister").invoke(null);
            }
        } catch (ReflectiveOperationException e) {
            throw new IOException("PostgreSQL's driver stays registered", e);
        } finally {
            super.close();
        }
    }

    private static boolean isShared(String name) {
        String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        return SHARED_CLASSES.contains(name) || packageName.equals(PrivateLoader.class.getPackageName());
    }
}
