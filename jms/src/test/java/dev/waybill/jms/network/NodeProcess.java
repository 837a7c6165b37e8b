package dev.waybill.jms.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.Jvm;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** One server of a node: an embedded engine behind an HTTP listener, in a process that does as it is told and can be killed. */
final class NodeProcess implements AutoCloseable {
    /** Numbered messages go from the node a to this queue of the node c. */
    static final String ORDERS = "orders";

    /** How many of them one transaction sends. */
    static final int BATCH = 50;

    /** Follows the number in each of them. */
    static final String PADDING = " ".repeat(100);

    /** Holds the next number. It changes in the transaction that sends, so a kill leaves no doubt about what was sent. */
    private static final String COUNTER = "counter";

    enum Order {
        /** With a name, and whether to route. Gives the certificate. */
        BECOME,
        /** With a name, an address, a certificate, and the link's cost or 0 for no link. */
        JOIN,
        OPEN_ORDERS,
        START_COUNTER,
        /** With a number. It answers at once, and sends in the background. */
        SEND_UP_TO,
        ARRIVED,
        NUMBERS,
        /** The nodes on the way to c, if all their links are up. */
        ROUTE,
        /** How many messages its outgoing queues and its transit hold. */
        HELD,
        DEAD_LETTERS_AND_GAPS,
        STATUS
    }

    final String name;
    private final String[] arguments;
    private volatile Process process;
    private volatile int port;

    /** Starts it, without waiting. */
    NodeProcess(String name, String url, Path data, String serverId) {
        this.name = name;
        arguments = new String[] {url, data.toString(), serverId};
        start();
    }

    /** Returns once it listens. */
    void restart() {
        start();
        ask(Order.STATUS);
    }

    private void start() {
        try {
            process = Jvm.start(NodeProcess.class, arguments);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** 0 from its kill until it has answered again. */
    int port() {
        return port;
    }

    synchronized String ask(Order order, Object... words) {
        try {
            if (port == 0) {
                port = Integer.parseInt(readAnswer());
            }
            process.outputWriter()
                    .append(Stream.concat(Stream.of(order), Stream.of(words))
                            .map(String::valueOf)
                            .collect(joining("\t", "", "\n")))
                    .flush();
            return readAnswer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int count(Order order) {
        return Integer.parseInt(ask(order));
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** With SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
        port = 0;
    }

    @Override
    public void close() {
        kill();
    }

    private String readAnswer() throws IOException {
        String answer = process.inputReader().readLine();
        if (answer == null) {
            throw new IOException("The process of the node " + name + " has ended");
        }
        return answer;
    }

    public static void main(String[] arguments) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        System.setProperty("waybill.data", arguments[1]);
        System.setProperty("waybill.server.id", arguments[2]);
        System.setProperty("sun.net.httpserver.nodelay", "true");
        new Inside(new WaybillConnectionFactory(arguments[0])).run();
        Runtime.getRuntime().halt(0);
    }

    private static final class Inside {
        private final ExecutorService sender = Executors.newSingleThreadExecutor();
        private final WaybillConnectionFactory factory;
        private final Waybill waybill;
        private final Network network;

        Inside(WaybillConnectionFactory factory) {
            this.factory = factory;
            waybill = factory.waybill();
            network = waybill.network();
        }

        void run() throws IOException {
            HttpServer listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            listener.setExecutor(Executors.newCachedThreadPool());
            listener.createContext("/waybill/api" + Network.TRANSFER_PATH, this::serve);
            listener.start();
            System.out.println(listener.getAddress().getPort());
            var orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line; (line = orders.readLine()) != null; ) {
                System.out.println(String.valueOf(obey(line.replace('|', '\n').split("\t", -1)))
                        .replace('\n', '|'));
            }
        }

        private void serve(HttpExchange exchange) throws IOException {
            try (exchange) {
                var answer = new ByteArrayOutputStream();
                network.exchange(exchange.getRequestBody(), answer);
                exchange.sendResponseHeaders(200, answer.size());
                answer.writeTo(exchange.getResponseBody());
            }
        }

        private Object obey(String[] words) {
            return switch (Order.valueOf(words[0])) {
                case BECOME -> {
                    network.setRole(network.role().withName(words[1]).withRouting(Boolean.parseBoolean(words[2])));
                    yield network.card().certificate();
                }
                case JOIN -> {
                    int cost = Integer.parseInt(words[4]);
                    yield network.join(Peer.of(new NodeCard(words[1], words[2], words[3]))
                            .withLink(cost > 0)
                            .withCost(cost));
                }
                case OPEN_ORDERS -> {
                    waybill.declareQueue(ORDERS, QueueSettings.defaults());
                    waybill.acls().add(ORDERS, AclEntry.allowing("*@a", Right.SEND));
                    yield "done";
                }
                case START_COUNTER -> {
                    try (JMSContext jms = factory.createContext()) {
                        jms.createProducer().send(jms.createQueue(COUNTER), "0");
                    }
                    yield "done";
                }
                case SEND_UP_TO -> {
                    sender.execute(() -> sendUpTo(Integer.parseInt(words[1])));
                    yield "begun";
                }
                case ARRIVED -> waybill.depth(ORDERS);
                case NUMBERS ->
                    waybill.browse(ORDERS, true)
                            .map(message -> TestNode.textOf(message).strip())
                            .collect(joining(" "));
                case ROUTE ->
                    network.nodes().stream()
                            .filter(node -> node.card().name().equals("c") && node.reachable())
                            .flatMap(node -> node.route().stream())
                            .collect(joining(" "));
                case HELD ->
                    network.outgoing().stream()
                                    .mapToLong(queue -> queue.waiting() + queue.inTransit())
                                    .sum()
                            + network.peers().stream()
                                    .mapToLong(peer -> peer.carrying())
                                    .sum();
                case DEAD_LETTERS_AND_GAPS ->
                    waybill.depth(Waybill.DEAD_LETTER_QUEUE) + network.gaps().size();
                case STATUS ->
                    network.outgoing()
                            + network.peers().stream()
                                    .map(peer -> "%s %s carrying %d %s"
                                            .formatted(
                                                    peer.peer().card().name(),
                                                    peer.state(),
                                                    peer.carrying(),
                                                    peer.lastError()))
                                    .collect(joining("; "));
            };
        }

        private void sendUpTo(int limit) {
            try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                Queue orders = jms.createQueue(ORDERS + "@c");
                Queue counter = jms.createQueue(COUNTER);
                JMSConsumer counts = jms.createConsumer(counter);
                for (int next = 0; next < limit; jms.commit()) {
                    next = Integer.parseInt(counts.receiveBody(String.class));
                    for (int end = Math.min(limit, next + BATCH); next < end; next++) {
                        jms.createProducer().send(orders, next + PADDING);
                    }
                    jms.createProducer().send(counter, Integer.toString(next));
                }
            }
        }
    }
}
