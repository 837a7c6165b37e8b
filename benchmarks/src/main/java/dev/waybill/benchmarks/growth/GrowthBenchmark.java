package dev.waybill.benchmarks.growth;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Scratch;
import dev.waybill.benchmarks.Table;
import dev.waybill.benchmarks.peers.Provider;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "growth",
        description =
                "The cost of a send and a receive in a loaded file store, against an empty one, in 256 MiB of heap."
                        + " It needs Linux, and 15 GB in the temporary folder.")
public final class GrowthBenchmark implements Callable<Integer> {
    @Option(names = "--loads", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Load> loads = List.of(Load.values());

    @Option(names = "--scale", description = "Multiplies each load's size.")
    double scale = 1;

    @Option(names = "--rounds", description = "For each store and size of transaction, a second each.")
    int rounds = 7;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var table = new Table(
                "The time for a send and a receive, as a multiple of an empty store's: the median of %d rounds"
                        .formatted(rounds),
                "The store holds",
                "One in a transaction",
                "100 in a transaction",
                "Live heap, MiB",
                "Peak besides the heap, MiB",
                "Idle, % of a core");
        for (Load load : loads) {
            int size = (int) (load.size * scale);
            try (var scratch = Scratch.create()) {
                var figures = new Fork(List.of(), "256m", Provider.WAYBILL::needs)
                        .run(Comparison.class, load, size, scratch.folder(), rounds);
                table.row(Stream.concat(Stream.of(load.title(size)), figures.values().stream())
                        .toArray());
            }
        }
        return 0;
    }
}
