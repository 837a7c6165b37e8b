package dev.waybill.benchmarks.postgresql;

import dev.waybill.benchmarks.Samples;
import dev.waybill.benchmarks.Table;
import dev.waybill.benchmarks.postgresql.Client.Commits;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.PromptSockets;
import dev.waybill.store.postgres.testing.Sql;
import dev.waybill.store.postgres.testing.TestServer;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** The time from a send to an idle consumer on another node. */
final class WakeUp {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Arrival(long nanoTime, byte[] body) {}

    private record Route(String name, Contender contender, Client sender, Callable<Arrival> consumer, Samples times) {}

    private final List<Route> routes = new ArrayList<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    private WakeUp() {}

    /** With a folder for a server's data, it measures an MDB too. */
    static void run(TestServer server, Options options, @Nullable Path serverFolder) throws Exception {
        var wakeUp = new WakeUp();
        try {
            wakeUp.addBare("Bare NOTIFY and one query", server, "");
            wakeUp.addBare("The same, on Waybill's sockets", server, "&socketFactory=" + PromptSockets.class.getName());
            wakeUp.addListener(server);
            if (serverFolder != null) {
                wakeUp.addMdb(server, serverFolder);
            }
            wakeUp.compare(options);
        } finally {
            wakeUp.thread.shutdownNow();
            for (AutoCloseable resource : wakeUp.opened) {
                resource.close();
            }
        }
    }

    private void addBare(String name, TestServer server, String listenersOptions) throws SQLException {
        BareTable table = keep(new BareTable(server.newEmptyDatabase()));
        Client sender = keep(BareTable.clientOn(
                table.database.connect(), "WITH i AS (" + BareTable.INSERT + ") SELECT pg_notify('bare', '')"));
        Connection listening = DriverManager.getConnection(table.database.jdbcUrl() + listenersOptions);
        Client receiver = keep(BareTable.clientOn(listening, BareTable.INSERT));
        Sql.run(listening, "LISTEN bare");
        // Waybill does not wait for a sync before it hands a message over, so neither does this.
        Sql.run(listening, "SET synchronous_commit = off");
        add(name, table, sender, () -> {
            listening.unwrap(PGConnection.class).getNotifications(60_000);
            byte[] body = Objects.requireNonNull(receiver.poll());
            return new Arrival(System.nanoTime(), body);
        });
    }

    private void addListener(TestServer server) throws JMSException {
        WaybillNode node = keep(new WaybillNode(server.newEmptyDatabase()));
        var other = keep(new WaybillConnectionFactory(node.database.url()));
        BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
        keep(other.createContext()).createConsumer(WaybillNode.QUEUE).setMessageListener(message -> {
            try {
                arrivals.add(new Arrival(System.nanoTime(), message.getBody(byte[].class)));
            } catch (JMSException e) {
                throw new IllegalStateException(e);
            }
        });
        add("MessageListener", node, keep(node.connect(Commits.AUTOMATIC)), arrivals::take);
    }

    private void addMdb(TestServer server, Path folder) throws Exception {
        WaybillNode node = keep(new WaybillNode(server.newEmptyDatabase()));
        MdbServer other = keep(new MdbServer(node.database.url(), folder));
        add("MDB in Payara Micro", node, keep(node.connect(Commits.AUTOMATIC)), other::awaitArrival);
    }

    private void add(String name, Contender contender, Client sender, Callable<Arrival> consumer) {
        routes.add(new Route(name, contender, sender, consumer, new Samples()));
    }

    private void compare(Options options) throws Exception {
        for (int round = 0; round <= options.rounds; round++) {
            for (Route route : Options.inOrderOf(round, routes)) {
                route.contender.tidy();
                for (BooleanSupplier more = Crowd.forSeconds(options.secondsOf(round)); more.getAsBoolean(); ) {
                    if (round == 0) {
                        time(route, 0);
                    } else {
                        // Uneven, so as not to keep step with a poll.
                        route.times.add(time(route, ThreadLocalRandom.current().nextInt(10, 30)));
                    }
                }
            }
        }
        var table = new Table(
                "From the call that sends and commits, to an idle consumer on another node",
                "Consumer",
                "Messages",
                "Median ms",
                "99% ms",
                "Ratio of medians");
        for (Route route : routes) {
            Samples times = route.times;
            table.row(
                    route.name,
                    times.count(),
                    times.median(),
                    times.percentile(99),
                    times.median() / routes.get(0).times.median());
        }
    }

    private double time(Route route, int idleMillis) throws Exception {
        Future<Arrival> waiting = thread.submit(route.consumer);
        Thread.sleep(idleMillis);
        byte[] body = route.contender.ledger.newMessage();
        long start = System.nanoTime();
        route.sender.send(body);
        Arrival arrival = waiting.get(1, TimeUnit.MINUTES);
        route.contender.ledger.onReceived(arrival.body);
        return (arrival.nanoTime - start) / 1e6;
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }
}
