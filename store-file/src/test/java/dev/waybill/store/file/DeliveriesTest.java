package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static dev.waybill.store.file.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts and acknowledgements that RocksDB does not have yet, as a killed process leaves them. */
class DeliveriesTest {
    @TempDir
    Path original;

    @TempDir
    Path crashed;

    private Store store;

    @BeforeEach
    void open() {
        store = FileStore.open(original);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aCountAndAnAcknowledgementOutliveTheProcessAndASecondStart() throws IOException {
        put(store, new byte[1], PLAIN);
        put(store, new byte[2], PLAIN);
        store.commit(new Batch().remove(store.claimNext(Q)));
        store.countDelivery(store.claimNext(Q));
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        for (int start = 0; start < 2; start++) {
            Entry left = onlyEntryAfterTheCrash();
            assertThat(List.of(left.sizeBytes(), left.deliveries(), left.attempts()))
                    .containsExactly(2, 1, 1);
        }
    }

    @Test
    void anAcknowledgementDoesNotOutliveThePutThatWentAheadOfIt() throws IOException {
        put(store, new byte[1], PLAIN);
        Claim forwarded = store.claimNext(Q);
        Fixtures.copyAsACrashWouldLeave(original, crashed);
        store.commit(new Batch().put(forwarded.payload(), PLAIN, List.of(Q + 1)));
        store.commit(new Batch().remove(forwarded));
        // A power cut may keep this file's page, and lose the newer ones of RocksDB's log.
        Files.copy(original.resolve("DELIVERIES"), crashed.resolve("DELIVERIES"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(onlyEntryAfterTheCrash().sizeBytes()).isEqualTo(1);
    }

    @Test
    void aKilledStoreMovesWithWhatOnlyItsLogHas(@TempDir Path scratch) throws IOException {
        put(store, new byte[1], PLAIN);
        put(store, new byte[2], PLAIN);
        store.commit(new Batch().remove(store.claimNext(Q)));
        store.countDelivery(store.claimNext(Q));
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        try (var leaving = (StoppedFileStore) new FileStoreProvider().openToLeave(crashed.toString(), scratch)) {
            assertThat(leaving.scan(Scan.of(Q), 10))
                    .extracting(entry -> List.of(entry.sizeBytes(), entry.deliveries()))
                    .containsExactly(List.of(2, 1));
        }
    }

    @Test
    void aLoggedAcknowledgementLetsTheNextOfItsGroupGo() throws IOException {
        var grouped = new Envelope(4, 0, 0, false, new OpaqueKey(1, 1), null);
        put(store, new byte[1], grouped);
        put(store, new byte[2], grouped);
        store.commit(new Batch().remove(store.claimNext(Q)));
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        try (Store restarted = FileStore.open(crashed)) {
            assertThat(restarted.claimNext(Q).payload()).hasSize(2);
        }
    }

    @Test
    void anOldLineDoesNotTakeBackARefund() throws IOException {
        put(store, new byte[1], PLAIN);
        Claim claim = store.claimNext(Q);
        store.countDelivery(claim);
        store.release(claim, 0, true);
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        Entry left = onlyEntryAfterTheCrash();
        assertThat(List.of(left.deliveries(), left.attempts())).containsExactly(1, 0);
    }

    @Test
    void aPreparedBranchsMessageKeepsItsCount() throws IOException {
        put(store, new byte[1], PLAIN);
        Claim claim = store.claimNext(Q);
        store.countDelivery(claim);
        store.prepare(new PreparedBranch("branch", "server", false), new Batch().remove(claim));
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        try (Store restarted = FileStore.open(crashed)) {
            assertThat(restarted.rollbackPrepared("branch").get(0).entry().attempts())
                    .isEqualTo(1);
        }
    }

    @Test
    void noCountIsLostWhenTheLogStartsAgainAndItStaysSmall() throws IOException {
        int messages = 20_000;
        var batch = new Batch();
        for (int i = 0; i < messages; i++) {
            batch.put(new byte[1], PLAIN, List.of(Q));
        }
        store.commit(batch).await();
        store.claimMany(Q, messages).forEach(store::countDelivery);
        Fixtures.copyAsACrashWouldLeave(original, crashed);

        assertThat(DeliveryLog.read(crashed.resolve("DELIVERIES"))).hasSizeLessThan(messages / 2);
        try (Store restarted = FileStore.open(crashed)) {
            assertThat(restarted.scan(Scan.of(Q), messages)).hasSize(messages).allMatch(entry -> entry.attempts() == 1);
        }
    }

    @Test
    void aTornLineRemovesNothing() throws IOException {
        put(store, new byte[1], PLAIN);
        store.countDelivery(store.claimNext(Q));
        Fixtures.copyAsACrashWouldLeave(original, crashed);
        byte[] line = Files.readAllBytes(crashed.resolve("DELIVERIES"));
        line[1] = 1;
        Files.write(crashed.resolve("DELIVERIES"), line);

        assertThat(onlyEntryAfterTheCrash().deliveries()).isZero();
    }

    @Test
    void anotherStoresLogRemovesNothing() throws IOException {
        put(store, new byte[1], PLAIN);
        store.commit(new Batch().remove(store.claimNext(Q)));
        try (Store other = FileStore.open(crashed)) {
            other.setClock(InstantSource.fixed(Instant.ofEpochMilli(1)));
            put(other, new byte[7], PLAIN);
        }
        Files.copy(original.resolve("DELIVERIES"), crashed.resolve("DELIVERIES"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(onlyEntryAfterTheCrash().sizeBytes()).isEqualTo(7);
    }

    @Test
    void aStoreThatClosesNeedsNoLog() throws IOException {
        put(store, new byte[1], PLAIN);
        store.countDelivery(store.claimNext(Q));
        store.close();

        assertThat(original.resolve("DELIVERIES")).isEmptyFile();
        store = FileStore.open(original);
        assertThat(store.claimNext(Q).entry().attempts()).isEqualTo(1);
    }

    private Entry onlyEntryAfterTheCrash() {
        try (Store restarted = FileStore.open(crashed)) {
            assertThat(restarted.depth(Q)).isEqualTo(1);
            return restarted.claimNext(Q).entry();
        }
    }
}
