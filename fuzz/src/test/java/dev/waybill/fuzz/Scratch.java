package dev.waybill.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files for the parsers that read them. They go under the JVM's temporary folder, which is in {@code target}. */
public final class Scratch {
    private Scratch() {}

    public static Path folder() {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(Path.of(System.getProperty("java.io.tmpdir"))), "fuzz");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
