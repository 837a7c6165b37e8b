package dev.waybill.tests;

import static dev.waybill.tests.support.Client.HOSTS;
import static dev.waybill.tests.support.Client.move;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Client.Reply;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WaybillServe;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The insurance application's rules, over HTTP on a real server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InsuranceRulesIT {
    private static final String CHANGES = "/api/address-changes";
    private static final String REGIONAL_MEMBER = "M1002";

    private static Server server;
    private static Client ann;
    private static Client bob;
    private static Client anonymous;

    Server demo(Map<String, String> settings) {
        WaybillServe serve = WaybillServe.with("--demo");
        settings.forEach(serve::set);
        return serve;
    }

    Path log(Server stopped) {
        return stopped.data().resolve("logs/server.0.log");
    }

    /** Calls that a simulated host is sitting on must not hold up the stop until they time out. */
    void leaveACallInFlight() {
        ann.setHost("health", true, 600_000);
        awaitHostState(ann.submit(move("M1090", "20 Last Street")), "retirement", "APPLIED");
    }

    @BeforeAll
    void start() {
        server = demo(Map.of(
                "INSURANCE_HOST_ATTEMPTS", "2",
                "INSURANCE_HOST_TIMEOUT_SECONDS", "3600",
                "INSURANCE_CALLBACK_CLAIM_SECONDS", "8"));
        server.start();
        ann = server.client("agent1");
        bob = server.client("agent2");
        anonymous = new Client(server.address());
    }

    @AfterAll
    void stop() throws IOException {
        leaveACallInFlight();
        server.close();
        // Every address that these tests submit is in some "Street".
        assertThat(Files.readString(log(server))).contains("could not process").doesNotContain(" Street");
    }

    @BeforeEach
    void healTheHosts() {
        for (String host : HOSTS) {
            ann.put("/api/demo/hosts/" + host, Map.of("online", true, "delayMillis", 0, "failingMembers", List.of()))
                    .expect(200);
        }
    }

    @Test
    void aPickedPlanLeavesBothHostsAgreeingAndPickingItAgainChangesNothing() {
        String reference = openCallback("1 Plan Street");
        JsonObject callback = callback(reference).orElseThrow();
        assertThat(callback.getString("phone")).isEqualTo("(916) 555-0142");
        assertThat(callback.getString("reason")).contains("is not valid in");
        String plan = callback.getJsonArray("plans").getString(1);

        ann.post(path(reference, "resolve"), Map.of("plan", "Gold Plated")).expect(422);
        ann.post(path(reference, "resolve"), Map.of("plan", plan)).expect(202);
        ann.post(path(reference, "resolve"), Map.of("plan", plan)).expect(202);
        act(bob, reference, "withdraw").expect(409);

        assertThat(ann.awaitStatus(reference, "RESOLVED").getString("resolution"))
                .isEqualTo("PLAN_CHANGED");
        assertBothHostsHold(REGIONAL_MEMBER, "1 Plan Street");
        assertThat(ann.held("health", REGIONAL_MEMBER).getString("plan")).isEqualTo(plan);
        assertThat(ann.applied("health", REGIONAL_MEMBER)).containsOnlyOnce(reference);
        assertThat(callback(reference)).isEmpty();
    }

    @Test
    void aLaterChangeSupersedesACallbackAndWithdrawingItRestoresTheAddressBeforeBoth() {
        String home = ann.held("health", REGIONAL_MEMBER).getString("street");
        String first = openCallback("2 First Street");
        String second = openCallback("3 Second Street");

        assertThat(ann.awaitStatus(first, "RESOLVED").getString("resolution")).isEqualTo("SUPERSEDED");
        assertThat(callback(first)).isEmpty();
        for (String action : List.of("take", "resolve", "withdraw")) {
            assertThat(code(act(ann, first, action).expect(409))).isEqualTo("CALLBACK_CLOSED");
        }

        act(ann, second, "withdraw").expect(202);
        assertThat(ann.awaitStatus(second, "RESOLVED").getString("resolution")).isEqualTo("WITHDRAWN");
        assertBothHostsHold(REGIONAL_MEMBER, home);
    }

    @Test
    void withdrawingAMistakeBringsBackAnEarlierChangeThatAHostHadFailedOn() {
        ann.put("/api/demo/hosts/retirement", Map.of("failingMembers", List.of(REGIONAL_MEMBER)))
                .expect(200);
        Map<String, String> valid = new HashMap<>(move(REGIONAL_MEMBER, "21 Valid Street"));
        valid.put("state", ann.held("health", REGIONAL_MEMBER).getString("state"));
        awaitHostState(ann.submit(valid), "retirement", "FAILED");
        healTheHosts();
        String mistake = openCallback("22 Mistaken Street");

        act(ann, mistake, "withdraw").expect(202);
        ann.awaitStatus(mistake, "RESOLVED");
        assertBothHostsHold(REGIONAL_MEMBER, "21 Valid Street");
    }

    @Test
    void ofTwoAgentsWhoTakeACallbackAtOnceOneGetsIt() {
        String reference = openCallback("4 Race Street");
        assertThat(together(2, i -> act(i == 0 ? ann : bob, reference, "take").status()))
                .containsExactlyInAnyOrder(200, 409);
    }

    @Test
    void aCallbackIsFreedByReleaseByNoAnswerAndByTime() {
        String reference = openCallback("5 Claim Street");
        act(ann, reference, "take").expect(200);
        assertThat(code(act(bob, reference, "release").expect(409))).isEqualTo("CALLBACK_TAKEN");
        act(ann, reference, "release").expect(200);

        act(bob, reference, "take").expect(200);
        JsonObject unanswered = act(bob, reference, "no-answer").expect(200).object();
        assertThat(unanswered.getInt("unansweredCalls")).isEqualTo(1);
        assertThat(unanswered).doesNotContainKey("takenBy");

        assertThat(act(ann, reference, "take").object().getString("takenBy")).isEqualTo("agent1");
        act(bob, reference, "take").expect(409);
        await().atMost(Command.PATIENCE)
                .until(() -> !callback(reference).orElseThrow().containsKey("takenBy"));
        assertThat(act(bob, reference, "take").expect(200).object().getInt("unansweredCalls"))
                .isEqualTo(1);
    }

    @Test
    void theListOfCallbacksIsSentAgainOnlyWhenItChanges() {
        openCallback("6 Tag Street");
        await().atMost(Command.PATIENCE)
                .until(() -> ann.get("/api/callbacks").body().contains("\"retirement\":{\"state\":\"APPLIED\""));
        String tag = ann.get("/api/callbacks").header("ETag");
        ann.get("/api/callbacks", "If-None-Match", tag).expect(304);

        openCallback("7 Tag Street");
        ann.get("/api/callbacks", "If-None-Match", tag).expect(200);
    }

    @Test
    void anOutageDelaysOnlyItsOwnHalfAndOutlastsTheAttemptsThatPoisonUsesUp() {
        ann.setHost("retirement", false, 0);
        List<String> waiting =
                List.of(ann.submit(move("M1010", "8 Outage Street")), ann.submit(move("M1010", "9 Outage Street")));
        awaitHostState(waiting.get(1), "health", "APPLIED");
        awaitHostState(waiting.get(0), "retirement", "DELAYED");

        // Three dead letters in a row take three times as long as the outage's changes would take to die.
        failHealthFor("M1011");
        for (int i = 0; i < 3; i++) {
            ann.awaitStatus(ann.submit(move("M1011", i + " Clock Street")), "NEEDS_CALLBACK");
        }
        assertThat(ann.change(waiting.get(0)).getString("status")).isEqualTo("PENDING");

        ann.setHost("retirement", true, 0);
        waiting.forEach(reference -> ann.awaitStatus(reference, "COMPLETED"));
        assertThat(ann.applied("retirement", "M1010")).isEqualTo(waiting);
        supersedeCallbackOf("M1011");
    }

    @Test
    void aChangeThatAHostCannotProcessBecomesACallbackAndHoldsUpNoOther() {
        failHealthFor("M1020");
        String poison = ann.submit(move("M1020", "10 Poison Street"));
        ann.awaitStatus(ann.submit(move("M1021", "11 Healthy Street")), "COMPLETED");
        ann.awaitStatus(poison, "NEEDS_CALLBACK");
        assertThat(callback(poison).orElseThrow().getString("reason")).contains("health plan system could not process");

        healTheHosts();
        act(ann, poison, "resolve").expect(202);
        assertThat(ann.awaitStatus(poison, "RESOLVED").getString("resolution")).isEqualTo("RETRIED");
        assertBothHostsHold("M1020", "10 Poison Street");
    }

    @Test
    void changesSubmittedAtOnceForOneMemberReachBothHostsInTheOrderOfTheirVersions() {
        List<String> references =
                together(100, i -> (i % 2 == 0 ? ann : bob).submit(move("M1030", i + " Rush Street")));

        List<String> byVersion = references.stream()
                .map(reference -> ann.awaitStatus(reference, "COMPLETED"))
                .sorted(Comparator.comparingInt(change -> change.getInt("version")))
                .map(change -> change.getString("reference"))
                .toList();
        HOSTS.forEach(host -> assertThat(ann.applied(host, "M1030")).isEqualTo(byVersion));
    }

    @Test
    void aKeyMakesOneChangeForOneAgent() {
        String[] key = {"Idempotency-Key", "form-1"};
        List<String> repeats = together(8, i -> ann.submit(move("M1040", "12 Once Street"), key));
        assertThat(repeats).containsOnly(repeats.get(0));
        assertThat(code(ann.post(CHANGES, move("M1040", "13 Other Street"), key).expect(422)))
                .isEqualTo("KEY_REUSED");

        String bobs = bob.submit(move("M1040", "13 Other Street"), key);
        ann.awaitStatus(bobs, "COMPLETED");
        assertThat(ann.applied("health", "M1040")).containsExactly(repeats.get(0), bobs);
    }

    @Test
    void whatIsTypedLooselyReachesTheHostsClean() {
        String reference = ann.submit(Map.of(
                "memberId",
                " m1050 ",
                "street",
                " 14  東京 Street\r\n",
                "city",
                "San José",
                "state",
                " California ",
                "zip",
                "951131234"));
        ann.awaitStatus(reference, "COMPLETED");

        JsonObject held = ann.held("retirement", "M1050");
        assertThat(List.of("street", "city", "state", "zip"))
                .map(held::getString)
                .containsExactly("14 東京 Street", "San José", "CA", "95113-1234");
    }

    @Test
    void eachBadFieldGetsItsOwnMessage() {
        Map<String, String> fields = new HashMap<>(move("M1060", " "));
        fields.put("zip", "123");
        Reply reply = ann.post(CHANGES, fields).expect(422);

        assertThat(reply.header("Content-Type")).startsWith("application/problem+json");
        assertThat(reply.object().getJsonArray("errors").getValuesAs((JsonObject error) -> error.getString("pointer")))
                .containsExactly("#/street", "#/zip");
        assertThat(ann.post(CHANGES, move("M9999", "15 Nobody Street"))
                        .expect(422)
                        .body())
                .contains("no member M9999");
    }

    @Test
    void aBodyThatCannotBeReadIsRefusedWithItsCause() {
        assertThat(code(ann.send("POST", CHANGES, "{\"memberId\":").expect(400)))
                .isEqualTo("BAD_REQUEST");
        assertThat(code(ann.send("POST", CHANGES, "[]").expect(400))).isEqualTo("BAD_REQUEST");
        assertThat(code(ann.send("POST", CHANGES, "{\"a\":" + "[".repeat(8000)).expect(400)))
                .isEqualTo("BAD_REQUEST");
        assertThat(code(ann.send("POST", CHANGES, " ".repeat(9000)).expect(413)))
                .isEqualTo("TOO_LARGE");
        assertThat(code(ann.send("POST", CHANGES, "{}", "Content-Type", "text/plain")
                        .expect(415)))
                .isEqualTo("NOT_JSON");
        assertThat(code(ann.get(CHANGES + "/NONE").expect(404))).isEqualTo("NOT_FOUND");
        assertThat(code(ann.send("DELETE", CHANGES, null).expect(405))).isEqualTo("METHOD_NOT_ALLOWED");
    }

    @Test
    void aMemberIsFoundByNumberNameOrReference() {
        String reference = ann.submit(move("M1070", "16 Search Street"));
        assertThat(search("m1070")).containsExactly("M1070");
        assertThat(search(reference.replace("-", " "))).containsExactly("M1070");
        assertThat(search("OKAFOR, daniel")).containsExactly("M1002");
        assertThat(search("jose nunez")).containsExactly("M1006");
        assertThat(search("grace o’connor")).containsExactly("M1005");
        assertThat(search("zz%")).isEmpty();
    }

    @Test
    void agentsAddNoMembersAndTheDemoTakesNoRealOnes() {
        Map<String, String> member = new HashMap<>(move("R1", "17 Real Street"));
        member.putAll(Map.of("name", "Ada Real", "phone", "555-0100", "plan", "Some Plan"));

        ann.put("/api/members/R1", member).expect(403);
        assertThat(code(server.client("admin").put("/api/members/R1", member).expect(409)))
                .isEqualTo("DEMO_RUNNING");
    }

    @ParameterizedTest
    @CsvSource({
        "POST,address-changes",
        "GET,address-changes/X",
        "GET,callbacks",
        "POST,callbacks/X/take",
        "POST,callbacks/X/release",
        "POST,callbacks/X/no-answer",
        "POST,callbacks/X/resolve",
        "POST,callbacks/X/withdraw",
        "GET,desk",
        "POST,member-search",
        "GET,members/M1001",
        "PUT,members/M1001",
        "GET,session",
        "DELETE,session",
        "GET,demo/hosts/health",
        "PUT,demo/hosts/health",
        "GET,demo/hosts/health/members/M1001"
    })
    void aRouteIsClosedWithoutTheRightPassword(String method, String route) {
        String body = method.startsWith("P") ? "{}" : null;
        // A name for each case, since the sixth failure of one account is throttled.
        String name = "guess" + Integer.toHexString((method + route).hashCode());
        Client wrong = new Client(server.address(), name, server.password("agent1"));

        assertThat(code(anonymous.send(method, "/api/" + route, body).expect(401)))
                .isEqualTo("NOT_SIGNED_IN");
        wrong.send(method, "/api/" + route, body).expect(401);
    }

    @Test
    void aKnownAgentWithAWrongPasswordIsRefused() {
        new Client(server.address(), "agent1", "not the password at all")
                .get("/api/desk")
                .expect(401);
    }

    @Test
    void onlyTheApplicationItselfMayCallASimulatedHost() {
        for (Client outsider : List.of(anonymous, server.client("admin"))) {
            outsider.get("/simulated-hosts/health/status").expect(401);
            outsider.put("/simulated-hosts/health/members/M1001/address", Map.of())
                    .expect(401);
        }
    }

    @Test
    void aSessionWritesOnlyWithItsTokenFromItsOwnOriginUntilItEnds() {
        Map<String, String> login = Map.of("username", "agent1", "password", server.password("agent1"));
        Reply signedIn = anonymous.post("/api/session", login).expect(200);
        assertThat(signedIn.header("Set-Cookie")).contains("HttpOnly", "SameSite=Strict");
        String cookie = signedIn.header("Set-Cookie").replaceFirst(";.*", "");
        String token = signedIn.object().getString("csrfToken");
        Map<String, String> change = move("M1080", "18 Cookie Street");

        anonymous.post(CHANGES, change, "Cookie", cookie).expect(403);
        anonymous
                .post(CHANGES, change, "Cookie", cookie, "X-CSRF-Token", token, "Origin", "https://other.example")
                .expect(403);
        ann.post(CHANGES, change, "Origin", "https://other.example").expect(403);
        anonymous.post(CHANGES, change, "Cookie", cookie, "X-CSRF-Token", token).expect(202);

        Reply renewed = anonymous.post("/api/session", login, "Cookie", cookie).expect(200);
        anonymous.get("/api/desk", "Cookie", cookie).expect(401);
        cookie = renewed.header("Set-Cookie").replaceFirst(";.*", "");
        anonymous.get("/api/desk", "Cookie", cookie).expect(200);
        anonymous
                .send(
                        "DELETE",
                        "/api/session",
                        null,
                        "Cookie",
                        cookie,
                        "X-CSRF-Token",
                        renewed.object().getString("csrfToken"))
                .expect(204);
        anonymous.get("/api/desk", "Cookie", cookie).expect(401);
    }

    @Test
    void thePageMayRunOnlyItsOwnScriptsAndCannotBeFramed() {
        assertThat(anonymous.get("/").expect(200).header("Content-Security-Policy"))
                .contains("script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }

    /** Moves the member with a regional plan to a state other than the one that it covers. */
    private static String openCallback(String street) {
        Map<String, String> change = new HashMap<>(move(REGIONAL_MEMBER, street));
        change.put(
                "state", ann.held("health", REGIONAL_MEMBER).getString("state").equals("NV") ? "TX" : "NV");
        String reference = ann.submit(change);
        ann.awaitStatus(reference, "NEEDS_CALLBACK");
        return reference;
    }

    private void supersedeCallbackOf(String member) {
        healTheHosts();
        ann.awaitStatus(ann.submit(move(member, "19 Tidy Street")), "COMPLETED");
    }

    private static Optional<JsonObject> callback(String reference) {
        return ann.get("/api/callbacks").expect(200).array().stream()
                .map(JsonValue::asJsonObject)
                .filter(callback -> callback.getString("reference").equals(reference))
                .findFirst();
    }

    private static Reply act(Client agent, String reference, String action) {
        return agent.send("POST", path(reference, action), null);
    }

    private static String path(String reference, String action) {
        return "/api/callbacks/" + reference + "/" + action;
    }

    private static String code(Reply problem) {
        return problem.object().getString("code");
    }

    private static List<String> search(String query) {
        return ann.post("/api/member-search", Map.of("query", query))
                .expect(200)
                .array()
                .getValuesAs((JsonObject member) -> member.getString("memberId"));
    }

    private static void failHealthFor(String member) {
        ann.put("/api/demo/hosts/health", Map.of("failingMembers", List.of(member)))
                .expect(200);
    }

    private static void awaitHostState(String reference, String host, String state) {
        await().atMost(Command.PATIENCE)
                .until(
                        () -> ann.change(reference)
                                .getJsonObject("hosts")
                                .getJsonObject(host)
                                .getString("state"),
                        state::equals);
    }

    private static void assertBothHostsHold(String member, String street) {
        HOSTS.forEach(host ->
                assertThat(ann.held(host, member).getString("street")).as(host).isEqualTo(street));
    }

    private static <T> List<T> together(int count, IntFunction<T> task) {
        List<CompletableFuture<T>> running = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> task.apply(i), work -> new Thread(work).start()))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
