package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.StrictJson;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.naming.CompositeName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes on a real engine, with no server. */
class ApiTest {
    private static final String PASSWORD = "correct horse battery";

    private static WaybillConnectionFactory factory;
    private static Waybill owner;
    private static Waybill alice;

    private final Api api = new Api();
    private String name;
    private String queue;

    @BeforeAll
    static void open(@TempDir Path folder) {
        factory = new WaybillConnectionFactory("waybill:file:" + folder);
        owner = factory.waybill();
        owner.users().create("alice", Set.of(), PASSWORD.toCharArray());
        alice = owner.signIn("alice", PASSWORD.toCharArray(), Origin.LOCAL)
                .orElseThrow()
                .waybill(Origin.LOCAL);
    }

    @AfterAll
    static void close() {
        factory.close();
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PUT /queues/new | {'encrypt':true} | 400 | "encrypt" is not supported
            PUT /queues/new | {'category':'x'} | 400 | category needs a GUID
            PUT /queues/new | {'maxBytes':0} | 400 | from 1 to
            PUT /queues/new | {'duplicateWindowMillis':0} | 400 | from 1 ms
            DELETE /queues/new | `` | 404 | new
            PUT /queues/new | {'encrypted':'yes'} | 400 | true or false
            PUT /queues/new | {'maxAttempts':0} | 400 | from 1 to
            PUT /queues/new | {'maxAttempts':1.5} | 400 | whole number
            PUT /queues/new | {'maxAttempts':1e999999999} | 400 | whole number
            PUT /queues/new | {'firstRetryDelayMillis':9,'maxRetryDelayMillis':8} | 400 | from 0 to 8
            PUT /queues/new | {'audited':true,'audited':false} | 400 | twice
            PUT /queues/new | {} {} | 400 | not JSON
            PUT /queues/new | [[[[[[[[[[[[[[[[[[[[ | 400 | nested
            PUT /queues/new | <!DOCTYPE x> | 400 | not JSON
            PUT /queues/a%0Ab | {} | 400 | control character
            PUT /queues/a%FF | {} | 400 | UTF-8
            PUT /queues/new/acl | {} | 400 | array
            PUT /queues/new/acl | [{'principal':'alice','allow':['fly']}] | 400 | unknown right
            PUT /queues/new/acl | [{'principal':'alice','denny':['send']}] | 400 | "denny" is not supported
            PUT /users/bob | {'password':'short'} | 400 | 15
            PUT /users/alice | {'password':'correct horse battery','groups':['x']} | 409 | other groups
            GET /users/nobody | `` | 404 | no user
            GET /audit?princpal=alice | `` | 400 | "princpal" is not supported
            GET /audit?from=yesterday | `` | 400 | must be a time
            GET /audit?limit=1&limit=2 | `` | 400 | twice
            POST /queues/new/messages | hello | 404 | new
            POST /queues/new/receive | `` | 404 | new
            GET /queues/new/messages | `` | 404 | new
            POST /queues/new/drafts | {'text':'hello'} | 404 | new
            POST /queues/badInputIsNamedAndChangesNothing/receive?wait=301 | `` | 400 | from 0 to 300
            GET /queues/new/receive | `` | 405 | POST
            GET /nowhere | `` | 404 | Nothing
            """)
    void badInputIsNamedAndChangesNothing(String request, String body, int status, String words) {
        String[] parts = request.split(" ", 2);

        Reply reply = call(owner, parts[0], parts[1], body);

        assertThat(reply.status()).as(text(reply)).isEqualTo(status);
        assertThat(reply.headers()).containsEntry("Content-Type", "application/problem+json");
        assertThat(object(reply).getString("detail")).contains(words);
        assertThat(owner.destinations()).noneMatch(found -> found.name().equals("new"));
    }

    @Test
    void mangledJsonIsNeverAnInternalErrorAndNeverQuoted() {
        var random = new Random(4);
        for (int round = 0; round < 2000; round++) {
            byte[] body = "{\"password\":\"s3cret\",\"groups\":[\"a\",-1.5e3,null,{\"b\":true}]}".getBytes(UTF_8);
            body[random.nextInt(body.length)] =
                    (byte) (round % 2 == 0 ? random.nextInt() : "{}[]\",:\\e ".charAt(random.nextInt(10)));
            int length = round % 5 == 0 ? random.nextInt(body.length) : body.length;

            Reply reply = send(owner, "PUT", "/users/bob", Map.of(), new ByteArrayInputStream(body, 0, length))
                    .join();

            assertThat(reply.status()).as(new String(body, 0, length, UTF_8)).isEqualTo(400);
            assertThat(text(reply)).doesNotContain("s3cret");
        }
    }

    @Test
    void whatGetGivesCanBePutBackAndAnUnmentionedProtectionStays() {
        call(owner, "PUT", queue, "\uFEFF{'audited':true,'encrypted':true,'maxAttempts':3}\r\n");
        String shown = text(call(owner, "GET", queue, ""));

        assertThat(text(call(owner, "PUT", queue, shown)))
                .isEqualTo(shown)
                .contains("\"maxAttempts\":3", "\"depth\":0");
        assertThat(text(call(owner, "PUT", queue, "{}")))
                .contains("\"audited\":true", "\"encrypted\":true", "\"maxAttempts\":10");
    }

    @Test
    void aQuotaAndAJournalWorkByMsmqsNamesAndEmptySettingsResetThem() {
        String path = "/queues/-?name=.%5Cprivate%24%5C" + name.toUpperCase(Locale.ROOT);
        call(owner, "PUT", path, "{'maxBytes':500,'journal':true,'historyMillis':60000}");
        assertThat(call(owner, "POST", queue + "/messages", "x".repeat(500)).status())
                .isEqualTo(503);
        call(owner, "POST", queue + "/messages", "small");
        call(owner, "DELETE", lease(call(owner, "POST", queue + "/receive", "")), "");

        assertThat(text(call(owner, "GET", queue + ";journal/messages", ""))).contains("small");
        assertThat(text(call(owner, "PUT", queue, "{}")))
                .contains("\"maxBytes\":null", "\"journal\":false", "\"historyMillis\":0");
        assertThat(call(owner, "DELETE", path, "").status()).isEqualTo(204);
        assertThat(call(owner, "GET", queue, "").status()).isEqualTo(404);
    }

    @Test
    void aHiddenQueueAnswersLikeAnAbsentOneAndIsInNoList() {
        owner.acls().add(name, AclEntry.allowing("bob", Right.SEND));
        for (String request : List.of("GET ", "GET /messages", "POST /messages", "POST /receive", "PUT ", "GET /acl")) {
            String[] parts = request.split(" ", 2);
            Reply hidden = call(alice, parts[0], queue + parts[1], "");

            assertThat(hidden.status()).isEqualTo(403);
            assertThat(text(hidden).replace(name, "absent"))
                    .isEqualTo(text(call(alice, parts[0], "/queues/absent" + parts[1], "")));
        }
        for (String list : List.of("/queues", "/acls")) {
            assertThat(text(call(alice, "GET", list, ""))).doesNotContain(name);
            assertThat(text(call(owner, "GET", list, ""))).contains(name);
        }
    }

    @Test
    void browsingShowsContentOnlyToWhoMayReadItAndConsumesNothing() {
        call(owner, "POST", queue + "/messages", "private words");
        owner.acls().add(name, AclEntry.allowing("alice", Right.BROWSE));

        assertThat(text(call(alice, "GET", queue + "/messages", "")))
                .contains("\"id\":\"ID:")
                .doesNotContain("private", "properties");
        assertThat(text(call(owner, "GET", queue + "/messages", ""))).contains("\"body\":\"private words\"");
        assertThat(call(owner, "POST", queue + "/receive", "").headers()).containsEntry("Waybill-Delivery-Count", "1");
    }

    @Test
    void noByteOfABodyChanges() {
        for (String type : List.of("text/plain", "text/plain; charset=ISO-8859-1", "application/json", "image/png")) {
            for (byte[] body : List.of(new byte[0], new byte[] {0, -1, -2}, "\uFEFFé\r\n".getBytes(UTF_8))) {
                send(owner, "POST", queue + "/messages", Map.of("Content-Type", type), new ByteArrayInputStream(body))
                        .join();

                Reply received = call(owner, "POST", queue + "/receive", "");

                assertThat(bytes(received)).isEqualTo(body);
                assertThat(received.headers()).containsEntry("Content-Type", type);
            }
        }
    }

    @Test
    void anEndlessBodyIsReadOnlyToTheLimit() {
        var read = new AtomicLong();
        var endless = new InputStream() {
            @Override
            public int read() {
                read.incrementAndGet();
                return 0;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                read.addAndGet(length);
                return length;
            }
        };

        assertThat(send(alice, "POST", queue + "/messages", Map.of(), endless)
                        .join()
                        .status())
                .isEqualTo(403);
        assertThat(read).hasValue(0);
        assertThat(send(owner, "PUT", queue, Map.of(), endless).join().status()).isEqualTo(413);
        assertThat(read.getAndSet(0)).isEqualTo((1 << 20) + 1);
        assertThat(send(owner, "POST", queue + "/messages", Map.of(), endless)
                        .join()
                        .status())
                .isEqualTo(413);
        assertThat(read).hasValue((64 << 20) + 1);
    }

    @Test
    void aSendersPropertiesNeverBecomeHeaders() {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer()
                    .setProperty("contentType", "text/plain\r\nSet-Cookie: a=b")
                    .setProperty("Location", "elsewhere")
                    .send(jms.createQueue(name), Map.of("n", 9007199254740993L));
            jms.createProducer()
                    .setProperty("contentType", "a/b;\r\nSet-Cookie: a=b")
                    .send(jms.createQueue(name), "x");
        }

        Reply map = call(owner, "POST", queue + "/receive", "");
        Reply text = call(owner, "POST", queue + "/receive", "");

        assertThat(text(map)).isEqualTo("{\"n\":\"9007199254740993\"}");
        assertThat(map.headers().toString() + text.headers()).doesNotContain("Cookie", "elsewhere");
    }

    @Test
    void anObjectIsNeverDeserializedNorLost() {
        try (JMSContext jms = factory.createContext()) {
            // Waybill's filter refuses this class, so any attempt would be an error.
            jms.createProducer().send(jms.createQueue(name), jms.createObjectMessage(new CompositeName()));
        }

        assertThat(text(call(owner, "GET", queue + "/messages", "")))
                .contains("ID:")
                .doesNotContain("body");
        assertThat(call(owner, "POST", queue + "/receive", "").status()).isEqualTo(406);
        assertThat(owner.depth(name)).isOne();
    }

    @Test
    void aLapsedLeaseRedeliversAndCannotBeAcknowledged() {
        call(owner, "POST", queue + "/messages", "parcel");
        Reply first = call(owner, "POST", queue + "/receive?lease=1", "");

        Reply second = call(owner, "POST", queue + "/receive?wait=100", "");

        assertThat(text(second)).isEqualTo("parcel");
        assertThat(second.headers()).containsEntry("Waybill-Delivery-Count", "2");
        assertThat(call(owner, "DELETE", lease(first), "").status()).isEqualTo(404);
        assertThat(call(owner, "DELETE", lease(second), "").status()).isEqualTo(204);
        assertThat(owner.depth(name)).isZero();
        assertThat(call(owner, "POST", queue + "/receive", "").status()).isEqualTo(204);
    }

    @Test
    void aLeaseIsItsHoldersAloneAndAReleaseOrAStopUsesNoAttempt() {
        call(owner, "PUT", queue, "{'maxAttempts':1}");
        call(owner, "POST", queue + "/messages", "parcel");
        owner.acls().add(name, AclEntry.allowing("alice", Right.RECEIVE));
        String lease = lease(call(owner, "POST", queue + "/receive", ""));

        assertThat(call(alice, "DELETE", lease, "").status()).isEqualTo(404);
        assertThat(call(owner, "POST", lease + "/release", "").status()).isEqualTo(204);
        assertThat(text(call(alice, "POST", queue + "/receive", ""))).isEqualTo("parcel");
        api.close();
        try (JMSContext jms = factory.createContext()) {
            assertThat(jms.createConsumer(jms.createQueue(name)).receiveBodyNoWait(String.class))
                    .isEqualTo("parcel");
        }
    }

    @Test
    void waitsAreBoundedForEachCallerAndEndWithTheRight() {
        owner.acls().add(name, AclEntry.allowing("alice", Right.RECEIVE));
        List<CompletableFuture<Reply>> waits = Stream.generate(
                        () -> send(alice, "POST", queue + "/receive?wait=100", Map.of(), InputStream.nullInputStream()))
                .limit(Leases.WAITS_FOR_A_CALLER)
                .toList();

        Reply oneMore = call(alice, "POST", queue + "/receive?wait=100", "");
        owner.acls().set(name, List.of());

        assertThat(oneMore.status()).isEqualTo(429);
        assertThat(oneMore.headers()).containsKey("Retry-After");
        assertThat(waits).allSatisfy(wait -> assertThat(wait.join().status()).isEqualTo(403));
    }

    @Test
    void aSearchLinksToItsNextPage() {
        for (String principal : List.of("a", "b", "c")) {
            owner.acls().add(name, AclEntry.allowing(principal, Right.SEND));
        }

        Reply first = call(owner, "GET", "/audit?action=ACL.*&limit=2&target=" + name, "");
        Reply second = call(owner, "GET", first.headers().get("Link").replaceAll("^</waybill/api|>.*", ""), "");

        assertThat(text(first))
                .contains("c +send", "b +send", "\"outcome\":\"ALLOWED\"")
                .doesNotContain("a +send");
        assertThat(json(second).asJsonArray()).singleElement().asString().contains("a +send");
    }

    private Reply call(Waybill caller, String method, String target, String body) {
        return send(
                        caller,
                        method,
                        target,
                        Map.of("Content-Type", "text/plain"),
                        new ByteArrayInputStream(body.replace('\'', '"').getBytes(UTF_8)))
                .join();
    }

    private CompletableFuture<Reply> send(
            Waybill caller, String method, String target, Map<String, String> headers, InputStream body) {
        return api.handle(caller, new Request(method, target, headers::get, body, "test"));
    }

    private static String lease(Reply received) {
        return received.headers().get("Location").substring(Targets.BASE.length());
    }

    private static JsonObject object(Reply reply) {
        return json(reply).asJsonObject();
    }

    private static JsonValue json(Reply reply) {
        return StrictJson.parse(bytes(reply));
    }

    private static String text(Reply reply) {
        return new String(bytes(reply), UTF_8);
    }

    private static byte[] bytes(Reply reply) {
        try {
            var out = new ByteArrayOutputStream();
            reply.body().writeTo(out);
            return out.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
