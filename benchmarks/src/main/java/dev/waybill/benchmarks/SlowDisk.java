package dev.waybill.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Slows a process's syncs, and none of its other calls. It needs Linux and a C compiler. */
public final class SlowDisk {
    private SlowDisk() {}

    /** Gives the words to put before a command. */
    public static List<String> wrapper(int delayMicros) throws IOException, InterruptedException {
        if (delayMicros == 0) {
            return List.of();
        }
        Path library = Files.createTempFile("slow-sync", ".so");
        library.toFile().deleteOnExit();
        Process compiler = new ProcessBuilder(
                        "cc", "-shared", "-fPIC", "-DDELAY_MICROS=" + delayMicros, "-o", library.toString(), "-xc", "-")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (InputStream source = Objects.requireNonNull(SlowDisk.class.getResourceAsStream("slow-sync.c"));
                OutputStream input = compiler.getOutputStream()) {
            source.transferTo(input);
        }
        if (compiler.waitFor() != 0) {
            throw new IOException("slow-sync.c did not compile");
        }
        return List.of("env", "LD_PRELOAD=" + library);
    }
}
