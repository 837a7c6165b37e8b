package dev.waybill.benchmarks.insurance;

import dev.waybill.benchmarks.Idle;
import dev.waybill.benchmarks.Machine;
import dev.waybill.benchmarks.Samples;
import dev.waybill.benchmarks.ServerProcess;
import dev.waybill.benchmarks.Table;
import dev.waybill.store.postgres.testing.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "insurance",
        sortOptions = false,
        description = {
            "Address changes through the demo, over HTTP, with signing, encryption and audit.",
            "The simulated hosts answer at once. A change counts when both hold it and its letter is written."
        })
public final class InsuranceBenchmark implements Callable<Integer> {
    /** {@code HttpURLConnection} keeps five connections open. */
    private static final int AGENTS = 4;

    /** The plan of the member before these is not valid in the new address's state. */
    private static final int FIRST_MEMBER = 1003;

    private static final int MEMBERS_EACH = 16;
    private static final Duration IDLE = Duration.ofSeconds(15);

    @Option(names = "--rounds", description = "Measured rounds.")
    private int rounds = 5;

    @Option(names = "--seconds", description = "How long the agents submit in a round.")
    private double seconds = 6;

    @Option(names = "--warmup", description = "Seconds that they submit before the first round.")
    private double warmup = 180;

    @Option(names = "--singles", description = "Changes that are then timed one at a time.")
    private int singles = 200;

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        System.out.println(Machine.describe());
        try (var scratch = new Programs();
                var server = new ServerProcess(scratch.folder(), List.of("--demo"), Map.of())) {
            var caller = new Caller(server, "agent1");
            for (String host : List.of("health", "retirement")) {
                caller.send("PUT", "/api/demo/hosts/" + host, Map.of(), "{\"delayMillis\":0}");
            }
            measure(
                    server,
                    IntStream.range(0, AGENTS)
                            .mapToObj(agent -> new Agent(caller, membersOf(agent)))
                            .toList());
        }
        return 0;
    }

    private void measure(ServerProcess server, List<Agent> agents)
            throws IOException, InterruptedException, ExecutionException {
        work(agents, warmup);
        var rates = new Samples();
        var processorMillis = new Samples();
        for (int round = 0; round < rounds; round++) {
            Duration used = server.processorTime();
            long start = System.nanoTime();
            int changes = work(agents, seconds);
            rates.add(changes * 1e9 / (System.nanoTime() - start));
            processorMillis.add((double) server.processorTime().minus(used).toMillis() / changes);
        }
        var accepted = new Samples();
        var completed = new Samples();
        for (int i = 0; i < singles; i++) {
            agents.get(0).timeOne(accepted, completed);
        }
        double idlePercent = Idle.percent(IDLE, server::processorTime);
        Safeguards.require(new Caller(server, "admin"));

        new Table(
                        "%d agents at once: median (least-most) of %d rounds".formatted(AGENTS, rounds),
                        "Changes a second",
                        "The server's processor time for each, ms",
                        "Then idle, % of a core")
                .row(rates.spread("%,.0f"), processorMillis.spread("%.2f"), idlePercent);
        var times = new Table("%d changes, one at a time, ms".formatted(singles), "From the POST to", "p50", "p99");
        times.row("202 Accepted", accepted.median(), accepted.percentile(99));
        times.row("COMPLETED", completed.median(), completed.percentile(99));
    }

    /** Returns how many changes the agents finished. */
    private static int work(List<Agent> agents, double seconds) throws InterruptedException, ExecutionException {
        long deadline = System.nanoTime() + (long) (seconds * 1e9);
        ExecutorService threads = Executors.newFixedThreadPool(agents.size());
        try {
            int changes = 0;
            for (Future<Integer> done : threads.invokeAll(agents.stream()
                    .<Callable<Integer>>map(agent -> () -> agent.workUntil(deadline))
                    .toList())) {
                changes += done.get();
            }
            return changes;
        } finally {
            threads.shutdownNow();
        }
    }

    private static List<String> membersOf(int agent) {
        return IntStream.range(0, MEMBERS_EACH)
                .mapToObj(i -> "M" + (FIRST_MEMBER + agent * MEMBERS_EACH + i))
                .toList();
    }
}
