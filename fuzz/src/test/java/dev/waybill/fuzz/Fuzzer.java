package dev.waybill.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** What Jazzer calls. */
public final class Fuzzer {
    /** Or the slow inputs would take all the time. */
    private static final int STRETCH_ONE_IN = 128;

    private static Target<?> target;

    private Fuzzer() {}

    /** Takes a target's name and its corpus. The seeds are written only now, since some are signed with this JVM's keys. */
    public static void fuzzerInitialize(String[] args) throws Exception {
        target = Targets.ALL.get(args[0]).call();
        int number = 0;
        for (byte[] input :
                Stream.concat(target.seeds().stream(), target.faults().stream()).toList()) {
            Files.write(Path.of(args[1], "seed-" + number++), input);
        }
        // So that loading classes does not count against the cap on time.
        for (byte[] seed : target.seeds()) {
            target.accepts(seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        target.accepts(Arrays.hashCode(input) % STRETCH_ONE_IN == 0 ? input : Stretch.unmarked(input));
    }
}
