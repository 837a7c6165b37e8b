package dev.waybill.cdi.trigger;

import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.TriggerHandler;
import dev.waybill.api.trigger.Triggers;
import dev.waybill.cdi.CurrentApplication;
import dev.waybill.cdi.RunningAdapter;
import jakarta.enterprise.concurrent.ContextService;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * Registers the observers after a WAR's own listeners have started, and withdraws them before those stop. CDI's {@code
 * Startup} will not do: in an EAR, Payara fires it before it has bound names or started EJBs.
 */
public class WebObservers implements ServletContainerInitializer, ServletContextListener {
    private final List<Triggers.Registration> registrations = new ArrayList<>();
    private boolean destroyed;

    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        context.addListener(new WebObservers());
    }

    @Override
    public void contextInitialized(ServletContextEvent event) {
        observers().ifPresent(observers -> {
            Map<String, TriggerHandler> handlers =
                    observers.handlersFor(Thread.currentThread().getContextClassLoader(), currentContext());
            Waybill waybill = CurrentApplication.waybill();
            RunningAdapter.whenRunning(adapter -> register(waybill, handlers));
        });
    }

    @Override
    public synchronized void contextDestroyed(ServletContextEvent event) {
        destroyed = true;
        registrations.forEach(Triggers.Registration::close);
        registrations.clear();
    }

    private synchronized void register(Waybill waybill, Map<String, TriggerHandler> handlers) {
        try {
            if (!destroyed) {
                handlers.forEach(
                        (name, handler) -> registrations.add(waybill.triggers().register(name, handler)));
            }
        } catch (RuntimeException e) {
            // A server does not stop a listener that failed to start.
            registrations.forEach(Triggers.Registration::close);
            throw e;
        }
    }

    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    private static Optional<Observers> observers() {
        try {
            BeanManager beans = InitialContext.doLookup("java:comp/BeanManager");
            return beans.createInstance().select(Observers.class).stream().findAny();
        } catch (NamingException hasNoCdi) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    private static Executor currentContext() {
        try {
            return InitialContext.<ContextService>doLookup("java:comp/DefaultContextService")
                    .currentContextExecutor();
        } catch (NamingException e) {
            throw new IllegalStateException("@Triggered observers need the server's default context service", e);
        }
    }
}
