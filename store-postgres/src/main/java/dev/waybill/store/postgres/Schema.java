package dev.waybill.store.postgres;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.Comparator;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Makes the {@code waybill} schema, or brings it up to date. */
final class Schema {
    static final String NEWEST = "1.34";

    private static final int OLDEST_SERVER = 15;

    /** For functions whose plans are made once, perhaps while a table is empty, and must still suit a million rows. */
    private static final String BY_INDEX =
            "SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan";

    private Schema() {}

    /** It changes nothing in a schema that is current, so a node needs no right to. */
    static void prepare(Database database) {
        if (!isCurrent(database)) {
            noteTheWayBack(database);
            migrate(database.source());
        }
        database.retrying(connection -> {
            connection.setNetworkTimeout(Runnable::run, 0);
            return Sql.of("SELECT waybill.settle_in() WHERE (waybill.last_fold()).home <> waybill.home()")
                    .query(connection, row -> true);
        });
    }

    static boolean isCurrent(Database database) {
        requireFitServer(database);
        MigrationVersion found = version(database);
        if (found.isNewerThan(NEWEST)) {
            throw new WaybillException(
                    ErrorCode.UNKNOWN_FORMAT,
                    "The database's waybill schema has version %s, and this release reads version %s"
                            .formatted(found, NEWEST));
        }
        return found.isAtLeast(NEWEST);
    }

    static boolean exists(Database database) {
        return !version(database).equals(MigrationVersion.EMPTY);
    }

    static void migrate(DataSource source) {
        try {
            flyway(source).load().migrate();
        } catch (FlywayException e) {
            throw new WaybillException(
                    ErrorCode.STORE_UNAVAILABLE,
                    "The waybill schema could not be made or upgraded: " + e.getMessage(),
                    e);
        }
    }

    static FluentConfiguration flyway(DataSource source) {
        return Flyway.configure(Schema.class.getClassLoader())
                .loggers("slf4j")
                .dataSource(source)
                .schemas("waybill")
                .locations("classpath:dev/waybill/store/postgres/schema")
                .failOnMissingLocations(true)
                .placeholders(Map.of("byIndex", BY_INDEX))
                .group(true);
    }

    /** An upgrade is one transaction, so it fails whole. Only the database's own log can undo one that succeeded. */
    private static void noteTheWayBack(Database database) {
        if (exists(database)) {
            String position = database.readOne("SELECT pg_current_wal_lsn()::text", row -> row.getString(1));
            System.getLogger(Schema.class.getName())
                    .log(
                            System.Logger.Level.INFO,
                            "The waybill schema is being upgraded from %s to %s. To go back, recover the database to recovery_target_lsn = '%s'"
                                    .formatted(version(database), NEWEST, position));
        }
    }

    private static void requireFitServer(Database database) {
        int version =
                database.readOne("SELECT current_setting('server_version_num')::integer / 10000", row -> row.getInt(1));
        if (version < OLDEST_SERVER) {
            throw new WaybillException(
                    ErrorCode.NOT_SUPPORTED,
                    "Waybill needs PostgreSQL %d or newer, and this is %d".formatted(OLDEST_SERVER, version));
        }
        String isolation = database.readOne("SHOW transaction_isolation", row -> row.getString(1));
        if (!isolation.equals("read committed")) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "Waybill's connections need the isolation level read committed, not " + isolation);
        }
    }

    private static MigrationVersion version(Database database) {
        if (database.readOne("SELECT to_regclass('waybill.flyway_schema_history') IS NULL", row -> row.getBoolean(1))) {
            return MigrationVersion.EMPTY;
        }
        return database
                .read(
                        "SELECT version FROM waybill.flyway_schema_history WHERE success AND version IS NOT NULL",
                        row -> MigrationVersion.fromVersion(row.getString(1)))
                .stream()
                .max(Comparator.naturalOrder())
                .orElse(MigrationVersion.EMPTY);
    }
}
