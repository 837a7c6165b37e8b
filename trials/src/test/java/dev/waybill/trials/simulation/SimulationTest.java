package dev.waybill.trials.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.trials.Folders;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Seeded histories of the whole engine, each checked against a model. {@code trials/run seeds} runs many more, or one again. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("seeds.first", 1);

    /** So many histories share a store, since making one takes longer than a history. */
    private static final int SEEDS_PER_STORE = 100;

    private static final java.util.logging.Logger ENGINES_LOG = java.util.logging.Logger.getLogger("dev.waybill");

    @TempDir
    Path folder;

    @BeforeAll
    static void hideTheWarningsOfInjectedFaults() {
        ENGINES_LOG.setLevel(java.util.logging.Level.SEVERE);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void onTheFileStore() {
        run("the file store", Integer.getInteger("seeds.file", 200), (name, histories) -> {
            Path store = folder.resolve(name);
            histories.accept(() -> StoreProvider.openUrl("waybill:file:" + store));
            Folders.delete(store);
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void onPostgreSql() {
        run("PostgreSQL", Integer.getInteger("seeds.postgresql", 40), (name, histories) -> {
            try (TestDatabase database = TestDatabase.fresh()) {
                histories.accept(database::open);
            }
        });
    }

    private void run(String kind, int seeds, BiConsumer<String, Consumer<Supplier<Store>>> withStore) {
        Map<String, Long> counts = new TreeMap<>();
        long end = FIRST_SEED + seeds;
        for (long next = FIRST_SEED; next < end; next += SEEDS_PER_STORE) {
            long first = next;
            withStore.accept("store" + first, opening -> {
                try (var rig = new Rig(opening, folder.resolve("keys" + first))) {
                    LongStream.range(first, Math.min(first + SEEDS_PER_STORE, end))
                            .forEach(seed -> new History(rig, seed, counts).run());
                }
            });
        }
        System.out.printf("%d seeds on %s: %s%n", seeds, kind, counts);
        if (seeds >= 40) {
            assertThat(counts)
                    .containsKeys("crash", "restart", "failed write", "xa commit", "xa rollback", "xa time-out");
        }
    }
}
