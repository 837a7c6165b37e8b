package dev.waybill.tests.newcomer;

import static dev.waybill.tests.newcomer.CommandsClient.COMMANDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.WaybillServe;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A copy of {@code examples/queued-commands}, built by Maven and run by {@code waybill serve}. */
class QueuedCommandsIT {
    private static WaybillServe server;
    private static CommandsClient client;

    @BeforeAll
    static void buildAndServe() throws IOException, SQLException {
        server = WaybillServe.with("--deploy", CommandsClient.war());
        // A table that lacks a column, so that one statement fails through no fault of its commands.
        try (Connection h2 =
                DriverManager.getConnection("jdbc:h2:" + server.data().resolve("database/default"))) {
            h2.createStatement().execute("CREATE TABLE account_note (account VARCHAR(80))");
        }
        server.start();
        client = new CommandsClient(server);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void theReadmesCommandsGiveItsOutput() throws IOException {
        Guide readme = Guide.read("examples/queued-commands/README.md");
        String commands = readme.commands().get(1).replace(":8080/", ":" + server.port() + "/");

        assertThat(server.shell(commands).awaitSuccess())
                .contains(readme.outputs().get(0));
    }

    @Test
    void aRetryRunsNothingEvenAfterItsAnswerIsTaken() {
        client.run("Open_Account ", Map.of("ACCOUNT", " Bo "));
        client.queue("retried", "deposit", Map.of("account", "Bo", "amount", "5"));
        assertThat(client.awaitAnswer("retried").getInt("changed")).isEqualTo(1);
        assertThat(client.discardAnswer("retried")).isEqualTo(204);

        client.queue("retried", "deposit", Map.of("account", "Bo", "amount", "5"));

        assertThat(client.balanceOf("Bo")).isEqualTo("5.00");
        assertThat(client.discardAnswer("retried")).isEqualTo(404);
    }

    @Test
    void sqlIsNeverMoreThanAName() {
        String sql = "x'); DROP TABLE account; --";

        assertRefused(client.run("DROP TABLE account", Map.of()), "no such statement", "open-account");
        client.run("open-account", Map.of("account", sql));
        assertThat(client.balanceOf(sql)).isEqualTo("0.00");
    }

    @Test
    void aCommandThatIsWrongOrForbiddenIsAnsweredAndChangesNothing() {
        client.run("open-account", Map.of("account", "Cy"));

        assertRefused(client.run("open-account", Map.of("account", "Cy")), "exists already", "23505");
        assertRefused(client.run("withdraw", Map.of("account", "Cy", "amount", 1)), "constraint");
        assertRefused(client.run("deposit", Map.of("account", "Nobody", "amount", 1)), "No row");
        assertRefused(client.run("deposit", Map.of("account", "Cy", "amount", 0.015)), "two decimals");
        assertRefused(client.run("withdraw", Map.of("account", "Cy", "amount", -1)), "no sign");
        assertRefused(client.run("deposit", Map.of("account", "Cy", "amuont", 1)), "are [amount, account]");
        assertRefused(client.run("deposit", Map.of("account", "Cy", "amount", 1, "currency", "EUR")), "parameters");
        assertThat(client.balanceOf("Cy")).isEqualTo("0.00");
    }

    @Test
    void aDeadLetteredCommandIsAnsweredWithoutItsSql() {
        JsonObject answer = client.run("add-note", Map.of("account", "Di", "note", "hello"));

        assertThat(answer.getString("outcome")).isEqualTo("FAILED");
        assertThat(answer.getString("reason")).contains("ATTEMPTS_EXHAUSTED").doesNotContain("INSERT");
        assertThat(answer.getJsonObject("command").getString("statement")).isEqualTo("add-note");
    }

    @Test
    void anotherSendersUnreadableBodyIsAnsweredUnderItsMessageId() {
        String id = server.client("admin")
                .send("POST", "/waybill/api/queues/queued-commands.commands/messages", "DELETE FROM account")
                .expect(201)
                .object()
                .getString("id");

        assertRefused(client.awaitAnswer(id), "not JSON");
    }

    @Test
    void aRequestThatIsNoCommandIsAProblem() {
        Client http = client.http();

        assertThat(http.send("PUT", COMMANDS + "bad", "{}").expect(400).body()).contains("names no statement");
        assertThat(http.send("PUT", COMMANDS + "bad", "{").expect(400).body()).contains("not JSON");
        assertThat(http.send("PUT", COMMANDS + "bad", " ".repeat(16385))
                        .expect(413)
                        .body())
                .contains("16384 bytes");
        assertThat(http.get(COMMANDS + "it's").expect(400).header("Content-Type"))
                .startsWith("application/problem+json");
    }

    static void assertRefused(JsonObject answer, String... words) {
        assertThat(answer.getString("outcome")).as("%s", answer).isEqualTo("REFUSED");
        assertThat(answer.getString("reason")).contains(words);
    }
}
