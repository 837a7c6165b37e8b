package dev.waybill.insurance.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/** Brings the database's tables up to this release's version. */
final class Schema {
    private static final int VERSION = 2;

    private Schema() {}

    /** Each step can be run twice, and its version is written last, so a start that is killed does no harm. */
    static void migrate(Connection connection) throws SQLException, IOException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE IF NOT EXISTS insurance_schema (version INTEGER PRIMARY KEY)");
            int found = version(sql);
            if (found > VERSION) {
                throw new IllegalStateException("The insurance database has schema version " + found
                        + ", from a newer release. This release knows versions up to " + VERSION
                        + ", and changed nothing.");
            }
            for (int step = found + 1; step <= VERSION; step++) {
                sql.execute(script(step));
                sql.execute("INSERT INTO insurance_schema VALUES (" + step + ")");
            }
        }
    }

    private static int version(Statement sql) throws SQLException {
        try (ResultSet row = sql.executeQuery("SELECT COALESCE(MAX(version), 0) FROM insurance_schema")) {
            row.next();
            return row.getInt(1);
        }
    }

    private static String script(int version) throws IOException {
        try (InputStream in = Objects.requireNonNull(Schema.class.getResourceAsStream("schema-" + version + ".sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
