package dev.waybill.tests.newcomer;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.waybill.tests.newcomer.TaskClient.TASKS;
import static dev.waybill.tests.newcomer.TaskClient.TOO_HARD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.waybill.api.Waybill;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.support.Chromium;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Client.Reply;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import jakarta.jms.JMSContext;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A copy of {@code examples/background-task}, built by Maven and run by {@code waybill serve}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BackgroundTaskIT {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Path war;
    private static WaybillServe server;
    private static TaskClient unlucky;
    private static String tooHard;

    private final TaskClient user = new TaskClient(server);

    @BeforeAll
    static void buildAndServe() throws IOException {
        Newcomer newcomer = new Newcomer().withThisBuildInstalled();
        Path project = newcomer.copy(Newcomer.SOURCE.resolve("examples/background-task"), "my tasks");
        newcomer.run(project, "mvn package");
        war = project.resolve("target/background-task.war");
        server = WaybillServe.with("--deploy", war.toString()).started();
        // Its attempts run beside the other tests.
        unlucky = new TaskClient(server);
        tooHard = unlucky.submit(TOO_HARD);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void aPostIsAcceptedAndAnMdbDoesTheWork() {
        Reply accepted = user.post("{\"number\": \"600851475143\", \"label\": \" Zoë's 🧮 \"}")
                .expect(202);

        assertThat(accepted.object().getString("status")).isEqualTo("PENDING");
        assertThat(accepted.header("Retry-After")).isEqualTo("1");
        JsonObject done = user.awaitOutcome(accepted.header("Location"));
        assertThat(done.getString("status")).isEqualTo("DONE");
        assertThat(done.getString("result")).isEqualTo("71 × 839 × 1471 × 6857");
        assertThat(done.getString("label")).isEqualTo("Zoë's 🧮");
        assertThat(user.list()).containsExactly(done);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "2"               | 2
            360               | 2 × 2 × 2 × 3 × 3 × 5
            " 1,018,081\\r\\n" | 1009 × 1009
            "1 001"           | 7 × 11 × 13
            """)
    void aNumberMayBeWrittenAsPeopleWriteIt(String number, String factors) {
        String task = user.post("{\"number\": " + number + "}").expect(202).header("Location");

        assertThat(user.awaitOutcome(task).getString("result")).isEqualTo(factors);
    }

    @Test
    void badInputIsAProblemThatNamesItsCauseAndMakesNoTask() {
        for (String number : List.of("null", "1", "-6", "1.5", "1e99", "\"1,5\"", "\"six\"", "[6]", "9".repeat(61))) {
            assertProblem(user.post("{\"number\": " + number + "}"), 400, "The number");
        }
        for (String label : List.of("x".repeat(81), "a\\nb", "\\ud800")) {
            assertProblem(user.post("{\"number\": 6, \"label\": \"" + label + "\"}"), 400, "The label");
        }
        for (String body : List.of("", "{", "[]", "{\"number\": 6} {}", "{\"a\":" + "[".repeat(4000))) {
            assertProblem(user.post(body), 400, "JSON");
        }
        assertProblem(user.post(" ".repeat(4097)), 413, "4096 bytes");
        assertThat(user.list()).isEmpty();
    }

    @Test
    void textThatIsNotUtf8IsRefusedRatherThanAltered() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.address().resolve(TASKS))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"number\": 6, \"label\": \"café\"}", ISO_8859_1))
                .build();

        assertThat(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body())
                .contains("400", "UTF-8");
    }

    @Test
    @Tag("slow")
    void aRetentionThatCannotBeReadFailsTheStart() {
        try (WaybillServe other = WaybillServe.with("--deploy", war.toString()).set("TASKS_RETENTION", "30 days")) {
            assertThat(other.launch().awaitFailure()).contains("TASKS_RETENTION", "'30 days'");
        }
    }

    @Test
    void somebodyElsesTaskAnswersLikeAnUnknownOne() {
        Reply unknown = user.get(TASKS + "/" + UUID.randomUUID());

        assertProblem(unknown, 404, "no such task");
        assertThat(user.get(tooHard).expect(404).body()).isEqualTo(unknown.body());
        assertThat(new Client(server.address()).get(tooHard).expect(404).body()).isEqualTo(unknown.body());
        assertThat(user.list()).isEmpty();
        assertThat(unlucky.get(tooHard).expect(200).header("Cache-Control")).isEqualTo("no-store");
    }

    @Test
    void aPostThatAnotherSitesPageCouldMakeIsRefusedAndReplacesNoCookie() throws Exception {
        HttpRequest.Builder untyped = HttpRequest.newBuilder(server.address().resolve(TASKS))
                .POST(HttpRequest.BodyPublishers.ofString("{\"number\": 6}"));
        List<HttpRequest> requests = new ArrayList<>(List.of(untyped.build()));
        for (String type : List.of("text/plain", "application/x-www-form-urlencoded", "multipart/form-data")) {
            requests.add(untyped.copy().header("Content-Type", type).build());
        }

        for (HttpRequest request : requests) {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as("%s", request.headers()).isEqualTo(415);
            assertThat(response.headers().allValues("Set-Cookie")).isEmpty();
        }
        assertThat(user.get(TASKS).header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
    }

    @Test
    @Order(1)
    void thePageShowsEachStateKeepsTextAsTextAndSurvivesAReload() {
        String markup = "<img src=x onerror=alert(1)>";
        List<String> faults = new ArrayList<>();
        try (Chromium chromium = new Chromium()) {
            Page page = chromium.newPage();
            page.onPageError(faults::add);
            page.navigate(server.address().resolve("background-task/").toString());
            Locator rows = page.getByRole(AriaRole.LISTITEM);
            assertThat(page.getByText("None yet.")).isVisible();

            page.getByText("one that fails").click();
            page.keyboard().press("Enter");
            assertThat(rows.locator(".status")).hasText("Pending");
            page.getByLabel("Label").fill(markup);
            page.getByLabel("Number").fill("twelve");
            page.keyboard().press("Enter");
            assertThat(page.getByRole(AriaRole.ALERT)).containsText("must be a whole number");
            page.getByLabel("Number").fill("12");
            page.keyboard().press("Enter");
            assertThat(rows.first()).containsText("12 = 2 × 2 × 3");
            page.reload();

            assertThat(rows.locator(".status")).hasText(new String[] {"Done", "Failed"});
            assertThat(rows.first().getByRole(AriaRole.HEADING)).hasText(markup);
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void aDeadLetteredTaskReadsAsFailed() {
        JsonObject failed = unlucky.awaitOutcome(tooHard);

        assertThat(failed.getString("status")).isEqualTo("FAILED");
        assertThat(failed).containsOnlyKeys("id", "label", "number", "status", "expiresAt");
    }

    /** The second run keeps tasks for a second, so a repeated message that finished one again would delete it. */
    @Test
    @Order(Integer.MAX_VALUE)
    void resultsSurviveAKillAndRepeatedMessagesUntilTheyExpire() throws SQLException {
        String old = user.submit("1001");
        JsonObject done = user.awaitOutcome(old);
        JsonObject failed = unlucky.awaitOutcome(tooHard);
        server.kill();
        try (var store = store();
                JMSContext jms = store.createContext()) {
            jms.createProducer().send(jms.createQueue("background-task.work"), done.getString("id"));
            jms.createProducer().send(jms.createQueue("background-task.failed"), done.getString("id"));
        }

        server.set("TASKS_RETENTION", "PT1S").start();
        String brief = user.submit("6");
        await().atMost(Command.PATIENCE).until(() -> user.get(brief).status() == 404);

        assertThat(user.list()).containsExactly(done);
        assertThat(unlucky.list()).containsExactly(failed);
        server.close();
        assertThat(storedIds()).contains(done.getString("id")).noneMatch(brief::endsWith);
        try (var store = store()) {
            assertThat(List.of("background-task.work", "background-task.failed", Waybill.DEAD_LETTER_QUEUE))
                    .allSatisfy(
                            queue -> assertThat(Waybill.of(store).depth(queue)).isZero());
        }
    }

    private static void assertProblem(Reply reply, int status, String words) {
        assertThat(reply.expect(status).header("Content-Type")).startsWith("application/problem+json");
        assertThat(reply.object().getInt("status")).isEqualTo(status);
        assertThat(reply.object().getString("detail")).contains(words);
    }

    private static WaybillConnectionFactory store() {
        return new WaybillConnectionFactory("waybill:file:" + server.data().resolve("store"));
    }

    private static List<String> storedIds() throws SQLException {
        String url = "jdbc:h2:" + server.data().resolve("database/default") + ";IFEXISTS=TRUE";
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet row = connection.createStatement().executeQuery("SELECT id FROM task")) {
            List<String> ids = new ArrayList<>();
            while (row.next()) {
                ids.add(row.getString(1));
            }
            return ids;
        }
    }
}
