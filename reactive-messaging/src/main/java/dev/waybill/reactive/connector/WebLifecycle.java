package dev.waybill.reactive.connector;

import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops the channels with the WAR, after its own listeners and before them. CDI's {@code Startup} will not do:
 * in an EAR, Payara fires it before it has bound names or started EJBs.
 */
public class WebLifecycle implements ServletContainerInitializer, ServletContextListener {
    private @Nullable WaybillConnector connector;

    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        context.addListener(new WebLifecycle());
    }

    @Override
    public void contextInitialized(ServletContextEvent event) {
        connector = CDI.current()
                .select(WaybillConnector.class, Any.Literal.INSTANCE)
                .get();
        connector.start();
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        if (connector != null) {
            connector.stop();
        }
    }
}
