package dev.waybill.tests.newcomer;

import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Client.Reply;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;

/** A user of {@code examples/queued-commands}. */
record CommandsClient(Client http) {
    static final String COMMANDS = "/queued-commands/api/commands/";

    private static Path war;

    CommandsClient(Server server) {
        this(new Client(server.address()));
    }

    /** A copy of the example, built once by Maven. */
    static synchronized String war() throws IOException {
        if (war == null) {
            Newcomer newcomer = new Newcomer().withThisBuildInstalled();
            Path project = newcomer.copy(Newcomer.SOURCE.resolve("examples/queued-commands"), "my commands");
            newcomer.run(project, "mvn package");
            war = project.resolve("target/queued-commands.war");
        }
        return war.toString();
    }

    String queue(String id, String statement, Map<String, ?> parameters) {
        http.put(COMMANDS + id, Map.of("statement", statement, "parameters", parameters))
                .expect(202);
        return id;
    }

    JsonObject awaitAnswer(String id) {
        Reply reply = await().atMost(Command.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> http.get(COMMANDS + id), answer -> answer.status() != 404);
        return reply.expect(200).object();
    }

    JsonObject run(String statement, Map<String, ?> parameters) {
        return awaitAnswer(queue(UUID.randomUUID().toString(), statement, parameters));
    }

    String balanceOf(String account) {
        return run("balance", Map.of("account", account))
                .getJsonArray("rows")
                .getJsonObject(0)
                .getString("balance");
    }

    /** Returns the status: 204, or 404 if there was none. */
    int discardAnswer(String id) {
        return http.send("DELETE", COMMANDS + id, null).status();
    }
}
