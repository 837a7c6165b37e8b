package dev.waybill.trials.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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

    // The commands that run so many seeds, from a first one, on one kind of store.
    private static final String ON_FILES = "trials/run seeds %d 0 %d";
    private static final String ON_POSTGRESQL = "trials/run seeds 0 %d %d";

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
        run("the file store", ON_FILES, Integer.getInteger("seeds.file", 200), (name, histories) -> {
            Path store = folder.resolve(name);
            histories.accept(() -> StoreProvider.openUrl("waybill:file:" + store));
            Folders.delete(store);
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void onPostgreSql() {
        run("PostgreSQL", ON_POSTGRESQL, Integer.getInteger("seeds.postgresql", 40), (name, histories) -> {
            try (TestDatabase database = TestDatabase.fresh()) {
                histories.accept(database::open);
            }
        });
    }

    /** Otherwise the command that replays a seed alone would run another history. */
    @Test
    void aSeedTakesTheSameStepsAloneAsAfterOthers() {
        try (Rig shared = rigIn("shared")) {
            // Between them, these have each mix of encryption and journal.
            for (long seed = 1; seed <= 6; seed++) {
                try (Rig own = rigIn("alone" + seed)) {
                    assertThat(new History(shared, seed, new TreeMap<>()).run())
                            .as("the steps of seed " + seed)
                            .isNotEmpty()
                            .isEqualTo(new History(own, seed, new TreeMap<>()).run());
                }
            }
        }
    }

    @Test
    void aFailureSaysHowToReplayIt() {
        Rig closed = rigIn("closed");
        closed.close();

        assertThatThrownBy(() -> runSeed(closed, 107, 101, ON_FILES, new TreeMap<>()))
                .hasMessageContaining("alone: trials/run seeds 1 0 107")
                .hasMessageContaining("its store: trials/run seeds 7 0 101");
    }

    private Rig rigIn(String name) {
        return new Rig(
                () -> StoreProvider.openUrl("waybill:file:" + folder.resolve(name)), folder.resolve(name + "-keys"));
    }

    /** A failure may come of what the earlier seeds left in the store, so there are two ways to replay it. */
    private static void runSeed(Rig rig, long seed, long first, String command, Map<String, Long> counts) {
        try {
            new History(rig, seed, counts).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed %d fails.%nReplay it alone: %s%nOr after the seeds that shared its store: %s"
                            .formatted(seed, command.formatted(1, seed), command.formatted(seed - first + 1, first)),
                    e);
        }
    }

    private void run(String kind, String command, int seeds, BiConsumer<String, Consumer<Supplier<Store>>> withStore) {
        Map<String, Long> counts = new TreeMap<>();
        long end = FIRST_SEED + seeds;
        for (long next = FIRST_SEED; next < end; next += SEEDS_PER_STORE) {
            long first = next;
            withStore.accept("store" + first, opening -> {
                try (var rig = new Rig(opening, folder.resolve("keys" + first))) {
                    LongStream.range(first, Math.min(first + SEEDS_PER_STORE, end))
                            .forEach(seed -> runSeed(rig, seed, first, command, counts));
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
