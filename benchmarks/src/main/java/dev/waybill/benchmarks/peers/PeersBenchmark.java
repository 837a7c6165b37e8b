package dev.waybill.benchmarks.peers;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import dev.waybill.benchmarks.Scratch;
import dev.waybill.benchmarks.SlowDisk;
import dev.waybill.benchmarks.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "peers",
        sortOptions = false,
        description =
                "Waybill's file store beside tuned embedded Artemis and ActiveMQ Classic. Each trial is a new JVM.")
public final class PeersBenchmark implements Callable<Integer> {
    @Option(names = "--providers", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Provider> providers = List.of(Provider.values());

    @Option(names = "--workloads", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Workload> workloads = List.of(Workload.values());

    @Option(names = "--rounds", description = "The providers take turns in each.")
    int rounds = 3;

    @Option(names = "--warmup", description = "Seconds before each measurement.")
    int warmUp = 10;

    @Option(names = "--seconds", description = "Of each measurement.")
    int seconds = 3;

    @Option(names = "--sync-delay", description = "Microseconds added to each sync, as on a slower disk. It needs cc.")
    int syncDelayMicros;

    @Option(names = "--folder", description = "On the disk to measure.")
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--chart", description = "An SVG file to draw the ratios in.")
    @Nullable
    Path chart;

    private final Map<String, Row> rows = new LinkedHashMap<>();
    private final Samples diskRates = new Samples();
    private final Samples loneSyncMicros = new Samples();
    private List<String> wrapper = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        wrapper = SlowDisk.wrapper(syncDelayMicros);
        List<Provider> order = new ArrayList<>(providers);
        for (int round = 1; round <= rounds; round++) {
            for (Workload workload : workloads) {
                measureDisk();
                for (Provider provider : order) {
                    System.err.printf(
                            "Round %d, %s, %s: %s%n", round, workload, provider.title, trial(provider, workload));
                }
            }
            Collections.rotate(order, 1);
        }
        print();
        if (chart != null) {
            Files.writeString(chart, Chart.of(rows.values()));
        }
        return 0;
    }

    private void measureDisk() throws IOException, InterruptedException {
        try (var scratch = Scratch.in(parent)) {
            Map<String, Double> figures = new Fork(wrapper, "64m", jar -> false).run(Disk.class, scratch.folder());
            diskRates.add(Objects.requireNonNull(figures.get(Disk.RATE)));
            loneSyncMicros.add(Objects.requireNonNull(figures.get(Disk.LONE_MICROS)));
        }
    }

    private Map<String, Double> trial(Provider provider, Workload workload) throws IOException, InterruptedException {
        boolean backlog = workload == Workload.BACKLOG;
        var fork = new Fork(wrapper, backlog ? "256m" : "1g", provider::needs);
        Map<String, Double> figures = new LinkedHashMap<>();
        try (var scratch = Scratch.in(parent)) {
            for (Trial.Step step : backlog ? List.of(Trial.Step.FILL, Trial.Step.DRAIN) : List.of(Trial.Step.FLOW)) {
                figures.putAll(fork.run(
                        Trial.class,
                        provider,
                        workload.name(),
                        scratch.folder().resolve("data"),
                        step,
                        warmUp,
                        seconds));
            }
        }
        figures.forEach((figure, value) -> rows.computeIfAbsent(workload + figure, absent -> new Row(workload, figure))
                .of(provider)
                .add(value));
        return figures;
    }

    private void print() {
        List<String> columns = new ArrayList<>(List.of("Workload"));
        providers.forEach(provider -> columns.add(provider.title));
        columns.add("Against the better peer");
        var table = new Table(
                "The median of %d rounds (least-most). The disk did %s syncs a second, and a lone one in %s us."
                        .formatted(rounds, diskRates.spread("%,.0f"), loneSyncMicros.spread("%,.0f")),
                columns.toArray(String[]::new));
        for (Row row : rows.values()) {
            List<Object> cells = new ArrayList<>(List.of("`" + row.workload + "` " + row.figure));
            providers.forEach(provider -> cells.add(row.of(provider).spread("%,.0f")));
            cells.add(row.ratio());
            table.row(cells.toArray());
        }
    }
}
