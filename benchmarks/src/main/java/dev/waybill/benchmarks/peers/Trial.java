package dev.waybill.benchmarks.peers;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import jakarta.jms.JMSException;
import java.nio.file.Path;

/** One provider on one workload, in a forked JVM. Arguments: provider, workload, folder, step, warm-up, seconds. */
public final class Trial {
    static final int PACED_A_SECOND = 200;
    static final String DESTINATION = "measured";

    /** So that a p99 rests on more than a handful of messages. */
    private static final int PACED_SECONDS_FACTOR = 3;

    private static final int WARMING_A_SECOND = 2000;
    private static final int BACKLOG_MESSAGES = 200_000;

    enum Step {
        FLOW,
        FILL,
        DRAIN
    }

    private Trial() {}

    public static void main(String[] arguments) {
        Fork.orHalt(() -> {
            Workload workload = Workload.valueOf(arguments[1]);
            int warmUp = Integer.parseInt(arguments[4]);
            int seconds = Integer.parseInt(arguments[5]);
            long launched = System.nanoTime();
            Provider.Running provider = Provider.valueOf(arguments[0]).start(Path.of(arguments[2]), workload);
            Provider.Connections connections = provider.connections();
            switch (Step.valueOf(arguments[3])) {
                case FLOW -> flow(connections, workload, warmUp, seconds);
                case FILL -> fill(connections);
                case DRAIN -> drain(connections, launched);
            }
            provider.engine().close();
        });
        System.exit(0);
    }

    private static void flow(Provider.Connections connections, Workload workload, int warmUp, int seconds)
            throws JMSException, InterruptedException {
        var flow = new Flow(connections, workload, DESTINATION);
        flow.saturate(warmUp);
        if (workload == Workload.LATENCY) {
            // A waiting consumer takes other branches, and the compiler would hold a core while they are timed.
            flow.pace(warmUp / 2, WARMING_A_SECOND);
            flow.pace(1, PACED_A_SECOND);
            Samples micros = flow.pace(PACED_SECONDS_FACTOR * seconds, PACED_A_SECOND);
            Fork.report("p50, us", micros.median());
            Fork.report("p99, us", micros.percentile(99));
        } else {
            Fork.report("msg/s", flow.saturate(seconds));
        }
        flow.finish();
    }

    private static void fill(Provider.Connections connections) throws JMSException {
        try (var sender = new Client.Sender(connections, Workload.BACKLOG, DESTINATION, 0)) {
            long start = System.nanoTime();
            while (sender.sent < BACKLOG_MESSAGES) {
                sender.send(0);
            }
            Fork.report("fill, msg/s", BACKLOG_MESSAGES * 1e9 / (System.nanoTime() - start));
        }
    }

    private static void drain(Provider.Connections connections, long launched) throws JMSException {
        var tally = new Deliveries(1);
        try (var receiver = new Client.Receiver(connections, Workload.BACKLOG, DESTINATION, 0, tally)) {
            boolean more = receiver.receive(60_000);
            long first = System.nanoTime();
            while (more && tally.count() < BACKLOG_MESSAGES) {
                more = receiver.receive(60_000);
            }
            long last = System.nanoTime();
            // Anything that still comes is a duplicate.
            receiver.receive(200);
            tally.verify(0, BACKLOG_MESSAGES);
            Fork.report("restart, ms", (first - launched) / 1e6);
            Fork.report("drain, msg/s", BACKLOG_MESSAGES * 1e9 / (last - first));
        }
    }
}
