package dev.waybill.adapter.core;

import dev.waybill.security.Principal;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Says which deployed application is calling. */
public final class Applications {
    private static final Pattern VERSION = Pattern.compile(
            "(?i)(?<=.)[-_:]v?\\d+(?=\\.\\d|-SNAPSHOT)(\\.\\d+)*([.-](SNAPSHOT|Final|RELEASE|GA|(RC|M|alpha|beta)[.-]?\\d*))*$");

    private static final Principal UNKNOWN = Principal.application("unknown");

    /** An application's own threads have no JNDI context, but they inherit its class loader. */
    private static final Map<ClassLoader, Principal> BY_LOADER = Collections.synchronizedMap(new WeakHashMap<>());

    /** By the name that it was deployed as. Each connection asks, and so each send of an MDB's. */
    private static final Map<String, Principal> BY_NAME = new ConcurrentHashMap<>();

    private static final Map<Thread, Principal> DELIVERING = new ConcurrentHashMap<>();

    private Applications() {}

    /** The application, or the bean's own identity while a message is being delivered to it. */
    public static Principal current() {
        return within(application());
    }

    /** The same, for a caller that is known to be in this application. */
    static Principal within(Principal application) {
        Principal bean = DELIVERING.get(Thread.currentThread());
        return bean != null && bean.family().equals(application.name()) ? bean : application;
    }

    /** Until the result is run, what this thread does in the bean's application is done as the bean. */
    public static Runnable actAs(Principal bean) {
        Thread thread = Thread.currentThread();
        if (bean.kind() == Principal.Kind.BEAN) {
            DELIVERING.put(thread, bean);
        }
        return () -> DELIVERING.remove(thread);
    }

    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    private static Principal application() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            Principal application = named(InitialContext.doLookup("java:app/AppName"));
            // A loader that applications share is nobody's.
            BY_LOADER.merge(loader, application, (before, now) -> before.equals(now) ? now : UNKNOWN);
            return application;
        } catch (NamingException outsideAnApplication) {
            return BY_LOADER.getOrDefault(loader, UNKNOWN);
        }
    }

    /** A server names an application after its file, and {@code shop-1.3.war} must be who {@code shop-1.2.war} was. */
    static Principal named(String deployedAs) {
        return BY_NAME.computeIfAbsent(
                deployedAs, name -> Principal.application(VERSION.matcher(name).replaceFirst("")));
    }
}
