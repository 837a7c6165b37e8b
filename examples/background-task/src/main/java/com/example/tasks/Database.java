package com.example.tasks;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs SQL in the caller's transaction. Failures are unchecked, since a checked exception would not roll it back. */
@Dependent
class Database {
    @Resource
    private DataSource source;

    int update(String sql, @Nullable Object... values) {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    List<Task> query(String sql, Object... values) {
        try (Connection connection = source.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            ResultSet row = statement.executeQuery();
            List<Task> tasks = new ArrayList<>();
            while (row.next()) {
                tasks.add(new Task(
                        row.getString("id"),
                        row.getString("label"),
                        row.getString("number"),
                        Task.Status.valueOf(row.getString("status")),
                        row.getString("result"),
                        row.getObject("expires_at", OffsetDateTime.class)));
            }
            return tasks;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }
}
