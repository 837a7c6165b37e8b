package dev.waybill.tests.newcomer;

import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Client.Reply;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;

/** The example's HTTP API, as one submitter. A task is named by its {@code Location}. */
final class TaskClient {
    static final String TASKS = "/background-task/api/tasks";

    /** The product of two primes of 25 and 26 digits, which the example gives up on. */
    static final String TOO_HARD = "10000000000000000000000083000000000000000000000091";

    private final Client http;
    private final String cookie;

    TaskClient(Server server) {
        http = new Client(server.address());
        cookie = http.get(TASKS).expect(200).header("Set-Cookie").replaceFirst(";.*", "");
    }

    Reply get(String path) {
        return http.get(path, "Cookie", cookie);
    }

    Reply post(String body) {
        return http.send("POST", TASKS, body, "Cookie", cookie);
    }

    String submit(String number) {
        return http.post(TASKS, Map.of("number", number), "Cookie", cookie)
                .expect(202)
                .header("Location");
    }

    JsonObject awaitOutcome(String task) {
        return await().atMost(Command.PATIENCE)
                .until(
                        () -> get(task).expect(200).object(),
                        read -> !read.getString("status").equals("PENDING"));
    }

    List<JsonObject> list() {
        return get(TASKS).expect(200).array().getValuesAs(JsonObject.class);
    }
}
