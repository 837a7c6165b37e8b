package dev.waybill.reactive.connector;

import dev.waybill.reactive.ChannelResources;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.providers.connectors.WorkerPoolRegistry;
import io.vertx.mutiny.core.Context;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Alternative;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The threads of channels and of {@code @Blocking} methods. SmallRye's own would be Vert.x's, which the server does not
 * manage, and on which a handler could use neither JNDI nor JPA.
 */
@ApplicationScoped
@Alternative
@Priority(Interceptor.Priority.LIBRARY_BEFORE)
public class ChannelThreads extends WorkerPoolRegistry {
    @Inject
    private ChannelResources resources;

    private @Nullable ExecutorService pool;

    /** The inherited one starts Vert.x. */
    @Override
    public void init() {}

    /** SmallRye keeps the order and bounds the concurrency itself. */
    @Override
    public <T> Uni<T> executeWork(@Nullable Context vertx, Uni<T> work, @Nullable String poolName, boolean ordered) {
        return work.runSubscriptionOn(executor());
    }

    public synchronized Executor executor() {
        if (pool == null) {
            pool = Executors.newCachedThreadPool(resources.threads());
        }
        return pool;
    }

    /** Never interrupts: that closes the files of some databases. */
    public synchronized void shutDown() {
        if (pool != null) {
            pool.shutdown();
        }
    }
}
