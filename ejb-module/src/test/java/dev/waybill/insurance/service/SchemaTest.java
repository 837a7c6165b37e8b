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
    void aDatabaseOfSchemaOneGainsNoticesAndKeepsItsData() throws SQLException, IOException {
        run("DROP ALL OBJECTS");
        run("RUNSCRIPT FROM 'classpath:/dev/waybill/insurance/service/schema-1.sql'");
        run("CREATE TABLE insurance_schema (version INTEGER PRIMARY KEY) AS SELECT 1");
        DemoMembers.insertMissing(database);
        run("""
                INSERT INTO insurance_change (reference, member_id, submitted_by, submitted_at, previous_street,
                    previous_city, previous_state, previous_zip, street, city, state, zip, status, restorable,
                    order_version, ordered_at, order_street, order_city, order_state, order_zip, health_reason,
                    offered_plans, retirement_reason)
                SELECT id, id, 'ann', 1, street, city, state, zip, 'New', city, state, zip, 'COMPLETED', FALSE,
                    1, 1, 'New', city, state, zip, '', '', ''
                FROM insurance_member""");
        run("CREATE TABLE earlier AS SELECT * FROM insurance_change");

        Schema.migrate(database);
        assertThat(count("insurance_schema WHERE version = 2")).isOne();
        assertThat(count("insurance_notice")).isZero();
        assertThat(count("insurance_member")).isEqualTo(200);
        assertThat(count("(SELECT * FROM insurance_change INTERSECT SELECT * FROM earlier)"))
                .isEqualTo(200);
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
