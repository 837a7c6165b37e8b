package dev.waybill.jms.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.SettableClock;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.awaitility.core.ConditionFactory;

/** An embedded node on a real store, behind a real HTTP listener on loopback that a test can cut. */
final class TestNode implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final String name;
    final Path folder;

    /** Each request's bytes, as anyone on the link would see them. */
    final List<byte[]> heard = new CopyOnWriteArrayList<>();

    /** While set, requests are refused unread. */
    volatile boolean deaf;

    /** While set, requests are acted on and their answers are lost. */
    volatile boolean mute;

    /** A longer request is refused unread, as by a proxy. */
    volatile int longestRequest = Integer.MAX_VALUE;

    /** Set before a start, for an engine whose time the test moves. */
    SettableClock clock;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer listener;
    private volatile WaybillConnectionFactory factory;

    TestNode(String name, Path folder) throws IOException {
        this(name, folder, null);
    }

    TestNode(String name, Path folder, SettableClock clock) throws IOException {
        this.clock = clock;
        this.name = name;
        this.folder = folder;
        listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.setExecutor(threads);
        listener.createContext("/waybill/api" + Network.TRANSFER_PATH, this::serve);
        listener.start();
        start();
    }

    void start() {
        // On PostgreSQL, a system property tells the next engine where its keys are.
        synchronized (EachStore.isPostgres() ? EachStore.class : this) {
            String url = EachStore.urlFor(folder.resolve("store"));
            factory = clock == null ? new WaybillConnectionFactory(url) : new WaybillConnectionFactory(url, clock);
        }
        network().setRole(network().role().withName(name));
    }

    /** For a node whose store has moved. */
    void startOn(String url) {
        factory = new WaybillConnectionFactory(url);
    }

    WaybillConnectionFactory factory() {
        return factory;
    }

    void stop() {
        WaybillConnectionFactory running = factory;
        factory = null;
        if (running != null) {
            running.close();
        }
    }

    Waybill waybill() {
        return factory.waybill();
    }

    Network network() {
        return waybill().network();
    }

    JMSContext context() {
        return factory.createContext();
    }

    NodeCard card() {
        return network()
                .card()
                .withAddress("http://127.0.0.1:" + listener.getAddress().getPort());
    }

    /** Only this node calls, so the other's {@link #deaf} cuts the link. */
    void calls(TestNode other) {
        calls(other, 0);
    }

    void calls(TestNode other, int cost) {
        network().join(Peer.of(other.card()).withCost(cost));
        other.network().join(Peer.of(card().withAddress("")));
    }

    /** The two can exchange messages through routing nodes. */
    void trusts(TestNode other) {
        network().join(Peer.of(other.card()).withLink(false));
        other.network().join(Peer.of(card()).withLink(false));
    }

    /** Makes this a routing node that the first calls, and that calls the second. */
    void routesBetween(TestNode first, TestNode second) {
        route();
        first.calls(this);
        calls(second);
    }

    void route() {
        network().setRole(network().role().withRouting(true));
    }

    /** Declares a queue that every sender on that node may send to. */
    void opens(String queue, TestNode to) {
        opens(queue, QueueSettings.defaults(), to);
    }

    void opens(String queue, QueueSettings settings, TestNode to) {
        waybill().declareQueue(queue, settings);
        waybill().acls().add(queue, AclEntry.allowing("*@" + to.name, Right.SEND));
    }

    void send(String queue, String... texts) {
        send(queue, producer -> {}, texts);
    }

    void send(String queue, Consumer<JMSProducer> options, String... texts) {
        try (JMSContext jms = context()) {
            JMSProducer producer = jms.createProducer();
            options.accept(producer);
            for (String text : texts) {
                producer.send(jms.createQueue(queue), text);
            }
        }
    }

    /** Waits until the queue holds so many, and gives them all without consuming any. */
    List<Message> awaitMessages(String queue, int count) {
        eventually()
                .until(() -> waybill().destinations().stream()
                        .anyMatch(one -> one.name().equals(queue.replaceFirst(";subscriber;.*", ""))));
        return eventually().until(() -> waybill().browse(queue, true).toList(), all -> all.size() >= count);
    }

    List<String> awaitTexts(String queue, int count) {
        return awaitMessages(queue, count).stream().map(TestNode::textOf).toList();
    }

    OutgoingQueue outgoing(String queue) {
        return network().outgoing().stream()
                .filter(one -> one.name().equals(queue))
                .findFirst()
                .orElseThrow();
    }

    OutgoingQueue awaitState(String queue, OutgoingQueue.State state) {
        return eventually().until(() -> outgoing(queue), one -> one.state() == state);
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20));
    }

    static String textOf(Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        stop();
        listener.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] request = exchange.getRequestBody().readAllBytes();
            WaybillConnectionFactory running = factory;
            if (deaf || running == null || request.length > longestRequest) {
                exchange.sendResponseHeaders(503, -1);
                return;
            }
            heard.add(request);
            var answer = new ByteArrayOutputStream();
            int status = 200;
            try {
                running.waybill().network().exchange(new ByteArrayInputStream(request), answer);
            } catch (WaybillException e) {
                status = 403;
                answer.writeBytes(("{\"detail\":\"" + e.getMessage() + "\"}").getBytes(UTF_8));
            }
            exchange.sendResponseHeaders(mute ? 502 : status, mute ? -1 : answer.size());
            if (!mute) {
                answer.writeTo(exchange.getResponseBody());
            }
        }
    }
}
