package dev.waybill.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.store.postgres.testing.Sql;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the pages that the functions read, with plans that were made while the tables were empty. */
class QueryCostTest extends StoreInternalsTestBase {
    private static final int ENTRIES = 30_000;

    /** One pass over the entries, or over any of their indexes, reads several times as many. */
    private static final int MOST_PAGES = 70;

    private static final String ADD =
            "SELECT FROM waybill.record(waybill.add(0, 0, '{1,4,0,0,0,0,1,1,%d,1,0,0}', '0123456789abcdef'))";
    private static final List<String> CALLS = List.of(
            ADD.formatted(0),
            ADD.formatted(1),
            "SELECT waybill.take(1, waybill.lock_next(1))",
            "SELECT waybill.take(1, waybill.lock_next(1, '0123456789abcdef'))",
            "SELECT FROM waybill.exchange(1::bigint << 32 | nextval('waybill.numbers'), true, 1, '{}', 0, '{1,4,0,0,0,0,1,1,0,0,0,0}', 'a', 1, 0, NULL)",
            "SELECT FROM waybill.claim_next(1, 1, 1, 1, NULL, NULL)",
            "SELECT FROM waybill.scan(1, NULL, 0, 10::bigint << 56, 5)",
            "SELECT FROM waybill.scan(1, '0123456789abcdef', 0, 10::bigint << 56, 5)",
            "SELECT waybill.first_due(0, 5), waybill.first_expiry(0, 5)",
            "SELECT FROM waybill.census(1)");

    QueryCostTest() throws SQLException {
        super(TestDatabase.fresh());
        user.setAutoCommit(true);
        database.sql("INSERT INTO waybill.sessions VALUES (1, now(), '1 hour')");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noCallCostsMoreInADeepQueue(boolean analysedWhenEmpty) {
        database.sql("ALTER TABLE waybill.entries SET (autovacuum_enabled = false)");
        if (analysedWhenEmpty) {
            database.sql("VACUUM ANALYZE waybill.entries, waybill.changes, waybill.totals, waybill.folds");
        }
        CALLS.forEach(this::pagesReadBy);

        fill(i -> new Envelope(
                4,
                i % 3 == 0 ? 9 : 0,
                9_000_000_000_000L,
                false,
                i % 3 == 1 ? new OpaqueKey(0, 1) : null,
                new OpaqueKey(0, i)));

        // A branch that runs for the first time reads the system's catalogue.
        CALLS.forEach(this::pagesReadBy);
        assertThat(CALLS).allSatisfy(call -> assertThat(pagesReadBy(call)).isLessThan(MOST_PAGES));
    }

    @Test
    void aClaimPassesOverNoDeadRowsWhileVacuumIsHeldBack() throws SQLException {
        try (Connection slow = database.connect()) {
            slow.setAutoCommit(false);
            slow.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Sql.run(slow, "SELECT pg_current_xact_id()");
            fill(i -> PLAIN);
            Sql.run(
                    user,
                    "SELECT 1 FROM waybill.record(waybill.remove(0, array_fill(1, '{%d}'), ARRAY(SELECT id FROM waybill.entries)))"
                            .formatted(ENTRIES));
            String next = "SELECT waybill.lock_next(1)";
            assertThat(pagesReadBy(next)).as("with no place remembered").isGreaterThan(4 * MOST_PAGES);

            put("urgent", priority(9));
            put("plain", PLAIN);
            assertThat(userTakes()).isEqualTo("urgent");

            assertThat(pagesReadBy(next)).isLessThan(MOST_PAGES);
            assertThat(userTakes()).isEqualTo("plain");
        }
    }

    @Test
    @Tag("slow")
    void deadRowsCostNothingOnceTheLongTransactionHasEnded() throws SQLException {
        // This call remembers no place, so it passes over every dead row.
        String next = "SELECT waybill.lock_next(1)";
        try (Connection slow = database.connect()) {
            slow.setAutoCommit(false);
            slow.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Sql.run(slow, "SELECT 1");
            fill(i -> PLAIN);
            database.sql("DELETE FROM waybill.entries");
            database.sql("VACUUM waybill.entries");
            assertThat(pagesReadBy(next)).isGreaterThan(4 * MOST_PAGES);
        }

        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
            database.sql("VACUUM waybill.entries");
            assertThat(pagesReadBy(next)).isLessThan(MOST_PAGES);
        });
    }

    private void fill(IntFunction<Envelope> envelopes) {
        var batch = new Batch();
        IntStream.range(0, ENTRIES).forEach(i -> batch.put(new byte[10], envelopes.apply(i), List.of(Q)));
        store.commit(batch).await();
        database.sql("SELECT waybill.fold()");
    }

    private int pagesReadBy(String call) {
        String plan = String.join("\n", Sql.run(user, "EXPLAIN (ANALYZE, BUFFERS) " + call));
        Matcher pages =
                Pattern.compile("Buffers: shared hit=(\\d+)(?: read=(\\d+))?").matcher(plan);
        assertThat(pages.find()).as(plan).isTrue();
        return Integer.parseInt(pages.group(1)) + Integer.parseInt(Objects.requireNonNullElse(pages.group(2), "0"));
    }
}
