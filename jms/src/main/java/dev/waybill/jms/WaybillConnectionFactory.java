package dev.waybill.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.engine.store.StoreUrls;
import dev.waybill.jms.classic.BaseConnectionFactory;
import dev.waybill.jms.classic.Credentials;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.classic.ServerIdFile;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.Unchecked;
import dev.waybill.jms.extension.Extensions;
import dev.waybill.jms.link.HttpCarrier;
import dev.waybill.jms.simplified.Contexts;
import dev.waybill.jms.webhook.Webhooks;
import dev.waybill.security.Principal;
import dev.waybill.security.ProcessSettings;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicConnectionFactory;
import java.net.URLEncoder;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Waybill inside any Java program. Making one opens the store and starts the engine; closing it stops the engine.
 *
 * <p>A connection without credentials acts as the store's owner.
 */
public final class WaybillConnectionFactory extends BaseConnectionFactory
        implements XAQueueConnectionFactory, XATopicConnectionFactory, AutoCloseable {
    private static final String POSTGRESQL = "waybill:postgresql:";

    private final Engine engine;
    private final EngineThreads threads = new EngineThreads();
    private final @Nullable Webhooks webhooks;
    private final Runnable leaveClock;
    private final @Nullable String clientId;

    /**
     * Opens a store, or creates it.
     *
     * @param url such as {@code waybill:file:data/store}
     * @throws jakarta.jms.JMSRuntimeException if the store is locked, damaged or cannot be opened
     */
    public WaybillConnectionFactory(String url) {
        this(url, null, processWebhooks());
    }

    /** For tests: timestamps, delays and expiry follow this clock. A receive's time-out is still in real time. */
    public WaybillConnectionFactory(String url, SettableClock clock) {
        this(url, clock, processWebhooks());
    }

    /**
     * Opens the store in a PostgreSQL database, or creates it. Waybill takes up to eight connections on threads of its own, so none
     * joins a caller's transaction. Closing the factory leaves the data source open.
     */
    public WaybillConnectionFactory(DataSource postgresql) {
        this(
                POSTGRESQL,
                url -> StoreProvider.placeOfUrl(url).provider().open(postgresql),
                ProcessSettings::get,
                null,
                processWebhooks());
    }

    private WaybillConnectionFactory(String url, @Nullable SettableClock clock, @Nullable Webhooks webhooks) {
        this(url, WaybillConnectionFactory::open, ProcessSettings::get, clock, webhooks);
    }

    /** With no webhooks, triggers and propagations do not run, no door opens, and no peer is called. */
    private WaybillConnectionFactory(
            String url,
            Function<String, Store> opening,
            Function<String, Optional<String>> nodeSettings,
            @Nullable SettableClock clock,
            @Nullable Webhooks webhooks) {
        this.webhooks = webhooks;
        engine = start(url, opening, nodeSettings, clock);
        leaveClock = clock == null ? () -> {} : clock.follow(engine::catchUp);
        clientId = null;
        if (webhooks != null) {
            engine.triggers().start(threads, webhooks.all());
            engine.propagations().start(threads);
            engine.network().start(threads, new HttpCarrier());
            openDoors();
        }
    }

    private WaybillConnectionFactory(Engine engine, String clientId) {
        this.engine = engine;
        this.clientId = clientId;
        webhooks = null;
        leaveClock = () -> {};
    }

    /** For a tool that looks into a store or changes its settings, and must not set off its triggers or call its peers meanwhile. */
    public static WaybillConnectionFactory withoutTriggers(String url) {
        return withoutTriggers(url, ProcessSettings::get);
    }

    /** The same, as the node that usually has this store: the function gives its settings, such as {@code waybill.node}. */
    public static WaybillConnectionFactory withoutTriggers(
            String url, Function<String, Optional<String>> nodeSettings) {
        return new WaybillConnectionFactory(url, WaybillConnectionFactory::open, nodeSettings, null, null);
    }

    /**
     * A factory on the same engine whose connections have this client id, so only one of them can be open at a time.
     * Closing it leaves the engine running.
     */
    public WaybillConnectionFactory withClientId(String id) {
        return new WaybillConnectionFactory(engine, requireNonNull(id, "The client id is null"));
    }

    @Override
    public XAConnection createXAConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public XAConnection createXAConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password);
    }

    @Override
    public XAQueueConnection createXAQueueConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public XAQueueConnection createXAQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password);
    }

    @Override
    public XATopicConnection createXATopicConnection() throws JMSException {
        return connect(null, null);
    }

    @Override
    public XATopicConnection createXATopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password);
    }

    @Override
    public XAJMSContext createXAContext() {
        return createXAContext(null, null);
    }

    @Override
    public XAJMSContext createXAContext(@Nullable String user, @Nullable String password) {
        return Contexts.overXa(Unchecked.call(() -> createXAConnection(user, password)));
    }

    @Override
    public Waybill waybill() {
        return new Extensions(engine, Principal.OWNER);
    }

    /** Frees the store and ends the engine's threads. Transactions that are open and not prepared roll back. */
    @Override
    public void close() {
        leaveClock.run();
        if (clientId != null) {
            return;
        }
        try (webhooks) {
            engine.close();
        }
        threads.stop();
    }

    @Override
    protected JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException {
        var connection = new JmsConnection(engine, Credentials.resolve(engine, Principal.OWNER, user, password));
        if (clientId != null) {
            connection.setClientID(clientId);
        }
        return connection;
    }

    private void openDoors() {
        try {
            Unchecked.run(() -> Calls.run(() -> engine.doors().start(ProcessSettings::get)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Webhooks processWebhooks() {
        return Unchecked.call(() -> Calls.get(Webhooks::ofProcess));
    }

    private static Store open(String url) {
        return StoreProvider.openUrl(StoreUrls.withPassword(url, ProcessSettings::get));
    }

    private Engine start(
            String url,
            Function<String, Store> opening,
            Function<String, Optional<String>> nodeSettings,
            @Nullable InstantSource clock) {
        return Unchecked.call(() -> Calls.get(() -> {
            KeySettings keys = KeySettings.read(ProcessSettings::get, StoreProvider.keysFolderOfUrl(url));
            Retention retention = Retention.read(ProcessSettings::get);
            NodeSettings node = NodeSettings.read(nodeSettings, "embedded");
            Store store = opening.apply(url);
            return Engine.start(
                    store,
                    keys,
                    retention,
                    clock == null ? store.clock() : clock,
                    store.peers().isShared() ? node.orServerId(() -> keptId(node)) : node,
                    threads);
        }));
    }

    /** The transaction manager's log is unknown here. Programs that share a data folder differ by their node's name. */
    private static String keptId(NodeSettings node) {
        return ServerIdFile.readOrCreate(KeySettings.inDataFolder()
                .resolveSibling("server-id-" + URLEncoder.encode(node.name(), UTF_8) + ".properties"));
    }
}
