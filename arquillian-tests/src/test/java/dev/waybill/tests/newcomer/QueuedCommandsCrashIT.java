package dev.waybill.tests.newcomer;

import static dev.waybill.tests.newcomer.QueuedCommandsIT.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Postgres;
import dev.waybill.tests.support.WaybillServe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code examples/queued-commands} runs each command once, whatever is killed or stopped. */
@Tag("slow")
class QueuedCommandsCrashIT {
    private static final String PREPARED = "max_prepared_transactions=40";
    private static final Map<String, ?> ONE = Map.of("account", "Ada", "amount", 1);

    private WaybillServe server;
    private CommandsClient client;

    @BeforeEach
    void build() throws IOException {
        server = WaybillServe.with("--deploy", CommandsClient.war());
        client = new CommandsClient(server);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void killsUnderLoadLoseAndRepeatNothing() {
        server.start();
        client.run("open-account", Map.of("account", "Ada"));

        assertThat(client.balanceOf("Ada")).isEqualTo("0.00");
        assertEachRanOnce(depositThroughKills(2));
    }

    @Test
    void onPostgresARefusalIsAnsweredAndAnOutageOrAKillLosesNothing() throws Exception {
        try (Postgres postgres = new Postgres().start(PREPARED)) {
            postgres.sql("postgres", "CREATE USER teller PASSWORD '" + Postgres.PASSWORD + "'");
            postgres.sql("postgres", "CREATE DATABASE bank OWNER teller");
            postgres.addTo(server, "DEFAULT", "bank", "teller").start();
            client.run("open-account", Map.of("account", "Ada"));
            assertRefused(client.run("withdraw", ONE), "constraint");
            assertRefused(client.run("add-note", Map.of("account", "Nobody", "note", "a")), "missing");

            postgres.stop();
            client.queue("patient", "add-note", Map.of("account", "Ada", "note", "waited"));
            // More deliveries than it has attempts.
            await().atMost(Command.PATIENCE).until(() -> deliveriesOfTheFirstCommand() > 3);
            postgres.start(PREPARED);
            assertThat(client.awaitAnswer("patient").getString("outcome")).isEqualTo("DONE");
            assertThat(postgres.sql("bank", "SELECT note FROM account_note")).containsExactly("waited");

            assertEachRanOnce(depositThroughKills(1));
            assertThat(postgres.sql("bank", "SELECT gid FROM pg_prepared_xacts"))
                    .isEmpty();
            server.close();
        }
    }

    /** Returns how many deposits there were. After each kill the client repeats all its requests, answered or not. */
    private int depositThroughKills(int kills) {
        var tried = new AtomicInteger();
        for (int kill = 0; kill < kills; kill++) {
            int first = tried.get();
            CompletableFuture<Void> load = CompletableFuture.runAsync(
                    () -> {
                        while (true) {
                            client.queue("d" + tried.getAndIncrement(), "deposit", ONE);
                        }
                    },
                    task -> new Thread(task).start());
            client.awaitAnswer("d" + (first + 30));
            server.kill();
            assertThat(load)
                    .failsWithin(Command.PATIENCE)
                    .withThrowableThat()
                    .withCauseInstanceOf(UncheckedIOException.class);

            server.start();
            for (int deposit = 0; deposit < tried.get(); deposit++) {
                client.queue("d" + deposit, "deposit", ONE);
            }
        }
        return tried.get();
    }

    private void assertEachRanOnce(int deposits) {
        assertThat(client.balanceOf("Ada")).isEqualTo(deposits + ".00");
        for (int deposit = 0; deposit < deposits; deposit++) {
            assertThat(client.awaitAnswer("d" + deposit).getString("outcome")).isEqualTo("DONE");
            assertThat(client.discardAnswer("d" + deposit)).isEqualTo(204);
            assertThat(client.discardAnswer("d" + deposit)).isEqualTo(404);
        }
    }

    private int deliveriesOfTheFirstCommand() {
        var waiting = server.client("admin")
                .get("/waybill/api/queues/queued-commands.commands/messages")
                .expect(200)
                .array();
        return waiting.isEmpty()
                ? 0
                : waiting.getJsonObject(0).getJsonObject("properties").getInt("JMSXDeliveryCount");
    }
}
