package dev.waybill.trials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.engine.Mounts;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.XAJMSContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A killed process leaves its writes in the page cache, so only a copy of the disk shows a missing sync. Each round goes on from the
 * disk that the last cut left.
 */
@Tag("root")
class PowerCutTest {
    private static final int CUTS = Integer.getInteger("power.cuts", 20);
    private static final int IMAGE_MEGABYTES = 400;
    private static final String CONFIRMED_ARE_MISSING = "confirmed messages are missing";

    @TempDir
    Path folder;

    @AutoClose
    private final Mounts mounts = new Mounts();

    private Path image;
    private Path disk;

    @BeforeEach
    void makeADisk() throws IOException {
        image = Mounts.newImage(folder.resolve("image"), IMAGE_MEGABYTES);
        disk = mounts.ext4(image, folder.resolve("disk"));
    }

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void allThatWasConfirmedIsThereAfterEachCut() throws Exception {
        var chance = new Random(1);
        long confirmations = 0;
        for (int round = 0; round < CUTS; round++) {
            // The first comes just after the store and its keys were made.
            int after = round == 0 ? 1 : 1 + chance.nextInt(round % 2 == 0 ? 200 : 12_000);
            Map<String, Integer> confirmed = runAndCut("r" + round + ".", after, Map.of());
            assertKept("r" + round + ".", confirmed);
            confirmations +=
                    confirmed.values().stream().mapToInt(count -> count).sum();
        }
        System.out.printf("%d power cuts, after %d confirmations%n", CUTS, confirmations);
    }

    /** The library makes every sync do nothing, as if Waybill had none. The store is made first, so that only its commits lack them. */
    @Test
    void itCatchesARemovedSync() throws Exception {
        assertKept("sound.", runAndCut("sound.", 300, Map.of()));

        Map<String, Integer> confirmed = runAndCut("careless.", 300, Map.of("LD_PRELOAD", "libeatmydata.so"));

        Throwable caught = catchThrowable(() -> assertKept("careless.", confirmed));
        // The store notices by itself only if the mark of its last sync happened to reach the disk.
        if (caught instanceof JMSRuntimeException reported) {
            assertThat(reported.getErrorCode()).as(reported::getMessage).isEqualTo("STORE_DAMAGED");
            assertThat(reported).hasMessageContaining("were synced");
        } else {
            assertThat(caught).isInstanceOf(AssertionError.class).hasMessageContaining(CONFIRMED_ARE_MISSING);
        }
    }

    /** The disk's own storage has run out, as a thin volume's can, so the file system takes writes that it cannot keep. */
    @Test
    void aFailedSyncIsNoSuccessAndStopsAllWrites() throws Exception {
        Path pool = mounts.tmpfs(folder.resolve("pool"), 100);
        Path thin = Mounts.newImage(pool.resolve("image"), IMAGE_MEGABYTES);
        Path data = mounts.ext4(thin, folder.resolve("thin"));
        List<String> confirmed = new ArrayList<>();
        var factory = Embedded.open(data);
        JMSContext jms = factory.createContext();
        Runnable sendOne = () -> {
            Embedded.send(jms, "orders", confirmed.size() + " ".repeat(20_000));
            confirmed.add("" + confirmed.size());
        };
        IntStream.range(0, 20).forEach(i -> sendOne.run());
        Path filler = Mounts.fill(pool);

        Throwable failure = catchThrowable(() -> IntStream.range(0, 2000).forEach(i -> sendOne.run()));
        Files.delete(filler);

        assertThat(failure)
                .isInstanceOf(JMSRuntimeException.class)
                .hasMessageContaining("stopped after a failed write");
        assertThatThrownBy(sendOne::run).hasFieldOrPropertyWithValue("errorCode", "STORE_UNAVAILABLE");
        Mounts.copyBetweenWrites(data, thin, folder.resolve("after"));
        var unused = catchThrowable(factory::close);
        try (var again = Embedded.open(mounts.ext4(folder.resolve("after"), folder.resolve("again")))) {
            assertThat(Embedded.texts(again, "orders")).startsWith(confirmed.toArray(String[]::new));
        }
    }

    /** Returns how often each thing was confirmed. */
    private Map<String, Integer> runAndCut(String round, int afterLines, Map<String, String> environment)
            throws Exception {
        Map<String, Integer> confirmed = new HashMap<>();
        ProcessBuilder builder = Clerks.launcher(disk.resolve("data"), round);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            int lines = 0;
            for (String line; (line = output.readLine()) != null; ) {
                confirmed.merge(line, 1, Integer::sum);
                if (++lines == afterLines) {
                    // Process.destroyForcibly would also close the pipe, with confirmations still in it.
                    process.toHandle().destroyForcibly();
                }
            }
            assertThat(lines).isGreaterThanOrEqualTo(afterLines);
        } finally {
            process.destroyForcibly().waitFor();
        }
        mounts.cutPower(disk, image);
        return confirmed;
    }

    /** One more than was confirmed may be there, whose answer the cut prevented. */
    private void assertKept(String round, Map<String, Integer> confirmed) throws Exception {
        Path data = disk.resolve("data");
        try (var factory = Embedded.open(data)) {
            Function<String, List<String>> texts = queue -> Embedded.texts(factory, round + queue);
            assertNumbered(texts.apply("plain"), confirmed.getOrDefault("plain", 0));
            assertNumbered(texts.apply("secret"), confirmed.getOrDefault("secret", 0));
            List<String> moved = texts.apply("left");
            assertNumbered(moved, confirmed.getOrDefault("moved", 0));
            assertThat(texts.apply("right")).isEqualTo(moved);
            assertNumbered(
                    Stream.concat(moved.stream(), texts.apply("work").stream()).toList(),
                    confirmed.getOrDefault("work", 0));

            assertNumbered(texts.apply("xa"), confirmed.getOrDefault("committed", 0));
            try (XAJMSContext jms = factory.createXAContext()) {
                for (Xid inDoubt : jms.getXAResource().recover(XAResource.TMSTARTRSCAN)) {
                    jms.getXAResource().commit(inDoubt, false);
                }
            }
            assertNumbered(texts.apply("xa"), confirmed.getOrDefault("prepared", 0));
            assertThat(factory.waybill().audit().verify(List.of()).problems()).isEmpty();
            factory.waybill().purge(round + "plain");
        }
        assertThat(Embedded.inspect(data, folder).faults()).isEmpty();
    }

    private static void assertNumbered(List<String> found, int confirmed) {
        assertThat(found.size()).as(CONFIRMED_ARE_MISSING).isGreaterThanOrEqualTo(confirmed);
        assertThat(found.size()).isLessThanOrEqualTo(confirmed + 1);
        assertThat(found)
                .isEqualTo(IntStream.range(0, found.size())
                        .mapToObj(Integer::toString)
                        .toList());
    }
}
