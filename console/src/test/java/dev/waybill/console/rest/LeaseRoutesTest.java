package dev.waybill.console.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.StreamMessage;
import jakarta.json.JsonObject;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.naming.CompositeName;
import org.junit.jupiter.api.Test;

/** Receiving and settling. */
class LeaseRoutesTest extends RouteFixture {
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
                .contains("\"bodyType\":\"OBJECT\"")
                .doesNotContain("\"body\"", "bodyBase64");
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
        assertThat(call(owner, "DELETE", location(first), "").status()).isEqualTo(404);
        assertThat(call(owner, "DELETE", location(second), "").status()).isEqualTo(204);
        assertThat(owner.depth(name)).isZero();
        assertThat(call(owner, "POST", queue + "/receive", "").status()).isEqualTo(204);
    }

    @Test
    void aLeaseIsItsHoldersAloneAndAReleaseOrAStopUsesNoAttempt() {
        call(owner, "PUT", queue, "{'maxAttempts':1}");
        call(owner, "POST", queue + "/messages", "parcel");
        owner.acls().add(name, AclEntry.allowing("alice", Right.RECEIVE));
        String lease = location(call(owner, "POST", queue + "/receive", ""));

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
    void aWaitHoldsNoThreadAndGetsTheNextMessage() {
        List<CompletableFuture<Reply>> waits = Stream.generate(
                        () -> send(owner, "POST", queue + "/receive?wait=300", Map.of(), InputStream.nullInputStream()))
                .limit(50)
                .toList();

        await().untilAsserted(() -> assertThat(
                        Thread.getAllStackTraces().values().stream().flatMap(Stream::of))
                .noneMatch(frame -> frame.getClassName().matches(".*\\.(Leases|Receiver)")));
        post("", "parcel");
        CompletableFuture.anyOf(waits.toArray(CompletableFuture<?>[]::new)).join();
        api.close();

        assertThat(waits)
                .extracting(wait -> wait.join().status())
                // One that was looking as the stop came is told so.
                .isSubsetOf(200, 204, 503)
                .containsOnlyOnce(200);
        assertThat(owner.depth(name)).isOne();
    }

    @Test
    void aFailureUsesAnAttemptAndItsDeadLetterQuotesTheReason() {
        call(owner, "PATCH", queue, "{'maxAttempts':1,'deadLetterQueue':'" + name + ".dead'}");
        post("", "parcel");
        String lease =
                object(call(owner, "POST", queue + "/receive?format=json", "")).getString("lease");

        expect(400, call(owner, "POST", "/leases/" + lease + "/fail", "{'why':'x'}"));
        expect(204, call(owner, "POST", "/leases/" + lease + "/fail", "{'reason':'No such member'}"));

        JsonObject dead = list(get(owner, queue + ".dead/messages")).get(0).getJsonObject("deadLetter");
        assertThat(dead.getString("origin")).isEqualTo(name);
        assertThat(dead.getString("reason")).isEqualTo("ATTEMPTS_EXHAUSTED");
        assertThat(dead.getString("failures")).contains("No such member").doesNotContain("dev.waybill");
    }

    @Test
    void aReceiveAsJsonHasTheWholeBodyAndABrowseCutsItBetweenCharacters() {
        String body = "€".repeat(30_000);
        post("", body);

        JsonObject browsed = list(get(owner, queue + "/messages")).get(0);

        assertThat(browsed.getString("body")).isEqualTo("€".repeat((64 << 10) / 3));
        assertThat(browsed.getBoolean("truncated")).isTrue();
        assertThat(object(call(owner, "POST", queue + "/receive?format=json", ""))
                        .getString("body"))
                .isEqualTo(body);
    }

    @Test
    void aReceiveAsJsonGivesTheSizeOfAStreamsBody() throws JMSException {
        try (JMSContext jms = factory.createContext()) {
            StreamMessage stream = jms.createStreamMessage();
            stream.writeString("parcel");
            jms.createProducer().send(jms.createQueue(name), stream);
        }

        JsonObject received = object(call(owner, "POST", queue + "/receive?format=json", ""));

        assertThat(received.getString("body")).isEqualTo("[\"parcel\"]");
        assertThat(received.getInt("sizeBytes")).isEqualTo(10);
    }

    @Test
    void aReceiveAsJsonChangesNoByte() {
        var random = new Random(7);
        byte[] binary = new byte[100_001];
        random.nextBytes(binary);
        var text = new StringBuilder("\u2028\uD83D\uDE00");
        random.ints(80_000, 0, 0x900).forEach(text::appendCodePoint);
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer()
                    .send(jms.createQueue(name), binary)
                    .send(jms.createQueue(name), text.toString())
                    .send(jms.createQueue(name), "");
        }
        String receive = queue + "/receive?format=json";

        assertThat(Base64.getDecoder()
                        .decode(object(call(owner, "POST", receive, "")).getString("bodyBase64")))
                .isEqualTo(binary);
        assertThat(object(call(owner, "POST", receive, "")).getString("body")).isEqualTo(text.toString());
        assertThat(object(call(owner, "POST", receive, "")).getString("body")).isEmpty();
    }
}
