package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import java.io.BufferedReader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process, killed at random moments while it commits, recycles logs and compacts. */
class KillTest {
    private static final int SENDERS = 3;
    private static final int PAYLOAD_BYTES = 24_000;
    private static final long TWINS = 2;

    @TempDir
    Path folder;

    @Test
    void everyCommitThatReturnedIsThereOnceInOrderAndNoneIsHalfThere() throws Exception {
        var random = new Random(1);
        for (int round = 0; round < 4; round++) {
            int[] confirmed = runAndKill(200 + random.nextInt(4500));

            try (Store store = FileStore.open(folder)) {
                assertThat(store.depth(TWINS)).isEqualTo(store.depth(Q));
                int[] next = new int[SENDERS];
                var twins = new Batch();
                Fixtures.drain(store, claim -> {
                    ByteBuffer payload = ByteBuffer.wrap(claim.payload());
                    assertThat(payload.getInt(4)).isEqualTo(next[payload.getInt(0)]++);
                    twins.remove(store.claimNext(TWINS));
                });
                store.commit(twins).await();
                for (int sender = 0; sender < SENDERS; sender++) {
                    assertThat(next[sender]).isBetween(confirmed[sender], confirmed[sender] + 1);
                }
            }
        }
        assertThat(folder.resolve("native")).doesNotExist();
    }

    /** Returns how many commits each sender had seen return. */
    private int[] runAndKill(int afterCommits) throws Exception {
        int[] confirmed = new int[SENDERS];
        Process process = Fixtures.startJava(Senders.class, "128m", folder);
        try (BufferedReader output = process.inputReader(UTF_8)) {
            int lines = 0;
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                assertThat(line).matches("\\d");
                confirmed[Integer.parseInt(line)]++;
                if (++lines == afterCommits) {
                    // Process.destroyForcibly would also close the pipe, with confirmations still in it.
                    process.toHandle().destroyForcibly();
                }
            }
            assertThat(lines).isGreaterThanOrEqualTo(afterCommits);
        } finally {
            process.destroyForcibly().waitFor();
        }
        return confirmed;
    }

    static final class Senders {
        public static void main(String[] arguments) {
            Store store = FileStore.open(Path.of(arguments[0]));
            IntStream.range(0, SENDERS).forEach(sender -> new Thread(() -> send(store, sender)).start());
        }

        private static void send(Store store, int sender) {
            for (int number = 0; number < 100_000; number++) {
                byte[] payload = ByteBuffer.allocate(PAYLOAD_BYTES)
                        .putInt(sender)
                        .putInt(number)
                        .array();
                store.commit(new Batch().put(payload, PLAIN, List.of(Q)).put(new byte[1], PLAIN, List.of(TWINS)))
                        .await();
                System.out.print(sender + "\n");
            }
        }
    }
}
