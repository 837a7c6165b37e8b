package dev.waybill.store.file;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the file store's own tests share. */
final class Fixtures {
    static final long Q = 1;
    static final Envelope PLAIN = new Envelope(4, 0, 0, false, null, null);
    static final Envelope EXPRESS = new Envelope(4, 0, 0, true, null, null);

    private Fixtures() {}

    static void put(Store store, byte[] payload, Envelope envelope) {
        store.commit(new Batch().put(payload, envelope, List.of(Q))).await();
    }

    /** Removes all that is ready, a thousand to a commit, and returns how many. */
    static long drain(Store store, Consumer<Claim> each) {
        long count = 0;
        while (true) {
            var batch = new Batch();
            Stream.generate(() -> store.claimNext(Q))
                    .limit(1000)
                    .takeWhile(Objects::nonNull)
                    .forEach(each.andThen(batch::remove));
            if (batch.isEmpty()) {
                return count;
            }
            store.commit(batch).await();
            count += batch.removes().size();
        }
    }

    static Process startJava(Class<?> main, String heap, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    static List<Path> files(Path folder, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** Copies the files of a store that is open and idle. */
    static void copyAsACrashWouldLeave(Path store, Path copy) throws IOException {
        Files.createDirectory(copy.resolve("db"));
        for (Path file : files(store, "")) {
            if (!file.toString().endsWith(".lock")) {
                Files.copy(file, copy.resolve(store.relativize(file)));
            }
        }
    }
}
