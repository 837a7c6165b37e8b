package dev.waybill.tests.soak;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a server holds at one moment, after a full collection. */
record Vitals(long heapBytes, long residentBytes, long threads, long openFiles, long storeBytes, long otherBytes) {
    static Vitals of(Server server) throws IOException {
        String pid = Long.toString(server.process().pid());
        String histogram =
                Command.run(Path.of(System.getProperty("java.home"), "bin/jcmd").toString(), pid, "GC.class_histogram");
        Path process = Path.of("/proc", pid);
        long store = bytesIn(server.data().resolve("store"));
        return new Vitals(
                Long.parseLong(histogram.strip().replaceFirst("(?s).*\\s", "")),
                1024
                        * Long.parseLong(Files.readString(process.resolve("status"))
                                .replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")),
                process.resolve("task").toFile().list().length,
                process.resolve("fd").toFile().list().length,
                store,
                bytesIn(server.data()) - store);
    }

    @Override
    public String toString() {
        return "heap %d MiB, resident %d MiB, %d threads, %d open files, store %d MiB, the rest of the data folder %d MiB"
                .formatted(
                        heapBytes >> 20, residentBytes >> 20, threads, openFiles, storeBytes >> 20, otherBytes >> 20);
    }

    /** Files come and go meanwhile. */
    private static long bytesIn(Path path) {
        File[] files = path.toFile().listFiles();
        return files == null
                ? path.toFile().length()
                : Stream.of(files).mapToLong(file -> bytesIn(file.toPath())).sum();
    }
}
