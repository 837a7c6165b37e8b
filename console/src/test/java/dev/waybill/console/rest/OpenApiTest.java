package dev.waybill.console.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.DeadLetters;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.console.json.Views;
import dev.waybill.console.web.Entrance;
import dev.waybill.store.postgres.testing.EachStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the OpenAPI document to the routes. {@link RouteFixture} holds every answer in every test to it too. */
class OpenApiTest extends RouteFixture {

    /** These need a tampered store or a key from outside. AdministrationIT runs them. */
    private static final Set<String> NOT_WALKED = Set.of(
            "POST /certificates/import",
            "POST /queues/{name}/signed",
            "POST /quarantine/{id}/release",
            "DELETE /quarantine/{id}");

    private final Set<String> walked = new TreeSet<>();

    @Test
    void itHasExactlyTheRoutesAndTheirParameters() {
        assertThat(OpenApi.OPERATIONS.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(api.routes().stream(), Entrance.OPEN_ROUTES.stream())
                        .toList());
        for (Route route : api.table()) {
            List<String> described = new ArrayList<>();
            OpenApi.OPERATIONS.get(route.toString()).path("parameters").forEach(reference -> {
                JsonNode parameter = OpenApi.resolve(reference);
                if (parameter.get("in").asText().equals("query")) {
                    described.add(parameter.get("name").asText());
                }
            });
            assertThat(described).as("parameters of %s", route).containsExactlyInAnyOrderElementsOf(route.parameters());
        }
        OpenApi.OPERATIONS.forEach((route, operation) -> assertThat(operation.has("security"))
                .as("%s is open", route)
                .isEqualTo(Entrance.OPEN_ROUTES.contains(route)));
        assertThat(OpenApi.DOCUMENT.findValuesAsText("operationId")).doesNotHaveDuplicates();
        assertThat(OpenApi.DOCUMENT.findParents("$ref"))
                .allMatch(reference -> OpenApi.resolve(reference).isObject());
    }

    @Test
    void itHasExactlyTheFieldsThatEachRequestTakes() {
        int tried = 0;
        for (Route route : api.table()) {
            JsonNode schema = OpenApi.resolve(requestSchema(route.toString()));
            if (!schema.isMissingNode()) {
                boolean array = schema.has("items");
                String target = route.toString().split(" ", 2)[1].replaceAll("\\{\\w+}", name);
                String refusal = object(
                                expect(400, call(owner, route.method(), target, array ? "[{'?':0}]" : "{'?':0}")))
                        .getString("detail");
                assertThat(refusal.replaceAll(".*\\[|]", "").split(", "))
                        .as("fields of %s", route)
                        .containsExactlyInAnyOrderElementsOf(
                                OpenApi.names(OpenApi.resolve(array ? schema.get("items") : schema)
                                        .get("properties")));
                tried++;
            }
        }
        assertThat(tried).isGreaterThan(20);
    }

    @Test
    void itHasExactlyTheConstants() {
        Map<String, Enum<?>[]> enums = Map.of(
                "Right", Right.values(),
                "MessageState", FoundMessage.State.values(),
                "Reason", DeadLetters.Reason.values(),
                "QueueKind", QueueStatus.Kind.values(),
                "Finding/properties/kind", Finding.Kind.values(),
                "MessageEvent/properties/kind", MessageEvent.Kind.values(),
                "Operation/properties/state", Operation.State.values(),
                "Trigger/properties/state", TriggerStatus.State.values(),
                "Rule/properties/action", Rule.Action.values(),
                "Condition/properties/kind", Condition.Kind.values());

        enums.forEach((place, constants) -> assertThat(OpenApi.DOCUMENT.at("/components/schemas/" + place + "/enum"))
                .hasToString(Views.of(List.of(constants)).toString()));
    }

    @Test
    void everyRouteAnswersAsDescribed(@TempDir Path folder) throws Exception {
        for (String target : List.of("/me", "/doors", "/metrics", "/openapi.json", "/queues", queue)) {
            walk("GET", target, "");
        }
        walkSettings();
        walkMessages();
        walkOperations();
        walkAccess();
        walkKeys();
        walkNetwork(folder);

        assertThat(api.routes())
                .filteredOn(route -> !walked.contains(route))
                .containsExactlyInAnyOrderElementsOf(NOT_WALKED);
    }

    private void walkSettings() {
        walk("PUT", queue, "{'historyMillis':60000,'maxBytes':100000,'firstRetryDelayMillis':0}");
        walk("PATCH", queue, "{'label':'Walked'}");
        walk("POST", queue + "/pause", "{'what':'both'}");
        walk("POST", queue + "/resume", "{'what':'both'}");
        String topic = queue + ".topic";
        walk("PUT", topic, "{'topic':true}");
        walk("PUT", topic + "/subscribers/one", "{'rule':'n > 1'}");
        walk("GET", topic + "/subscribers", "");
        walk("DELETE", topic + "/subscribers/one", "");
        walk("DELETE", topic, "");
        walk(
                "PUT",
                "/triggers/walked",
                "{'queue':'" + name + "','mode':'PEEK','enabled':false,'rules':[{'action':'HANDLER','target':'h'}]}");
        walk("GET", "/triggers", "");
        walk("GET", "/triggers/walked", "");
        walk("PUT", "/triggers/walked/enabled", "{'enabled':false}");
        walk("DELETE", "/triggers/walked", "");
    }

    private void walkMessages() {
        String id = object(walk("POST", queue + "/messages?group=g&ttl=1h&property.n.long=1", "first"))
                .getString("id");
        post("?group=g", "second");
        String position = list(walk("GET", queue + "/messages", "")).get(0).getString("position");
        walk("GET", queue + "/messages/" + position, "");
        walk("GET", queue + "/tail?last=1", "");
        walk("POST", queue + "/import?dryRun=true", "\n" + text(walk("GET", queue + "/export", "")));
        walk("GET", queue + "/messages/" + position + "/body", "");
        walk("POST", location(walk("POST", queue + "/receive", "")) + "/fail", "{'reason':'Not yet'}");
        Reply received = walk("POST", queue + "/receive?format=json&wait=100", "");
        OpenApi.validate(OpenApi.DOCUMENT.at("/components/schemas/Message"), text(received));
        for (String target : List.of(
                "/status",
                "/status/queues",
                queue + "/status",
                queue + "/diagnosis",
                queue + "/samples",
                "/messages?q=" + id,
                "/messages/" + id + "/history")) {
            walk("GET", target, "");
        }
        walk("POST", location(received) + "/release", "");
        walk("DELETE", location(walk("POST", queue + "/receive", "")), "");
    }

    private void walkOperations() throws XAException {
        String dead = kill("Broken");
        walk("GET", dead + "/dead-letters", "");
        ended(
                owner,
                location(walk("POST", dead + "/replay", "{'dryRun':true,'filter':{'reason':'ATTEMPTS_EXHAUSTED'}}")));
        ended(owner, location(walk("POST", dead + "/move", "{'target':'" + name + "','perSecond':1000}")));
        String purge = location(walk("POST", queue + "/purge", ""));
        ended(owner, purge);
        walk("GET", "/operations", "");
        walk("GET", purge, "");
        walk("DELETE", purge, "");
        String branch = prepare(1);
        walk("GET", "/transactions", "");
        walk("POST", branch + "/commit", "");
        walk("POST", prepare(2) + "/rollback", "");
    }

    private void walkAccess() {
        String entry = "{'principal':'alice','allow':['send']}";
        String acl = "/acls/" + name;
        walk("PUT", queue + "/acl", "[" + entry + "]");
        walk("PUT", acl, "[" + entry + "]");
        walk("POST", acl + "/remove", "{'principal':'alice'}");
        walk("POST", acl + "/add", entry);
        walk("PUT", "/users/walker", "{'password':'" + PASSWORD + "'}");
        walk("PUT", "/users/walker/password", "{'password':'" + PASSWORD + "!'}");
        walk("PUT", "/users/walker/groups", "{'groups':['clerks']}");
        walk("PUT", "/users/walker/disabled", "{'disabled':false}");
        String token =
                object(walk("POST", "/users/walker/tokens", "{'days':1}")).getString("id");
        for (String target : List.of(
                queue + "/acl",
                "/acls",
                acl,
                acl + "/explain?principal=alice&right=send",
                acl + "/who?right=send",
                "/users",
                "/users/walker",
                "/users/walker/tokens",
                "/audit?limit=5",
                "/audit/export")) {
            walk("GET", target, "");
        }
        walk("DELETE", "/tokens/" + token, "");
        walk("POST", "/audit/checkpoint", "");
        walk("POST", "/audit/verify", "");
        if (EachStore.isPostgres()) {
            assertThatThrownBy(() -> walk("POST", "/backup", "")).hasMessageContaining("pg_dump");
            walked.add(route("POST", "/backup"));
        } else {
            walk("POST", "/backup", "");
        }
    }

    private void walkKeys() {
        walk("POST", "/certificates", "{'principal':'alice'}");
        call(owner, "PATCH", queue, "{'requireSignature':true,'encrypted':true}");
        String id = object(call(alice, "POST", queue + "/messages", "signed")).getString("id");
        for (String target :
                List.of(queue + "/signed?id=" + id, "/keys", "/authority", "/certificates", "/quarantine")) {
            walk("GET", target, "");
        }
        walk("POST", "/keys/master/rotate", "");
        walk("POST", "/keys/data/rotate", "");
        walk("POST", queue + "/drafts", "{'text':'parcel'}");
        String certificate = "/certificates/"
                + object(walk("POST", "/certificates", "{'principal':'walker'}"))
                        .getString("fingerprint");
        walk("POST", certificate + "/retire", "");
        walk("POST", certificate + "/compromised", "{'since':'2020-01-01'}");
    }

    private void walkNetwork(Path folder) {
        walk("PUT", "/node/role", "{'site':'','routes':false,'maxHops':15,'siteCosts':{'far':5}}");
        walk("POST", "/node/key", "");
        walk("PUT", "/peers/walked", cardOf("walked", folder).toString());
        walk("PUT", "/peers/walked/paused", "{'paused':true}");
        walk("POST", "/peers/walked/test", "");
        walk("POST", "/queues/orders@walked/messages?trace=true", "parcel");
        walk("PUT", queue + ".public", "{'public':true}");
        for (String target : List.of(
                "/node", "/node/role", "/peers", "/peers/walked", "/nodes", "/public-queues", "/outgoing", "/gaps")) {
            walk("GET", target, "");
        }
        walk("POST", "/outgoing/orders@walked/abandon", "");
        walk("DELETE", "/gaps", "");
        walk("DELETE", "/peers/walked", "");
    }

    /** The request keeps to the document too. An empty list would show nothing of its items. */
    private Reply walk(String method, String target, String body) {
        String route = route(method, target);
        if (body.startsWith("{") || body.startsWith("[")) {
            OpenApi.validate(requestSchema(route), body.replace('\'', '"'));
        }
        Reply reply = call(owner, method, target, body);
        assertThat(reply.status()).as(() -> route + " " + text(reply)).isBetween(200, 204);
        if (method.equals("GET") && !List.of("/quarantine", "/gaps").contains(target)) {
            assertThat(text(reply)).as(route).isNotEqualTo("[]");
        }
        walked.add(route);
        return reply;
    }

    private static JsonNode requestSchema(String route) {
        return OpenApi.OPERATIONS.get(route).at("/requestBody/content/application~1json/schema");
    }
}
