package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RescueTest {
    private static final Salvaging.Observer NO_DAMAGE = new Salvaging.Observer() {
        @Override
        public void damage(String sentence) {
            throw new AssertionError(sentence);
        }

        @Override
        public void missing(long queue, long entries) {
            throw new AssertionError(entries + " are missing");
        }
    };

    @Test
    void aCountAndAnAcknowledgementThatOnlyTheLogHasAreKept(
            @TempDir Path old, @TempDir Path crashed, @TempDir Path rescued) throws IOException {
        try (Store store = FileStore.open(old)) {
            Fixtures.put(store, new byte[1], PLAIN);
            Fixtures.put(store, new byte[2], PLAIN);
            store.commit(new Batch().remove(store.claimNext(Q)));
            store.countDelivery(store.claimNext(Q));
            Fixtures.copyAsACrashWouldLeave(old, crashed);
        }

        Rescue.run(crashed, rescued, NO_DAMAGE);

        try (Store store = FileStore.open(rescued)) {
            assertThat(store.scan(Scan.of(Q), 10))
                    .extracting(entry -> List.of(entry.sizeBytes(), entry.deliveries(), entry.attempts()))
                    .containsExactly(List.of(2, 1, 1));
        }
    }

    @Test
    void anEntryThatItsQueueDidNotCountIsReported(@TempDir Path old, @TempDir Path rescued) throws IOException {
        try (Store store = FileStore.open(old)) {
            Fixtures.put(store, new byte[1], PLAIN);
        }
        try (StoreFolder folder = StoreFolder.open(old);
                Database database = Database.open(folder)) {
            var changes = new Changes();
            changes.delete(Keys.DEPTH.of(Q));
            database.write(changes);
        }

        assertThatThrownBy(() -> Rescue.run(old, rescued, NO_DAMAGE)).hasMessageEndingWith("consumed: 1.");
    }

    @Test
    void aPreparedBranchKeepsItsDuplicateKeyAlsoIfThatHadLapsed(@TempDir Path old, @TempDir Path rescued)
            throws IOException {
        var key = new OpaqueKey(1, 2);
        InstantSource later = InstantSource.fixed(Instant.ofEpochMilli(20));
        try (Store store = FileStore.open(old)) {
            store.commit(new Batch().takeKey(key, 10)).await();
            store.setClock(later);
            store.prepare(
                    new PreparedBranch("branch", "node"),
                    new Batch().put(new byte[1], PLAIN, List.of(Q)).takeKey(key, 30));
        }

        Rescue.run(old, rescued, NO_DAMAGE);

        try (Store store = FileStore.open(rescued)) {
            store.setClock(later);
            assertThat(store.commitPrepared("branch")).isTrue();
            assertThat(store.depth(Q)).isOne();
            assertThat(store.isKeyTaken(key)).isTrue();
        }
    }
}
