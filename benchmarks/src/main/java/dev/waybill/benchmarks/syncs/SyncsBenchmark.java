package dev.waybill.benchmarks.syncs;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Scratch;
import dev.waybill.benchmarks.SlowDisk;
import dev.waybill.benchmarks.Table;
import dev.waybill.benchmarks.peers.Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "syncs",
        description =
                "Counts the file store's syncs with strace, and fails if a lone session takes fewer than promised,"
                        + " or if many do not share them.")
public final class SyncsBenchmark implements Callable<Integer> {
    private static final int MANY_SESSIONS = 16;
    private static final int LEAST_SHARING = 4;
    private static final List<String> STRACE =
            List.of("strace", "-f", "--seccomp-bpf", "-c", "--summary-columns=calls", "--trace=fsync,fdatasync,msync");

    @Option(names = "--steps", description = "For each session.")
    int steps = 1000;

    @Option(names = "--sync-delay", description = "Microseconds added to each sync, as on a slower disk. It needs cc.")
    int syncDelayMicros = 1000;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var table = new Table(
                "Syncs for each %,d steps, less those of a run with none".formatted(steps),
                "Step",
                "One session",
                MANY_SESSIONS + " sessions");
        long besides = count(Work.Kind.SEND, 1, 0);
        boolean kept = true;
        for (Work.Kind kind : Work.Kind.values()) {
            long alone = count(kind, 1, steps) - besides;
            long together = (count(kind, MANY_SESSIONS, steps) - besides) / MANY_SESSIONS;
            table.row(kind.title, alone, together);
            long promised = (long) kind.promisedSyncs * steps;
            kept &= alone >= promised && together * LEAST_SHARING <= Math.max(promised, steps);
        }
        if (!kept) {
            System.err.println("A lone session took fewer syncs than its steps promise, or many did not share theirs.");
        }
        return kept ? 0 : 1;
    }

    private long count(Work.Kind kind, int sessions, int stepsOfEach) throws IOException, InterruptedException {
        try (var scratch = Scratch.create()) {
            Path summary = scratch.folder().resolve("syncs");
            List<String> wrapper = new ArrayList<>(STRACE);
            wrapper.add("--output=" + summary);
            wrapper.addAll(SlowDisk.wrapper(syncDelayMicros));
            new Fork(wrapper, "256m", Provider.WAYBILL::needs)
                    .run(Work.class, kind, scratch.folder().resolve("data"), sessions, sessions * steps, stepsOfEach);
            return Files.readAllLines(summary).stream()
                    .filter(line -> line.endsWith(" total"))
                    .mapToLong(line -> Long.parseLong(line.replace("total", "").strip()))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
