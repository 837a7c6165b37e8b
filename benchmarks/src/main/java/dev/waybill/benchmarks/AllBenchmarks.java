package dev.waybill.benchmarks;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "all", description = "All that docs/performance.md reports. It takes about an hour.")
final class AllBenchmarks implements Callable<Integer> {
    private static final List<String> COMMANDS = List.of(
            "peers",
            "peers --sync-delay=1000 --warmup=3 --workloads=durable-1,durable-16,tx-batch,fanout,latency",
            "syncs",
            "mdb",
            "insurance",
            "growth");

    @Override
    public Integer call() {
        int worst = 0;
        for (String command : COMMANDS) {
            System.out.printf("%n## %s%n", command);
            worst = Math.max(worst, Benchmarks.run(command.split(" ", -1)));
        }
        return worst;
    }
}
