package dev.waybill.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.store.postgres.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.postgresql.ds.PGSimpleDataSource;

/** Its tests share a logger. */
@Execution(ExecutionMode.SAME_THREAD)
class SchemaUpgradeTest {
    private static final String PRIVILEGES = "SELECT proname || coalesce(proacl::text, '') FROM pg_proc"
            + " WHERE pronamespace = 'waybill'::regnamespace UNION ALL SELECT relname || coalesce(relacl::text, '')"
            + " FROM pg_class WHERE relnamespace = 'waybill'::regnamespace ORDER BY 1";

    @Test
    void anUpgradeFirstLogsAPositionBeforeAnyOfItsChanges() {
        Logger log = Logger.getLogger(Schema.class.getName());
        List<String> lines = new ArrayList<>();
        try (TestDatabase database = TestServer.shared().newEmptyDatabase()) {
            var source = new PGSimpleDataSource();
            source.setUrl(database.jdbcUrl());
            Schema.flyway(source).target("1.32").load().migrate();
            String before = database.sql("SELECT pg_current_wal_lsn()").get(0);
            log.setFilter(line ->
                    lines.add(database.sql("SELECT count(*) FROM waybill.flyway_schema_history WHERE version = '1.33'")
                            + line.getMessage()));

            database.open().close();

            assertThat(lines).singleElement().asString().startsWith("[0]").contains("from 1.32");
            String position = lines.get(0).replaceFirst(".*recovery_target_lsn = '(.*)'", "$1");
            assertThat(database.sql("SELECT ('%s'::pg_lsn >= '%s')::text".formatted(position, before)))
                    .containsExactly("true");
        } finally {
            log.setFilter(null);
        }
    }

    @Test
    @Tag("slow")
    void theSchemaFromBeforeTheNetworkKeepsItsEntriesPrivilegesAndUsersViews() {
        try (TestDatabase database = TestServer.shared().newEmptyDatabase()) {
            var source = new PGSimpleDataSource();
            source.setUrl(database.jdbcUrl());
            Schema.flyway(source).target("1.32").load().migrate();
            database.sql("SELECT waybill.put(1, 4, 0, 0, NULL, NULL, '\\x01')");
            database.sql("CREATE VIEW public.watched AS SELECT queue, kind, depth FROM waybill.queues");
            List<String> privileges = database.sql(PRIVILEGES);

            database.open().close();

            assertThat(database.sql("SELECT count(in_transit) FROM waybill.queues, public.watched WHERE false"))
                    .containsExactly("0");
            assertThat(database.sql("SELECT payload FROM waybill.entries")).containsExactly("\\x01");
            assertThat(database.sql(PRIVILEGES)).isEqualTo(privileges);
        }
    }
}
