package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.tests.samples.IdleResource;
import dev.waybill.tests.samples.ledger.Teller;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Postgres;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One SIGKILL meets a transaction at each step of a two-phase commit between Waybill and PostgreSQL. */
class TwoPhaseKillIT {
    /** Each says who has prepared or committed so far. */
    private static final List<String> UNDECIDED =
            List.of("working", "prepare-neither", "prepare-waybill", "prepare-both");

    private static final List<String> DECIDED = List.of("commit-neither", "commit-waybill", "commit-both");

    @Test
    void onTheFileStoreBothAgreeAfterTheRestart() throws Exception {
        killAtEachStep(false);
    }

    @Test
    @Tag("slow")
    void onPostgreSqlBothAgreeAfterTheRestart() throws Exception {
        killAtEachStep(true);
    }

    private static void killAtEachStep(boolean storeInPostgres) throws Exception {
        Path war = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "ledger.war").addClasses(Teller.class, IdleResource.class));
        ExecutorService callers = Executors.newCachedThreadPool();
        WaybillServe server = WaybillServe.with("--deploy", war.toString());
        try (Postgres postgres = new Postgres().start("max_prepared_transactions=10", "fsync=off")) {
            TestDatabase bank = postgres.newEmptyDatabase();
            bank.sql("CREATE TABLE ledger (entry text)");
            String password = Workspace.secret(TestDatabase.PASSWORD);
            postgres.addTo(server, "BANK", bank.name(), TestDatabase.OWNER)
                    .set("WAYBILL_DATASOURCE_BANK_PASSWORD_FILE", password);
            if (storeInPostgres) {
                server.set("WAYBILL_URL", postgres.newEmptyDatabase().urlWithoutPassword())
                        .set("WAYBILL_STORE_PASSWORD_FILE", password);
            }
            server.start();
            var teller = new Client(server.address());
            for (String step :
                    Stream.concat(UNDECIDED.stream(), DECIDED.stream()).toList()) {
                teller.get("/ledger/order?step=" + step).expect(200);
                var unused = callers.submit(() -> teller.get("/ledger/book?step=" + step));
                server.command().awaitOutput("stopped at " + step + ".");
            }
            assertThat(inDoubt(server)).as("in doubt in Waybill").isEqualTo(3);
            assertThat(bank.sql("SELECT gid FROM pg_prepared_xacts")).hasSize(3);
            assertThat(texts(server, "receipts")).containsExactly("commit-waybill", "commit-both");
            assertThat(bank.sql("TABLE ledger")).containsExactly("commit-both");

            server.kill();
            server.start();

            await().atMost(Command.PATIENCE).untilAsserted(() -> {
                assertThat(inDoubt(server)).isZero();
                assertThat(bank.sql("SELECT gid FROM pg_prepared_xacts")).isEmpty();
            });
            assertThat(bank.sql("TABLE ledger")).containsExactlyInAnyOrderElementsOf(DECIDED);
            assertThat(texts(server, "receipts")).containsExactlyInAnyOrderElementsOf(DECIDED);
            List<String> orders = UNDECIDED.stream()
                    .map(step -> server.client("admin")
                            .send("POST", "/waybill/api/queues/orders/receive?wait=120&lease=600", null)
                            .expect(200)
                            .body())
                    .toList();
            assertThat(orders).containsExactlyInAnyOrderElementsOf(UNDECIDED);
            assertThat(texts(server, "orders")).hasSameSizeAs(UNDECIDED);
        } finally {
            callers.shutdownNow();
            if (server.command() != null) {
                server.kill();
            }
        }
    }

    private static int inDoubt(WaybillServe server) {
        return server.client("admin")
                .get("/waybill/api/transactions")
                .expect(200)
                .array()
                .size();
    }

    private static List<String> texts(WaybillServe server, String queue) {
        return server.shell("waybill export " + queue + " 2>/dev/null")
                .awaitSuccess()
                .lines()
                .map(line -> line.replaceFirst(".*\"body\":\"([^\"]*)\".*", "$1"))
                .toList();
    }
}
