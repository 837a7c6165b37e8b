package dev.waybill.benchmarks.growth;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A loaded store and an empty one take turns, in a forked JVM. Arguments: load, size, folder, rounds. */
public final class Comparison {
    private static final List<Integer> BATCHES = List.of(1, 100);

    private static final Duration TURN = Duration.ofSeconds(1);
    private static final Duration IDLE = Duration.ofSeconds(5);
    private static final int WARM_UP_ROUNDS = 2;

    private Comparison() {}

    public static void main(String[] arguments) {
        Load load = Load.valueOf(arguments[0]);
        String url = "waybill:file:" + arguments[2];
        Fork.orHalt(() -> {
            try (var grown = new WaybillConnectionFactory(url + "/loaded/store")) {
                Traffic loaded = load.build(plain(grown), Integer.parseInt(arguments[1]));
                try (var fresh = new WaybillConnectionFactory(url + "/empty/store")) {
                    compare(loaded, load.build(plain(fresh), 0), Integer.parseInt(arguments[3]));
                }
                reportMemory();
                reportIdleCpu();
            }
        });
    }

    private static Traffic.Plain plain(WaybillConnectionFactory waybill) {
        return new Traffic.Plain(waybill.createContext(JMSContext.SESSION_TRANSACTED));
    }

    private static void compare(Traffic loaded, Traffic empty, int rounds) throws JMSException {
        for (int batch : BATCHES) {
            var ratios = new Samples();
            for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
                double ratio = nanosForEach(loaded, batch) / nanosForEach(empty, batch);
                if (round >= 0) {
                    ratios.add(ratio);
                }
            }
            Fork.report(Integer.toString(batch), ratios.median());
        }
    }

    private static double nanosForEach(Traffic traffic, int batch) throws JMSException {
        long start = System.nanoTime();
        long deliveries = 0;
        while (System.nanoTime() - start < TURN.toNanos()) {
            deliveries += traffic.exchange(batch);
        }
        return (double) (System.nanoTime() - start) / deliveries;
    }

    /** The whole heap is resident from the start, so the rest of the peak is the JVM's own and RocksDB's. */
    private static void reportMemory() throws IOException {
        Runtime runtime = Runtime.getRuntime();
        runtime.gc();
        Fork.report("heap", (double) ((runtime.totalMemory() - runtime.freeMemory()) >> 20));
        long peakKib = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
        Fork.report("besides the heap", (double) ((peakKib >> 10) - (runtime.totalMemory() >> 20)));
    }

    /** The first wait lets compactions and the compiler finish. */
    private static void reportIdleCpu() throws InterruptedException {
        Thread.sleep(IDLE.toMillis());
        Duration before = cpu();
        Thread.sleep(IDLE.toMillis());
        Fork.report("idle", 100.0 * cpu().minus(before).toNanos() / IDLE.toNanos());
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
