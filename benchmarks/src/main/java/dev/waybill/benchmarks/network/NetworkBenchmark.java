package dev.waybill.benchmarks.network;

import dev.waybill.benchmarks.Samples;
import dev.waybill.benchmarks.Scratch;
import dev.waybill.benchmarks.Table;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "network",
        description = "Persistent messages to a neighbour and through a routing node, beside a local queue. The three"
                + " nodes share this process, its cores and the temporary folder's disk.")
public final class NetworkBenchmark implements Callable<Integer> {
    @Option(names = "--messages", description = "In each run")
    int messages = 30_000;

    @Option(names = "--batch", description = "Messages in each transaction of the producer and the consumer")
    int batch = 100;

    @Option(names = "--bytes", description = "In a body")
    int bytes = 1024;

    @Option(names = "--runs", description = "After one to warm up")
    int runs = 5;

    @Option(names = "--lone", description = "Messages for each latency")
    int lone = 50;

    @Override
    public Integer call() throws IOException, JMSException, InterruptedException {
        if (messages < 1 || batch < 1 || runs < 1 || lone < 1 || bytes < 0) {
            System.err.println("--messages, --batch, --runs and --lone must be at least 1, and --bytes at least 0.");
            return 2;
        }
        // Otherwise the JDK's HTTP server holds each answer's body back until its head is acknowledged.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try (var scratch = Scratch.create();
                var a = new Node("a", false, scratch.folder());
                var b = new Node("b", true, scratch.folder());
                var c = new Node("c", false, scratch.folder())) {
            a.meet(b, true);
            b.meet(c, true);
            a.meet(c, false);
            List<Trip> trips = List.of(
                    new Trip("A local queue", a, a),
                    new Trip("A neighbour", a, b),
                    new Trip("Through a routing node", a, c));
            showRates(trips);
            showLatencies(trips);
        }
        return 0;
    }

    /** The trips take turns, and each is compared with the local one of its own run. */
    private void showRates(List<Trip> trips) throws JMSException, InterruptedException {
        List<Samples> rates = Stream.generate(Samples::new).limit(trips.size()).toList();
        List<Samples> ratios = Stream.generate(Samples::new).limit(trips.size()).toList();
        for (Trip warmUp : trips) {
            warmUp.messagesASecond(messages, batch, bytes);
        }
        for (int run = 0; run < runs; run++) {
            double local = 0;
            for (int i = 0; i < trips.size(); i++) {
                double rate = trips.get(i).messagesASecond(messages, batch, bytes);
                local = i == 0 ? rate : local;
                rates.get(i).add(rate);
                ratios.get(i).add(rate / local);
            }
        }
        var table = new Table(
                "%,d messages of %,d bytes, %,d in a transaction: the median of %d runs (least-most)"
                        .formatted(messages, bytes, batch, runs),
                "To",
                "Messages a second",
                "Of the local rate");
        for (int i = 0; i < trips.size(); i++) {
            table.row(
                    trips.get(i).title(),
                    rates.get(i).spread("%,.0f"),
                    ratios.get(i).spread("%.2f"));
        }
    }

    private void showLatencies(List<Trip> trips) throws JMSException, InterruptedException {
        var table = new Table(
                "Milliseconds from a lone send to its receive, over %,d messages".formatted(lone),
                "To",
                "Median",
                "90th percentile",
                "Most");
        for (Trip trip : trips) {
            Samples millis = trip.idleMillis(lone, bytes);
            table.row(trip.title(), millis.median(), millis.percentile(90), millis.percentile(100));
        }
    }
}
