package dev.waybill.reactive.connector;

import dev.waybill.api.Waybill;
import dev.waybill.reactive.ChannelResources;
import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.connector.InboundConnector;
import io.smallrye.reactive.messaging.connector.OutboundConnector;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import jakarta.jms.ConnectionFactory;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.spi.Connector;

/**
 * Makes the channels, and runs them for the life of the application. SmallRye asks for them during deployment, when neither
 * JNDI nor the application's EJBs are ready, so they move no message until the application has started.
 */
@ApplicationScoped
@Connector("waybill")
public class WaybillConnector implements InboundConnector, OutboundConnector {
    private final List<IncomingChannel> incoming = new ArrayList<>();
    private final List<OutgoingChannel> outgoing = new ArrayList<>();
    private final UUID application = UUID.randomUUID();
    private boolean started;

    @Inject
    private ChannelResources resources;

    @Inject
    private ChannelThreads threads;

    @Inject
    private Payloads payloads;

    @Inject
    private Signatures signatures;

    @Inject
    private Routes routes;

    @Override
    public synchronized Flow.Publisher<? extends Message<?>> getPublisher(Config config) {
        var settings = ChannelSettings.incoming(config);
        routes.earlyAcker(settings.channel()).ifPresent(member -> {
            throw new DeploymentException("The messages of channel " + settings.channel()
                    + " would be acked before they are handled, and lost by a failure, in " + member
                    + ". Take Message<T> there and ack it, or give a method an explicit @Acknowledgment.");
        });
        var channel = new IncomingChannel(
                settings, new IncomingSource(settings, application), payloads, payloadType(settings.channel()));
        incoming.add(channel);
        return Multi.createFrom().publisher(channel);
    }

    @Override
    public synchronized Flow.Subscriber<? extends Message<?>> getSubscriber(Config config) {
        var settings = ChannelSettings.outgoing(config);
        var channel = new OutgoingChannel(settings, new OutgoingTarget(settings, payloads), routes);
        outgoing.add(channel);
        return channel;
    }

    /** In a server, {@link WebLifecycle} starts the channels. */
    void startOutsideAServer(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Startup event) {
        if (!(resources instanceof ServerResources)) {
            start();
        }
    }

    /** A server may end CDI before the web module, or after it. */
    void stopWithCdi(
            @Observes(notifyObserver = Reception.IF_EXISTS)
                    @Priority(Interceptor.Priority.PLATFORM_BEFORE)
                    @BeforeDestroyed(ApplicationScoped.class)
                    Object event) {
        stop();
    }

    public synchronized void start() {
        if (started) {
            return;
        }
        started = true;
        try {
            Executor executor = threads.executor();
            incoming.forEach(channel -> channel.open(Waybill.of(factory(channel.settings))));
            outgoing.forEach(channel -> channel.start(factory(channel.settings), executor));
            incoming.forEach(channel -> channel.start(executor));
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    /** Incoming channels end first, since a message of theirs may be waiting to be sent on. */
    public synchronized void stop() {
        incoming.forEach(IncomingChannel::stopTakingMessages);
        long incomingSince = System.nanoTime();
        incoming.forEach(channel -> channel.awaitMessagesInFlight(incomingSince));
        long outgoingSince = System.nanoTime();
        outgoing.forEach(channel -> channel.stop(outgoingSince));
        incoming.clear();
        outgoing.clear();
        threads.shutDown();
    }

    private ConnectionFactory factory(ChannelSettings settings) {
        try {
            ConnectionFactory factory = resources.connectionFactory(settings.connectionFactory());
            // Refuses another provider's.
            var unused = Waybill.of(factory);
            return factory;
        } catch (IllegalArgumentException e) {
            throw settings.refused(ChannelSettings.FACTORY, e);
        }
    }

    private Type payloadType(String channel) {
        Set<Type> wanted = signatures.wantedFrom(channel);
        if (wanted.size() > 1) {
            throw new DeploymentException(
                    "The consumers of channel " + channel + " ask for different payload types: " + wanted);
        }
        return wanted.stream().findFirst().orElse(Object.class);
    }
}
