package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.store.file.Fixtures.EXPRESS;
import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static dev.waybill.store.file.Fixtures.drain;
import static dev.waybill.store.file.Fixtures.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the store takes of the disk and the heap. */
class SpaceTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void aDrainedBacklogGivesItsSpaceBackThoughOldMessagesStay() throws IOException {
        try (Store store = FileStore.open(folder)) {
            store.commit(new Batch().put(new byte[100], PLAIN, List.of(9L))).await();
            store.prepare(new PreparedBranch("old", "node"), new Batch().put(new byte[100], PLAIN, List.of(9L)));
            for (int i = 0; i < 3000; i++) {
                put(store, new byte[100_000], PLAIN);
            }
            assertThat(bytesOnDisk("")).isGreaterThan(280 * MIB);

            drain(store, claim -> {});

            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
                store.maintain(0);
                assertThat(bytesOnDisk(".sst")).isLessThan(17 * MIB);
                assertThat(bytesOnDisk("")).isLessThan(100 * MIB);
            });
            assertThat(store.commitPrepared("old")).isTrue();
            assertThat(store.depth(9)).isEqualTo(2);
        }
    }

    @Test
    void aPayloadIsStoredOnceForManyQueuesAndNotAgainForARetry() throws IOException {
        try (Store store = FileStore.open(folder)) {
            List<Long> queues = LongStream.rangeClosed(1, 20).boxed().toList();
            store.commit(new Batch().put(new byte[(int) MIB], PLAIN, queues)).await();
            for (int i = 0; i < 100; i++) {
                Claim claim = store.claimNext(Q);
                store.countDelivery(claim);
                store.release(claim, 0, false);
            }

            assertThat(bytesOnDisk("")).isBetween(MIB, 2 * MIB);
        }
    }

    @Test
    void hoursOfRetriesLeaveNoMoreThanOneDoes() throws IOException {
        try (Store store = FileStore.open(folder)) {
            put(store, new byte[1000], PLAIN);
            store.release(store.claimNext(Q), 1000, false);
        }
        int keys = storedValues().size();

        try (Store store = FileStore.open(folder)) {
            for (long second = 1; second <= 3 * 3600; second++) {
                store.maintain(second * 1000);
                Claim claim = store.claimNext(Q);
                store.countDelivery(claim);
                store.release(claim, (second + 1) * 1000, false);
            }
        }

        assertThat(storedValues()).hasSize(keys);
        assertThat(bytesOnDisk(".sst")).isLessThan(MIB / 2);
    }

    @Test
    void whenEveryEntryIsGoneNoKeyIsLeftBehind() throws IOException {
        var everything = new Envelope(4, 5, 900, false, new OpaqueKey(1, 2), new OpaqueKey(3, 4));
        try (Store store = FileStore.open(folder)) {
            Supplier<Batch> batch = () -> new Batch().put(new byte[70_000], everything, List.of(Q, 2L));
            store.commit(batch.get()).await();
            store.prepare(new PreparedBranch("kept", "node"), batch.get());
            store.prepare(new PreparedBranch("dropped", "node"), batch.get());
            store.commitPrepared("kept");
            store.rollbackPrepared("dropped");
            var removal = new Batch();
            store.claimExpired(900, 10).forEach(removal::remove);
            store.commit(removal).await();
        }

        assertThat(storedValues().keySet()).containsExactly(Keys.TOTALS.of());
    }

    @Test
    void aLargePayloadIsKeptInSmallPiecesSoThatItSlowsNoOtherLookUp() throws IOException {
        try (Store store = FileStore.open(folder)) {
            put(store, new byte[(int) (4 * MIB)], PLAIN);
        }

        assertThat(storedValues().values()).isNotEmpty().allMatch(value -> value.length <= 32 << 10);
    }

    @Test
    void aLargePayloadThatIsRefusedLeavesNoKeyBehind() throws IOException {
        try (Store store = FileStore.open(folder)) {
            var batch = new Batch().put(new byte[(int) MIB], PLAIN, List.of(Q));
            batch.limit(Q, new Batch.Quota(MIB - 1, "Q"));

            assertFails(ErrorCode.FULL, "quota", () -> store.commit(batch));
        }

        assertThat(storedValues().values()).allMatch(value -> value.length < 100);
    }

    @Test
    void aLargePayloadWhoseWriteIsTornLeavesNoKeyBehind(@TempDir Path running) throws IOException {
        byte[] mark;
        try (Store store = FileStore.open(running)) {
            put(store, new byte[1], PLAIN);
            mark = Files.readAllBytes(running.resolve("SYNCED"));
            put(store, new byte[(int) MIB], PLAIN);
            Fixtures.copyAsACrashWouldLeave(running, folder);
        }
        Files.write(folder.resolve("SYNCED"), mark);
        Path log = Fixtures.files(folder, ".log").get(0);
        Files.write(log, Arrays.copyOf(Files.readAllBytes(log), (int) MIB / 2));

        try (Store store = FileStore.open(folder)) {
            assertThat(drain(store, claim -> {})).isOne();
        }

        assertThat(storedValues().keySet()).containsExactly(Keys.TOTALS.of());
    }

    @Test
    void aBacklogManyTimesTheHeapIsFilledReopenedAndDrained() throws Exception {
        Process process = Fixtures.startJava(Backlog.class, "16m", folder);
        try {
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .isEqualToIgnoringNewLines("drained " + Backlog.MESSAGES);
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void expressMessagesNeverTouchTheDiskAndTheirMemoryIsBounded() throws IOException {
        try (Store store = FileStore.open(folder, MIB, HeadMemory.defaultLimitBytes(), path -> 0)) {
            put(store, new byte[600_000], EXPRESS);

            assertFails(ErrorCode.FULL, "may take 1048576 bytes", () -> put(store, new byte[600_000], EXPRESS));
            assertThat(drain(store, claim -> store.countDelivery(claim))).isEqualTo(1);
            put(store, new byte[600_000], EXPRESS);
            assertThat(bytesOnDisk(".log")).isZero();
        }
        try (Store store = FileStore.open(folder)) {
            assertThat(store.depth(Q)).isZero();
        }
    }

    @Test
    void withOnlyTheReserveLeftSendsFailWhileReceivesAndMovesGoOn() {
        try (Store store = FileStore.open(folder)) {
            put(store, new byte[1], PLAIN);
            put(store, new byte[2], PLAIN);
        }
        try (Store store = FileStore.open(
                folder,
                MIB,
                HeadMemory.defaultLimitBytes(),
                path -> path.toFile().getTotalSpace())) {
            assertFails(ErrorCode.FULL, "bytes are free", () -> put(store, new byte[1], PLAIN));

            store.commit(new Batch().move(store.claimNext(Q), new byte[1], PLAIN, 2))
                    .await();
            assertThat(drain(store, claim -> {})).isEqualTo(1);
        }
    }

    @Test
    void aConsumerThatAlsoSendsGoesOnWhenPlainSendsAreRefused() {
        try (Store store = FileStore.open(folder)) {
            put(store, new byte[1], PLAIN);
        }
        // The disk is short by a third of the working room, whatever else is using it.
        try (Store store = FileStore.open(
                folder,
                MIB,
                HeadMemory.defaultLimitBytes(),
                path -> path.toFile().getUsableSpace() * 3 / 2)) {
            put(store, new byte[1_000_000], EXPRESS);

            for (Envelope envelope : List.of(PLAIN, EXPRESS)) {
                Supplier<Batch> send = () -> new Batch().put(new byte[1_100_000], envelope, List.of(2L));
                assertFails(ErrorCode.FULL, "bytes", () -> store.commit(send.get()));
                store.commit(send.get().remove(store.claimNext(Q))).await();
            }
            assertThat(store.depth(2)).isEqualTo(2);
        }
    }

    @Test
    void theReserveLeavesRoomToRewriteTheTables() throws IOException {
        try (Store store = FileStore.open(folder)) {
            put(store, new byte[(int) MIB], PLAIN);
        }
        long wholeDisk = folder.toFile().getTotalSpace();

        try (Store store = FileStore.open(folder, MIB, HeadMemory.defaultLimitBytes(), path -> wholeDisk)) {
            String kept = (wholeDisk + bytesOnDisk(".sst")) + " are kept";
            assertFails(ErrorCode.FULL, kept, () -> put(store, new byte[1], PLAIN));
        }
    }

    @Test
    void aLargeDiskThatIs95PercentUsedIsNotFull() throws IOException {
        long diskBytes = 100_000 * MIB;
        @SuppressWarnings("serial")
        var disk = new File(folder.toString()) {
            @Override
            public long getTotalSpace() {
                return diskBytes;
            }

            @Override
            public long getUsableSpace() {
                return diskBytes / 20;
            }
        };
        var onThatDisk = (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, (proxy, method, arguments) -> disk);

        try (StoreFolder files = StoreFolder.open(folder);
                Database database = Database.open(files)) {
            var reserve = new DiskReserve(onThatDisk, database, DiskReserve.defaultWorkingBytes(onThatDisk));

            assertThat(reserve.tryTake(64 * MIB, false)).isTrue();
            assertThat(reserve.tryTake(diskBytes / 20, false)).isFalse();
        }
    }

    private Map<byte[], byte[]> storedValues() throws IOException {
        Map<byte[], byte[]> values = new TreeMap<>(Arrays::compareUnsigned);
        try (StoreFolder files = StoreFolder.open(folder);
                Database database = Database.open(files)) {
            database.scan(new byte[] {0}, new byte[] {-1}, (key, value) -> values.put(key, value) == null);
        }
        return values;
    }

    private long bytesOnDisk(String suffix) throws IOException {
        return Fixtures.files(folder, suffix).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    /** A third each: plain, delayed, and in groups. */
    static final class Backlog {
        static final int MESSAGES = 300_000;

        public static void main(String[] arguments) {
            try (Store store = FileStore.open(Path.of(arguments[0]))) {
                store.claimNext(Q);
                for (int sent = 0; sent < MESSAGES; ) {
                    var batch = new Batch();
                    for (int i = 0; i < 1000; i++, sent++) {
                        OpaqueKey group = sent % 3 == 2 ? new OpaqueKey(0, sent % 50_000) : null;
                        batch.put(
                                new byte[200],
                                new Envelope(4, sent % 3 == 1 ? 5 : 0, 0, false, group, null),
                                List.of(Q));
                    }
                    store.commit(batch).await();
                }
            }
            try (Store store = FileStore.open(Path.of(arguments[0]))) {
                store.maintain(5);
                System.out.println("drained " + drain(store, Claim::payload));
            }
        }
    }
}
