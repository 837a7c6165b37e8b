package dev.waybill.reactive.connector;

import dev.waybill.reactive.ChannelResources;
import jakarta.enterprise.concurrent.ContextService;
import jakarta.enterprise.context.Dependent;
import jakarta.jms.ConnectionFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** A Jakarta EE server's connection factories and managed threads. */
@Dependent
public class ServerResources implements ChannelResources {
    @Override
    public ConnectionFactory connectionFactory(String name) {
        return lookUp(name, ConnectionFactory.class);
    }

    /** Every thread gets the context of the application's start, not that of a request which happened to need it. */
    @Override
    public ThreadFactory threads() {
        ThreadFactory managed = lookUp("java:comp/DefaultManagedThreadFactory", ThreadFactory.class);
        Executor inContext =
                lookUp("java:comp/DefaultContextService", ContextService.class).currentContextExecutor();
        return task -> managed.newThread(() -> inContext.execute(task));
    }

    @SuppressWarnings("BanJNDI") // The name comes from the application's settings, never from a message.
    private static <T> T lookUp(String name, Class<T> type) {
        try {
            return type.cast(InitialContext.doLookup(name));
        } catch (NamingException | ClassCastException e) {
            throw new IllegalArgumentException("JNDI has no " + type.getSimpleName() + " named " + name, e);
        }
    }
}
