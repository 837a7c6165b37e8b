package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Store;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadMemoryTest {
    private static final int QUEUES = 3;

    @TempDir
    Path folder;

    /** Entries pass between memory and disk, and are read ahead among other queues' payloads. */
    @ParameterizedTest
    @ValueSource(longs = {0, 20_000, 400_000, 64 << 20})
    void eachQueueGivesItsOwnPayloadsInOrderWhateverTheMemory(long limitBytes) {
        var random = new Random(limitBytes);
        List<Deque<byte[]>> model =
                Stream.<Deque<byte[]>>generate(ArrayDeque::new).limit(QUEUES).toList();
        for (int start = 0; start < 3; start++) {
            try (Store store = FileStore.open(folder, 0, limitBytes, path -> 0)) {
                for (int step = 0; step < 60; step++) {
                    int queue = random.nextInt(QUEUES);
                    if (random.nextBoolean()) {
                        send(store, model, queue, random);
                    } else {
                        receive(store, model.get(queue), queue, random.nextInt(250), random);
                    }
                }
                for (int queue = 0; start == 2 && queue < QUEUES; queue++) {
                    receive(store, model.get(queue), queue, Integer.MAX_VALUE, random);
                    assertThat(store.depth(queue + 1)).isZero();
                }
            }
        }
    }

    @Test
    void thousandsOfQueuesWithBacklogsFitASmallHeap() throws Exception {
        Process process = Fixtures.startJava(ManyBacklogs.class, "48m", folder);

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("3000");
        assertThat(process.waitFor()).isZero();
    }

    private static void send(Store store, List<Deque<byte[]>> model, int queue, Random random) {
        var batch = new Batch();
        for (int left = random.nextInt(300); left > 0; left--) {
            byte[] payload = new byte[random.nextInt(100) == 0 ? 40_000 : random.nextInt(300)];
            random.nextBytes(payload);
            List<Long> queues =
                    switch (random.nextInt(10)) {
                        case 0 -> List.of(1L, 2L, 3L);
                        case 1 -> List.of(1L + random.nextInt(QUEUES));
                        default -> List.of(1L + queue);
                    };
            batch.put(payload, PLAIN, queues);
            queues.forEach(each -> model.get(each.intValue() - 1).add(payload));
        }
        store.commit(batch.toBeAwaited()).await();
    }

    private static void receive(Store store, Deque<byte[]> expected, int queue, int most, Random random) {
        for (int taken = 0; taken < most && !expected.isEmpty(); ) {
            Claim claim = store.claimNext(queue + 1);
            assertThat(ByteBuffer.wrap(claim.payload())).isEqualTo(ByteBuffer.wrap(expected.getFirst()));
            if (random.nextInt(10) == 0) {
                store.release(claim, 0, false);
            } else {
                store.commit(new Batch().remove(claim));
                expected.removeFirst();
                taken++;
            }
        }
    }

    /** With every entry in memory, it would need twice its heap. */
    static final class ManyBacklogs {
        public static void main(String[] arguments) {
            List<Long> queues = LongStream.rangeClosed(1, 3000).boxed().toList();
            try (Store store = FileStore.open(Path.of(arguments[0]))) {
                for (int i = 0; i < 130; i++) {
                    store.commit(new Batch().put(new byte[100], PLAIN, queues)).await();
                }
                System.out.print(queues.stream()
                        .filter(queue -> store.claimNext(queue).payload().length == 100)
                        .count());
            }
        }
    }
}
