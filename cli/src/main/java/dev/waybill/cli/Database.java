package dev.waybill.cli;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/**
 * The database behind a data source from the settings, which has answered and can be recovered.
 *
 * @param identity tells it from other databases, and holds no secret. It includes the user, because a driver may list
 *     only that user's prepared transactions, as PostgreSQL's does
 */
record Database(DataSourceSettings settings, XADataSource driver, String identity) {
    private static final int WHOLE_SCAN = XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN;

    static Database connect(DataSourceSettings settings, ClassLoader drivers) throws StartFailure {
        try {
            XADataSource driver = DriverBean.create(settings, drivers);
            XAConnection connection = driver.getXAConnection();
            try (Connection sql = connection.getConnection()) {
                String identity = sql.getMetaData().getDatabaseProductName().equals("PostgreSQL")
                        ? checkPostgres(settings, sql)
                        : addressOf(sql) + " as " + settings.properties().getOrDefault("USER", "its default user");
                connection.getXAResource().recover(WHOLE_SCAN);
                return new Database(settings, driver, identity);
            } finally {
                connection.close();
            }
        } catch (SQLException e) {
            throw new StartFailure(
                    ("Cannot reach the data source %s, and recovery needs it: %s%nStart the database, or correct"
                                    + " %s, _USER or _PASSWORD.")
                            .formatted(settings, e.getMessage(), settings.variable("URL")),
                    e);
        } catch (XAException e) {
            throw new StartFailure(
                    ("The data source %s cannot list its prepared transactions: %s%nSwitch XA on in the database, and"
                                    + " give %s the right to recover.")
                            .formatted(settings, ServerLog.rootCause(e), settings.variable("USER")),
                    e);
        }
    }

    /** Whether it is certain that the database holds no prepared transaction, so that no decision can be about it. */
    boolean isSettled() {
        try {
            XAConnection connection = driver.getXAConnection();
            try {
                return connection.getXAResource().recover(WHOLE_SCAN).length == 0;
            } finally {
                connection.close();
            }
        } catch (SQLException | XAException e) {
            return false;
        }
    }

    /** Returns an identity that a new address or a promoted standby keeps, and that a restored dump does not. */
    private static String checkPostgres(DataSourceSettings settings, Connection sql) throws SQLException, StartFailure {
        try (Statement query = sql.createStatement();
                ResultSet row = query.executeQuery("SELECT current_setting('max_prepared_transactions')::int,"
                        + " pg_is_in_recovery(), current_database(), system_identifier, current_user"
                        + " FROM pg_control_system()")) {
            row.next();
            if (row.getInt(1) == 0) {
                throw new StartFailure(("The data source %s cannot be recovered, because its PostgreSQL has"
                                + " max_prepared_transactions = 0. Run ALTER SYSTEM SET max_prepared_transactions = %d,"
                                + " and restart PostgreSQL.")
                        .formatted(settings, Math.max(100, settings.poolSize())));
            }
            if (row.getBoolean(2)) {
                throw new StartFailure(
                        "The data source %s cannot be recovered, because its PostgreSQL is a standby. Set %s to the primary."
                                .formatted(settings, settings.variable("URL")));
            }
            return "database %s of PostgreSQL system %s as %s"
                    .formatted(row.getString(3), row.getString(4), row.getString(5));
        }
    }

    /** The URL less its options and credentials. Some drivers name the database in an option, hence the catalog. */
    private static String addressOf(Connection sql) throws SQLException {
        String url = String.valueOf(sql.getMetaData().getURL())
                .replaceFirst("(?s)[?;].*", "")
                .replaceFirst("(//|^jdbc:oracle:\\w+:).*@", "$1");
        return sql.getCatalog() == null ? url : "database " + sql.getCatalog() + " at " + url;
    }
}
