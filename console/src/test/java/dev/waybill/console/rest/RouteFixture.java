package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.console.json.StrictJson;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The routes on a real engine, with no server. All tests share the engine, and each has a queue of its own name. */
@ExtendWith(RouteFixture.SharedEngine.class)
@Tag(EachStore.TAG)
abstract class RouteFixture {
    static final String PASSWORD = "correct horse battery";

    static WaybillConnectionFactory factory;
    static Waybill owner;
    static Waybill alice;

    final Api api = new Api();
    String name;
    String queue;

    static final class SharedEngine implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) throws IOException {
            if (factory != null) {
                return;
            }
            context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(SharedEngine.class, open());
        }

        private static AutoCloseable open() throws IOException {
            Path folder = Files.createTempDirectory("waybill-routes");
            System.setProperty(StandInDoor.SETTING, "old");
            try {
                factory = new WaybillConnectionFactory(EachStore.urlFor(folder));
            } finally {
                System.clearProperty(StandInDoor.SETTING);
            }
            owner = factory.waybill();
            owner.users().create("alice", Set.of(), PASSWORD.toCharArray());
            alice = owner.signIn("alice", PASSWORD.toCharArray(), Origin.LOCAL)
                    .orElseThrow()
                    .waybill(Origin.LOCAL);
            return () -> {
                factory.close();
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            };
        }
    }

    @BeforeEach
    void declare(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        queue = "/queues/" + name;
        call(owner, "PUT", queue, "{'firstRetryDelayMillis':0}");
    }

    @AfterEach
    void stop() {
        api.close();
    }

    /** In the body, {@code '} stands for {@code "}. The headers are names and values in turn. */
    Reply call(Waybill caller, String method, String target, String body, String... headers) {
        Map<String, String> all = new HashMap<>(Map.of("Content-Type", "text/plain"));
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        return send(
                        caller,
                        method,
                        target,
                        all,
                        new ByteArrayInputStream(body.replace('\'', '"').getBytes(UTF_8)))
                .join();
    }

    /** Every answer is held to the OpenAPI document. */
    CompletableFuture<Reply> send(
            Waybill caller, String method, String target, Map<String, String> headers, InputStream body) {
        return api.handle(caller, new Request(method, target, headers::get, body, "test"))
                .thenApply(streamed -> {
                    byte[] bytes = bytes(streamed);
                    var reply = new Reply(streamed.status(), streamed.headers(), out -> out.write(bytes));
                    OpenApi.check(reply.status() < 400 ? route(method, target) : target, reply, text(reply));
                    return reply;
                });
    }

    String route(String method, String target) {
        return api.table().stream()
                .filter(route -> route.method().equals(method) && route.matches(Targets.segments(target)))
                .findFirst()
                .orElseThrow()
                .toString();
    }

    /** Starts a replay, a move or a purge, and waits for its end. */
    JsonObject finish(Waybill caller, String target, String body) {
        return ended(caller, location(expect(202, call(caller, "POST", target, body))));
    }

    JsonObject ended(Waybill caller, String operation) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(2))
                .until(
                        () -> object(get(caller, operation)),
                        now -> !now.getString("state").equals("RUNNING"));
    }

    /** Has each message of this test's queue fail for good with its body as the reason, and returns where they then are. */
    String kill(String... reasons) {
        call(owner, "PATCH", queue, "{'maxAttempts':1,'deadLetterQueue':'" + name + ".dead'}");
        for (String reason : reasons) {
            post("", reason);
            call(
                    owner,
                    "POST",
                    location(call(owner, "POST", queue + "/receive", "")) + "/fail",
                    "{'reason':'" + reason + "'}");
        }
        return queue + ".dead";
    }

    /** Sends the numbers from 0, quickly. */
    void fill(int count) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (int i = 0; i < count; i++) {
                jms.createProducer().setProperty("n", i).send(jms.createQueue(name), Integer.toString(i));
            }
            jms.commit();
        }
    }

    /** Leaves a send to this test's queue prepared, and returns its branch's address. */
    String prepare(int number) throws XAException {
        Xid xid = new Xid() {
            @Override
            public int getFormatId() {
                return number;
            }

            @Override
            public byte[] getGlobalTransactionId() {
                return name.substring(0, 10).getBytes(UTF_8);
            }

            @Override
            public byte[] getBranchQualifier() {
                return new byte[] {1};
            }
        };
        try (XAJMSContext jms = factory.createXAContext()) {
            XAResource resource = jms.getXAResource();
            resource.start(xid, XAResource.TMNOFLAGS);
            jms.createProducer().send(jms.createQueue(name), "in doubt");
            resource.end(xid, XAResource.TMSUCCESS);
            resource.prepare(xid);
        }
        return "/transactions/"
                + list(get(owner, "/transactions")).stream()
                        .filter(branch -> branch.getJsonObject("sends").containsKey(name))
                        .findFirst()
                        .orElseThrow()
                        .getString("id");
    }

    Reply get(Waybill caller, String target) {
        return expect(200, call(caller, "GET", target, ""));
    }

    /** Sends to this test's queue, and returns the id. */
    String post(String query, String body) {
        return object(expect(201, call(owner, "POST", queue + "/messages" + query, body)))
                .getString("id");
    }

    /** Follows the links to the end. */
    List<JsonObject> all(Waybill caller, String target) {
        List<JsonObject> items = new ArrayList<>();
        for (String next = target; next != null; ) {
            Reply page = get(caller, next);
            items.addAll(list(page));
            next = next(page);
        }
        return items;
    }

    void allowAlice(String target, Right... rights) {
        owner.acls().add(target, AclEntry.allowing("alice", rights));
    }

    /** The card of another node, which has no address. */
    static JsonObject cardOf(String node, Path folder) {
        try (var other = new WaybillConnectionFactory("waybill:file:" + folder)) {
            Network network = other.waybill().network();
            network.setRole(network.role().withName(node));
            return object(LinkRoutes.card(network));
        }
    }

    static Reply expect(int status, Reply reply) {
        assertThat(reply.status()).as(() -> text(reply)).isEqualTo(status);
        return reply;
    }

    static String next(Reply page) {
        String link = page.headers().get("Link");
        return link == null ? null : link.replaceAll("^</waybill/api|>.*", "");
    }

    static String location(Reply reply) {
        return reply.headers().get("Location").substring(Targets.BASE.length());
    }

    static List<String> each(String field, List<JsonObject> items) {
        return items.stream().map(item -> item.getString(field)).toList();
    }

    static List<JsonObject> list(Reply reply) {
        return json(reply).asJsonArray().getValuesAs(JsonObject.class);
    }

    static JsonObject object(Reply reply) {
        return json(reply).asJsonObject();
    }

    static JsonValue json(Reply reply) {
        return StrictJson.parse(bytes(reply));
    }

    static String text(Reply reply) {
        return new String(bytes(reply), UTF_8);
    }

    static byte[] bytes(Reply reply) {
        try {
            var out = new ByteArrayOutputStream();
            reply.body().writeTo(out);
            return out.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
