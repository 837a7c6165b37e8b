package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.Postgres;
import dev.waybill.tests.support.WaybillServe;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A data source that cannot be recovered ends the start before Payara boots, and the fix is named. */
class DataSourceRefusalsIT {
    private static final String SHOP = "WAYBILL_DATASOURCE_SHOP_";

    private static Postgres postgres;

    private final WaybillServe server = postgres.addTo(WaybillServe.with(), "SHOP", "postgres", Postgres.ADMIN);

    @BeforeAll
    static void startPostgresAsItComes() throws IOException {
        postgres = new Postgres().start();
    }

    @AfterAll
    static void stopPostgres() {
        postgres.close();
    }

    @Test
    void postgresWithoutPreparedTransactions() {
        assertThat(refusal()).contains("ALTER SYSTEM SET max_prepared_transactions = 100");
    }

    @Test
    void aWrongPassword() {
        server.unset(SHOP + "PASSWORD_FILE").set(SHOP + "PASSWORD", "s3cret-but-wrong");

        assertThat(refusal()).contains("Cannot reach the data source SHOP", "authentication failed", "_PASSWORD");
    }

    @Test
    void aClassThatIsNotXa() {
        server.set(SHOP + "CLASS", "org.postgresql.ds.PGSimpleDataSource");

        assertThat(refusal()).contains("is not a javax.sql.XADataSource", SHOP + "CLASS");
    }

    @Test
    @Tag("slow")
    void noDriver() {
        server.unset("WAYBILL_JDBC_DRIVERS");

        assertThat(refusal()).contains("org.postgresql.xa.PGXADataSource", "WAYBILL_JDBC_DRIVERS");
    }

    @Test
    @Tag("slow")
    void aMisspeltProperty() {
        server.set(SHOP + "PROPERTY_APPLICATION_NAME", "shop").set(SHOP + "PROPERTY_SSL_MODUS", "disable");

        assertThat(refusal()).contains(SHOP + "PROPERTY_SSL_MODUS names no property");
    }

    @Test
    @Tag("slow")
    void anH2DatabaseInMemory() {
        server.set(SHOP + "URL", "jdbc:h2:mem:shop");

        assertThat(refusal()).contains(SHOP + "URL", "Only an H2 file");
    }

    @Test
    @Tag("slow")
    void aStandby() throws IOException {
        try (Postgres standby = new Postgres()) {
            standby.demote();
            standby.start("max_prepared_transactions=10").addTo(server, "SHOP", "postgres", Postgres.ADMIN);

            assertThat(refusal()).contains("is a standby", SHOP + "URL");
        }
    }

    private String refusal() {
        String output = server.launch().awaitFailure();
        assertThat(output).doesNotContain("Starting Payara", "s3cret");
        assertThat(server.data().resolve("logs/server.0.log")).content().doesNotContain("s3cret");
        return output;
    }
}
