package dev.waybill.cdi;

import dev.waybill.api.Waybill;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The application that the server is deploying, or running, on this thread. */
public final class CurrentApplication {
    private static final Set<ClassLoader> DECLARED = Collections.newSetFromMap(new WeakHashMap<>());

    private CurrentApplication() {}

    /** It acts as this application on any thread, and holds nothing of it but its name. */
    public static Waybill waybill() {
        return ApplicationsWaybill.of(name());
    }

    /**
     * Applies the declarations that a module's loader sees, once for each deployment. CDI's start, a WAR's start and each
     * MDB's activation all call this, because an application may have any one of them, and servers differ in their order.
     */
    public static void declare(ClassLoader module) {
        synchronized (DECLARED) {
            if (DECLARED.contains(module)) {
                return;
            }
            Map<String, String> own = ConfigSources.ofApplication(module);
            if (!own.isEmpty()) {
                String application = name();
                Map<String, String> server = ConfigSources.ofServer();
                RunningAdapter.whenRunning(adapter -> adapter.declare(application, own, server));
            }
            DECLARED.add(module);
        }
    }

    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    static String name() {
        try {
            return InitialContext.doLookup("java:app/AppName");
        } catch (NamingException e) {
            throw new IllegalStateException("The server does not say which application this is", e);
        }
    }
}
