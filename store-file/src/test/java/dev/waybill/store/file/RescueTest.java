package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.Q;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Salvaging;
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
