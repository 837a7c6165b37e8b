package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.assertj.core.util.introspection.PropertyOrFieldSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTest {
    private final AtomicLong written = new AtomicLong();
    private final AtomicInteger syncs = new AtomicInteger();

    @Test
    void allWhoArriveDuringOneSyncShareTheNextAndNoneReturnsEarly() throws InterruptedException {
        var disk = new Semaphore(0);
        var commits = new GroupCommit(
                () -> {
                    long covered = written.get();
                    syncs.incrementAndGet();
                    disk.acquireUninterruptibly();
                    return covered;
                },
                new Committers(System::nanoTime));
        Thread first = commitInThread(commits);
        await().until(() -> syncs.get() == 1);
        List<Thread> later =
                Stream.generate(() -> commitInThread(commits)).limit(15).toList();

        disk.release();
        first.join();
        await().until(() -> syncs.get() == 2);
        assertThat(later).allMatch(Thread::isAlive);
        disk.release();
        for (Thread thread : later) {
            thread.join();
        }

        assertThat(syncs).hasValue(2);
    }

    @Test
    void twoBusyThreadsThatHaveMetShareEverySync() throws InterruptedException {
        // On this clock a hold never runs out.
        var commits = new GroupCommit(
                () -> {
                    syncs.incrementAndGet();
                    return written.get();
                },
                new Committers(() -> 0));
        var met = new CyclicBarrier(2);
        Runnable session = () -> {
            for (int i = 0; i < 200; i++) {
                long ticket = commit(commits);
                if (i == 0) {
                    assertThatCode(met::await).doesNotThrowAnyException();
                }
                commits.await(ticket);
            }
        };
        List<Thread> threads = List.of(new Thread(session), new Thread(session));
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(syncs).hasValue(200);
    }

    @Test
    void anInterruptNeitherEndsTheWaitNorIsLost() {
        var commits = new GroupCommit(syncs::incrementAndGet, new Committers(System::nanoTime));
        Thread.currentThread().interrupt();

        commits.await(2);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(syncs).hasValue(2);
    }

    @Test
    void aFailedSyncIsNeverRetriedOrReportedAsSuccess() {
        var commits = new GroupCommit(
                () -> {
                    if (syncs.incrementAndGet() == 1) {
                        throw new IllegalStateException("I/O error");
                    }
                    return Long.MAX_VALUE;
                },
                new Committers(System::nanoTime));

        assertFails(ErrorCode.OUTCOME_UNKNOWN, "I/O error", () -> commits.await(1));
        assertFails(ErrorCode.OUTCOME_UNKNOWN, "I/O error", () -> commits.await(2));
    }

    @Test
    void aFailedSyncOfTheMarkStopsTheStoreToo(@TempDir Path folder) throws IOException {
        try (Store store = FileStore.open(folder)) {
            store.commit(new Batch().put(new byte[1], PLAIN, List.of(Q))).await();
            // A closed descriptor cannot be synced.
            RandomAccessFile.class
                    .cast(PropertyOrFieldSupport.EXTRACTION.getValueOf("database.mark.file", store))
                    .close();

            await().untilAsserted(() -> assertFails(ErrorCode.STORE_UNAVAILABLE, "sync", () -> store.maintain(0)));

            assertFails(ErrorCode.STORE_UNAVAILABLE, "stopped", () -> store.claimNext(Q));
        }
        try (Store store = FileStore.open(folder)) {
            assertThat(store.claimNext(Q).payload()).hasSize(1);
        }
    }

    @Test
    void nothingIsDeliveredOnTheStrengthOfAWriteThatIsNotYetSynced(@TempDir Path folder) {
        var grouped = new Envelope(4, 0, 0, false, new OpaqueKey(0, 0), null);
        try (Store store = FileStore.open(folder)) {
            Commit puts = store.commit(
                    new Batch().put(new byte[1], grouped, List.of(Q)).put(new byte[2], grouped, List.of(Q)));
            assertThat(store.claimNext(Q)).isNull();
            assertThat(store.scan(Scan.of(Q), 10)).isEmpty();
            puts.await();

            Commit removal = store.commit(new Batch().remove(store.claimNext(Q)));
            assertThat(store.claimNext(Q)).isNull();
            removal.await();
            assertThat(store.claimNext(Q).payload()).hasSize(2);
        }
    }

    @Test
    void closingSyncsWhatNobodyAwaited(@TempDir Path folder) throws IOException {
        try (Store store = FileStore.open(folder)) {
            store.commit(new Batch().put(new byte[1], PLAIN, List.of(Q)));
            assertThat(SyncMark.read(folder.resolve("SYNCED"))).isZero();
        }

        assertThat(SyncMark.read(folder.resolve("SYNCED"))).isPositive();
    }

    private long commit(GroupCommit commits) {
        long ticket = written.incrementAndGet();
        commits.committed(true);
        return ticket;
    }

    private Thread commitInThread(GroupCommit commits) {
        long sequence = written.incrementAndGet();
        var thread = new Thread(() -> commits.await(sequence));
        thread.start();
        return thread;
    }
}
