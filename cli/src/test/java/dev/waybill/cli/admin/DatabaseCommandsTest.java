package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.store.postgres.testing.TestServer;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands when WAYBILL_URL is PostgreSQL, and no server has the data folder. */
class DatabaseCommandsTest extends DatabaseFixture {
    @Test
    void theyWorkBesideARunningNodeAndLeaveItsBranchesAlone() throws Exception {
        Path exported = root.resolve("orders.jsonl");
        try (var node = openNode()) {
            node.waybill().declareQueue("copy", QueueSettings.defaults());
            leaveInDoubt(node, "in doubt");

            assertThat(run("send", "orders", "lamp").expect(0).err()).contains("on the database itself");
            run("export", "orders", exported).expect(0);
            run("import", "copy", exported).expect(0);
            assertThat(run("audit", "verify").expect(0).out()).contains("Intact");
            assertThat(run("inspect").expect(0).out())
                    .contains("Sound. Messages read: 2", "In doubt", "Nodes are using it");
            assertThat(run("backup", root.resolve("x.backup")).err()).contains("pg_dump");
            assertThat(root).isDirectoryNotContaining("glob:**.backup*");
            assertThat(run("restore", "--database").expect(7).err()).contains("Stop every node");

            assertThat(drain(node, "copy")).containsExactly("lamp");
            assertThat(node.waybill().operator().inDoubt()).singleElement().matches(branch -> !branch.awaitsOperator());
            assertThat(node.waybill().operator().node().freeBytes()).isEqualTo(-1);
        }

        database.sql("UPDATE waybill.entries SET payload = '' WHERE queue < 1000000");
        database.sql("INSERT INTO waybill.changes (queue, depth) VALUES (77, 1)");
        assertThat(run("inspect").expect(9).out()).contains("PAYLOADS: Entry", "COUNTS:");
    }

    @Test
    void aMistypedDatabaseGetsNoStore() {
        try (TestDatabase other = TestServer.shared().newEmptyDatabase()) {
            environment.put("WAYBILL_URL", other.url());
            for (String command : List.of("queue list", "inspect", "restore --database")) {
                assertThat(run((Object[]) command.split(" ")).expect(2).err()).contains("holds no Waybill store");
            }
            assertThat(other.sql("SELECT nspname FROM pg_namespace")).doesNotContain("waybill");
        }
    }

    @Test
    @Tag("slow")
    void aDumpWorksInAnotherClusterWhoseTransactionIdsAreLower() throws Exception {
        database.sql("DO 'BEGIN FOR i IN 1 .. 20000 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END'");
        Path dump = root.resolve("nightly.dump");
        try (var node = openNode();
                JMSContext jms = node.createContext()) {
            node.waybill()
                    .declareQueue(
                            "orders",
                            QueueSettings.defaults().withEncryption(true).withAudit(true));
            jms.createProducer().send(ORDERS, "in hand").send(ORDERS, "waiting");
            leaveInDoubt(node, "in doubt");
            assertThat(node.waybill().consume("orders", null).receive(Duration.ofMinutes(1)))
                    .isPresent();
            tool(database, "pg_dump", "--format=custom", "--file=" + dump);
            jms.createProducer().send(ORDERS, "too late");
            node.waybill().audit().checkpoint();
        }

        try (TestServer elsewhere = new TestServer().start()) {
            TestDatabase restored = elsewhere.newEmptyDatabase();
            tool(restored, "pg_restore", "--single-transaction", dump.toString());
            assertThat(nextTransaction(restored)).isLessThan(nextTransaction(database) - 10_000);
            environment.put("WAYBILL_URL", restored.url());

            assertThat(run("restore", "--database").expect(0).out()).contains("-7:00ff3a01:");

            try (var node = openNode();
                    JMSContext jms = node.createContext();
                    XAJMSContext xa = node.createXAContext()) {
                assertThat(xa.getXAResource().recover(XAResource.TMSTARTRSCAN)).isEmpty();
                node.waybill().operator().resolve("-7:00ff3a01:", true);
                jms.createProducer().send(ORDERS, "new");
                assertThat(drain(node, "orders")).containsExactlyInAnyOrder("in hand", "waiting", "in doubt", "new");
            }
            assertThat(run("audit", "verify").expect(0).out())
                    .contains("Intact", "restored from a backup of its database");
            assertThat(run("inspect").expect(0).out()).contains("Sound. Messages read: 0");
        }
    }

    private static long nextTransaction(TestDatabase in) {
        return Long.parseLong(in.sql("SELECT pg_current_xact_id()").get(0));
    }
}
