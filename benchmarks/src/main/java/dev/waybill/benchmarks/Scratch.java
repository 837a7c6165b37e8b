package dev.waybill.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder for one measurement's store. Closing removes it. */
public record Scratch(Path folder) implements AutoCloseable {
    public static Scratch create() throws IOException {
        return in(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public static Scratch in(Path parent) throws IOException {
        return new Scratch(Files.createTempDirectory(parent, "waybill-benchmark"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
