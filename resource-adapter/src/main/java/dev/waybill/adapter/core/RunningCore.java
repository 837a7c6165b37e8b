package dev.waybill.adapter.core;

import dev.waybill.adapter.Core;
import dev.waybill.adapter.WaybillActivationSpec;
import dev.waybill.adapter.WaybillManagedConnectionFactory;
import dev.waybill.adapter.inbound.Activation;
import dev.waybill.adapter.outbound.PooledConnection;
import dev.waybill.adapter.outbound.ServerConnectionFactory;
import dev.waybill.api.Waybill;
import dev.waybill.api.operate.Health;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.configuration.Configuration;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.engine.store.StoreUrls;
import dev.waybill.jms.classic.ServerIdFile;
import dev.waybill.jms.extension.Extensions;
import dev.waybill.jms.link.HttpCarrier;
import dev.waybill.jms.trace.Tracing;
import dev.waybill.jms.webhook.Webhooks;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.ConnectionFactory;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.WorkException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Starts the engine, connects MDBs and the server's pool to it, and stops it once their work is done. */
public final class RunningCore implements Core {
    private static final Logger LOG = System.getLogger(RunningCore.class.getName());

    private final Map<MessageEndpointFactory, Activation> activations = new ConcurrentHashMap<>();
    private final Webhooks webhooks = Webhooks.ofProcess();
    private final BootstrapContext server;
    private final Function<String, Optional<String>> source;
    private final Engine engine;
    private final boolean reconnects;
    private volatile boolean draining;

    public RunningCore(BootstrapContext server, Function<String, Optional<String>> source) {
        var settings = new Settings(source);
        this.server = server;
        this.source = source;
        Tracing.trustSpansWhen(Telemetry::isOnForThisThread);
        KeySettings keys = KeySettings.read(source, settings.dataFolder().resolve("keys"))
                .withEmbeddedDefault(StoreProvider.keysFolderOfUrl(settings.storeUrl()));
        Retention retention = Retention.read(source);
        NodeSettings node =
                NodeSettings.read(source, "local").orServerId(() -> ServerIdFile.readOrCreate(settings.serverIdFile()));
        Store store = StoreProvider.openUrl(StoreUrls.withPassword(settings.storeUrl(), source));
        this.reconnects = store.peers().isShared();
        this.engine = Engine.start(store, keys, retention, store.clock(), node, task -> schedule(server, task));
        try {
            engine.branches(Principal.OWNER).owner().claim();
            // Of nodes that start at once, one makes each user, and only that one writes a password down.
            engine.exclusively(new FirstUsers(engine.users(Principal.OWNER), settings)::createMissing);
        } catch (RuntimeException | Error e) {
            engine.close();
            throw e;
        }
        engine.network().start(task -> schedule(server, task), new HttpCarrier());
        LOG.log(Level.INFO, "Waybill has started");
    }

    @Override
    public void declareForServer(Map<String, String> declarations) {
        for (String variable : new Configuration(new Extensions(engine, Principal.OWNER)).applyAsServer(declarations)) {
            LOG.log(
                    Level.WARNING,
                    () -> variable
                            + " names nothing that exists yet, so it waits for an application to declare that name."
                            + " To have the server create it, list the name in WAYBILL_QUEUES or WAYBILL_TOPICS,"
                            + " or give a trigger both its queue and its mode");
        }
    }

    @Override
    public void declare(String application, Map<String, String> own, Map<String, String> server) {
        new Configuration(new Extensions(engine, Applications.named(application))).apply(own, server);
    }

    @Override
    public Waybill waybill(String application) {
        return new Extensions(engine, Applications.within(Applications.named(application)));
    }

    @Override
    public void activate(MessageEndpointFactory endpoints, WaybillActivationSpec spec) throws ResourceException {
        activations.put(endpoints, Activation.start(engine, server, endpoints, spec));
    }

    @Override
    public void deactivate(MessageEndpointFactory endpoints) {
        Activation activation = activations.remove(endpoints);
        if (activation != null) {
            activation.stopTakingMessages();
            activation.awaitWorkInFlight();
        }
    }

    @Override
    public ConnectionFactory connectionFactory(WaybillManagedConnectionFactory managed, ConnectionManager manager) {
        return new ServerConnectionFactory(engine, managed, manager);
    }

    @Override
    public ManagedConnection newConnection() {
        return new PooledConnection(engine);
    }

    @Override
    public boolean owns(ManagedConnection connection) {
        return connection instanceof PooledConnection pooled && pooled.belongsTo(engine);
    }

    @Override
    public String storeName() {
        return engine.branches(Principal.OWNER).storeName();
    }

    @Override
    public void startWork() {
        engine.doors().start(source);
        engine.propagations().start(task -> schedule(server, task));
        engine.triggers().start(task -> schedule(server, task), webhooks.all());
    }

    @Override
    public Health health() {
        return new Extensions(engine, Principal.OWNER).operator().health();
    }

    @Override
    public boolean reconnects() {
        return reconnects;
    }

    @Override
    public boolean isDraining() {
        return draining;
    }

    @Override
    public void drain() {
        draining = true;
        engine.doors().stop();
        activations.values().forEach(Activation::stopTakingMessages);
        activations.keySet().forEach(this::deactivate);
    }

    @Override
    public void stop() {
        drain();
        try (webhooks) {
            engine.close();
        }
        LOG.log(Level.INFO, "Waybill has stopped");
    }

    Engine engine() {
        return engine;
    }

    private static void schedule(BootstrapContext server, Runnable task) {
        try {
            server.getWorkManager().scheduleWork(Task.longRunning(task));
        } catch (WorkException e) {
            throw new IllegalStateException("The server gave no thread: " + e.getMessage(), e);
        }
    }
}
