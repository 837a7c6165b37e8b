package dev.waybill.benchmarks.peers;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.nio.file.Path;

/** One provider on one workload, in a forked JVM. Arguments: provider, workload, folder, step, warm-up, seconds. */
public final class Trial {
    static final int PACED_A_SECOND = 200;

    private static final String DESTINATION = "measured";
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
            ConnectionFactory factory = provider.factory();
            switch (Step.valueOf(arguments[3])) {
                case FLOW -> flow(factory, workload, warmUp, seconds);
                case FILL -> fill(factory);
                case DRAIN -> drain(factory, launched);
            }
            provider.engine().close();
        });
        System.exit(0);
    }

    private static void flow(ConnectionFactory factory, Workload workload, int warmUp, int seconds)
            throws JMSException, InterruptedException {
        var flow = new Flow(factory, workload, DESTINATION);
        flow.saturate(warmUp);
        if (workload == Workload.LATENCY) {
            flow.pace(1, PACED_A_SECOND);
            Samples micros = flow.pace(seconds, PACED_A_SECOND);
            Fork.report("p50, us", micros.median());
            Fork.report("p99, us", micros.percentile(99));
        } else {
            Fork.report("msg/s", flow.saturate(seconds));
        }
        flow.finish();
    }

    private static void fill(ConnectionFactory factory) throws JMSException {
        try (var sender = new Client.Sender(factory, Workload.BACKLOG, DESTINATION, 0)) {
            long start = System.nanoTime();
            while (sender.sent < BACKLOG_MESSAGES) {
                sender.send(0);
            }
            Fork.report("fill, msg/s", BACKLOG_MESSAGES * 1e9 / (System.nanoTime() - start));
        }
    }

    private static void drain(ConnectionFactory factory, long launched) throws JMSException {
        var tally = new Deliveries(1);
        try (var receiver = new Client.Receiver(factory, Workload.BACKLOG, DESTINATION, 0, tally)) {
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
