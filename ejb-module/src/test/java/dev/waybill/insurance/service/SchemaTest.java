package dev.waybill.insurance.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.insurance.demo.DemoMembers;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaTest {
    @AutoClose
    private Connection database;

    @BeforeEach
    void firstStart() throws SQLException, IOException {
        database = DriverManager.getConnection("jdbc:h2:mem:");
        start();
    }

    @Test
    void aStartAfterOneThatWasKilledHalfwayFinishesTheJobAndKeepsTheData() throws SQLException, IOException {
        run("DELETE FROM insurance_schema");
        run("DROP TABLE insurance_change");
        run("DELETE FROM insurance_member WHERE id > 'M1100'");
        run("UPDATE insurance_member SET street = 'Moved' WHERE id = 'M1001'");

        start();
        assertThat(count("insurance_change")).isZero();
        assertThat(count("insurance_member")).isEqualTo(200);
        assertThat(count("insurance_member WHERE street = 'Moved'")).isOne();
    }

    @Test
    void aNewerSchemaIsRefused() throws SQLException {
        run("INSERT INTO insurance_schema VALUES (99)");
        assertThatThrownBy(this::start).hasMessageContaining("schema version 99");
    }

    private void start() throws SQLException, IOException {
        Schema.migrate(database);
        DemoMembers.insertMissing(database);
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    private int count(String rows) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + rows)) {
            result.next();
            return result.getInt(1);
        }
    }
}
