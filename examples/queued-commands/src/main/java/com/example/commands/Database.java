package com.example.commands;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;

/** Runs commands in the caller's transaction. */
@Dependent
class Database {
    @Resource
    private DataSource source;

    void createTables() throws SQLException {
        try (Connection connection = source.getConnection()) {
            execute(connection, """
                    CREATE TABLE IF NOT EXISTS account (
                        name VARCHAR(80) PRIMARY KEY,
                        balance DECIMAL(15, 2) NOT NULL CHECK (balance >= 0))""");
            execute(connection, """
                    CREATE TABLE IF NOT EXISTS account_note (
                        account VARCHAR(80) NOT NULL REFERENCES account (name),
                        note VARCHAR(2000) NOT NULL)""");
        }
    }

    /** After a refusal the transaction can still commit, with the answer in it. */
    Answer run(Command command) throws Refusal, SQLException {
        Statement statement = Statement.named(command.statement());
        List<Object> values = statement.bind(command.parameters());
        try (Connection connection = connect();
                PreparedStatement prepared = connection.prepareStatement(statement.sql)) {
            for (int i = 0; i < values.size(); i++) {
                prepared.setObject(i + 1, values.get(i));
            }
            // An error spoils PostgreSQL's whole transaction. As SQL, because JDBC forbids setSavepoint under XA.
            execute(connection, "SAVEPOINT command");
            try {
                if (prepared.execute()) {
                    return Answer.ofQuery(command, rows(prepared.getResultSet()));
                }
            } catch (SQLException e) {
                Refusal refusal = refusalOf(e);
                execute(connection, "ROLLBACK TO SAVEPOINT command");
                throw refusal;
            }
            if (prepared.getUpdateCount() == 0) {
                throw new Refusal("No row matches");
            }
            return Answer.ofChange(command, prepared.getUpdateCount());
        }
    }

    /** A pool's failure need not have an SQLSTATE, so this gives it a type. */
    private Connection connect() throws SQLTransientConnectionException {
        try {
            return source.getConnection();
        } catch (SQLException e) {
            throw new SQLTransientConnectionException("The database gives no connection", e);
        }
    }

    /** Throws again what is not the command's own fault. The database's words would show the client its SQL and data. */
    private static Refusal refusalOf(SQLException failure) throws SQLException {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (!state.startsWith("22") && !state.startsWith("23")) {
            throw failure;
        }
        String words =
                switch (state) {
                    case "23505" -> "it exists already";
                    case "23503", "23506" -> "a row that it refers to is missing";
                    default -> state.startsWith("23") ? "it breaks a constraint" : "a value does not fit its column";
                };
        return new Refusal("The database refused it: " + words + " (SQLSTATE " + state + ")");
    }

    private static List<Map<String, String>> rows(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<Map<String, String>> rows = new ArrayList<>();
        while (result.next()) {
            Map<String, String> row = new LinkedHashMap<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                row.put(columns.getColumnLabel(column).toLowerCase(Locale.ROOT), result.getString(column));
            }
            rows.add(row);
        }
        return rows;
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }
}
