package dev.waybill.benchmarks.growth;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Idle;
import dev.waybill.benchmarks.Samples;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Times an empty store, a loaded one, and an empty one again, in a forked JVM. They do not take turns, because the
 * loaded one's compactions would slow the other too. Arguments: load, size, folder, rounds.
 */
public final class Comparison {
    private static final List<Integer> BATCHES = List.of(1, 100);

    private static final Duration TURN = Duration.ofSeconds(1);
    private static final Duration IDLE = Duration.ofSeconds(5);
    private static final int WARM_UP_ROUNDS = 3;

    private final Load load;
    private final String url;
    private final int rounds;
    private final Map<Integer, Samples> emptyNanos = new HashMap<>();
    private final Map<Integer, Samples> loadedNanos = new HashMap<>();

    private Comparison(Load load, String url, int rounds) {
        this.load = load;
        this.url = url;
        this.rounds = rounds;
    }

    public static void main(String[] arguments) {
        var comparison = new Comparison(
                Load.valueOf(arguments[0]), "waybill:file:" + arguments[2], Integer.parseInt(arguments[3]));
        Fork.orHalt(() -> comparison.run(Integer.parseInt(arguments[1])));
    }

    private void run(int size) throws IOException, InterruptedException, JMSException {
        timeEmpty("/before");
        Map<String, Double> resources = new LinkedHashMap<>();
        try (var loaded = new WaybillConnectionFactory(url + "/loaded")) {
            time(loaded, size, loadedNanos);
            resources.put("heap", liveHeapMib());
            resources.put("besides the heap", peakBesidesHeapMib());
            resources.put("idle", Idle.percent(IDLE, Comparison::cpu));
        }
        timeEmpty("/after");
        for (int batch : BATCHES) {
            Fork.report(
                    "by " + batch,
                    of(loadedNanos, batch).median() / of(emptyNanos, batch).median());
        }
        resources.forEach(Fork::report);
    }

    private void timeEmpty(String folder) throws JMSException {
        try (var empty = new WaybillConnectionFactory(url + folder)) {
            time(empty, 0, emptyNanos);
        }
    }

    private void time(WaybillConnectionFactory waybill, int size, Map<Integer, Samples> nanos) throws JMSException {
        Traffic traffic = load.build(new Traffic.Plain(waybill.createContext(JMSContext.SESSION_TRANSACTED)), size);
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            for (int batch : BATCHES) {
                double each = nanosForEach(traffic, batch);
                if (round >= 0) {
                    of(nanos, batch).add(each);
                }
            }
        }
    }

    private static Samples of(Map<Integer, Samples> nanos, int batch) {
        return nanos.computeIfAbsent(batch, absent -> new Samples());
    }

    private static double nanosForEach(Traffic traffic, int batch) throws JMSException {
        long start = System.nanoTime();
        long deliveries = 0;
        while (System.nanoTime() - start < TURN.toNanos()) {
            deliveries += traffic.exchange(batch);
        }
        return (double) (System.nanoTime() - start) / deliveries;
    }

    private static double liveHeapMib() {
        Runtime runtime = Runtime.getRuntime();
        runtime.gc();
        return (double) ((runtime.totalMemory() - runtime.freeMemory()) >> 20);
    }

    /** The whole heap is resident from the start, so the rest of the peak is the JVM's own and RocksDB's. */
    private static double peakBesidesHeapMib() throws IOException {
        long peakKib = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
        return (double) ((peakKib >> 10) - (Runtime.getRuntime().totalMemory() >> 20));
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
