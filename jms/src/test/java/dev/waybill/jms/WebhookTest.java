package dev.waybill.jms;

import static dev.waybill.api.trigger.Rule.webhook;
import static dev.waybill.api.trigger.Trigger.receiving;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.TriggerStatus;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An embedded Waybill that posts to the test's own server, on loopback. */
class WebhookTest extends EmbeddedTestBase {
    private static final String SECRET = "sixteen characters or more";
    private static final ConditionFactory SOON =
            await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(10));

    private record Post(String line, Headers headers, String body) {
        JsonObject json() {
            return Json.createReader(new StringReader(body)).readObject();
        }
    }

    private final BlockingQueue<Post> posts = new LinkedBlockingQueue<>();
    private volatile HttpHandler answer = status(204);
    private HttpServer host;

    @BeforeEach
    void startHost() throws IOException {
        host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            posts.add(new Post(line, exchange.getRequestHeaders(), body));
            answer.handle(exchange);
        });
        host.start();
    }

    @AfterEach
    void stopHost() {
        host.stop(0);
    }

    @Test
    void aMessageIsPostedAsSignedJsonAndNoneOfItsTextIsAHeader(@TempDir Path secrets) throws Exception {
        Path tokenFile = Files.writeString(secrets.resolve("token"), "t0ken\r\n");
        listWebhook(Map.of("secret", SECRET, "token.file", tokenFile.toString()));
        String hostile = "\"}\\\r\nX-Evil: 1\u0000 é😀";
        Message message = session.createTextMessage(hostile);
        message.setJMSCorrelationID(hostile);
        message.setStringProperty(Options.LABEL, "rush");
        message.setBooleanProperty(Options.JOURNAL, true);
        message.setStringProperty("Authorization", hostile);
        message.setDoubleProperty("odd", Double.NaN);
        message.setIntProperty("cups", 2);

        session.createProducer(ORDERS).send(message);

        Post post = posts.take();
        JsonObject json = post.json();
        assertThat(post.line()).isEqualTo("POST /hook?key=hush");
        assertThat(json.getString("body")).isEqualTo(hostile);
        assertThat(json.getString("correlationId")).isEqualTo(hostile);
        assertThat(List.of("trigger", "queue", "id", "sender", "label", "bodyType"))
                .map(json::getString)
                .containsExactly("post", "orders", message.getJMSMessageID(), "system:owner", "rush", "text");
        JsonObject properties = json.getJsonObject("properties");
        assertThat(properties).containsOnlyKeys("Authorization", "odd", "cups", "JMS_Waybill_ArrivedTime");
        assertThat(properties.getString("odd")).isEqualTo("NaN");
        assertThat(properties.getInt("cups")).isEqualTo(2);
        assertThat(post.headers()).doesNotContainKey("X-evil");
        assertThat(post.headers().get("Authorization")).containsExactly("Bearer t0ken");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
        String signed = post.headers().getFirst("Waybill-Timestamp") + "." + post.body();
        assertThat(post.headers().getFirst("Waybill-Signature"))
                .isEqualTo("sha256=" + HexFormat.of().formatHex(mac.doFinal(signed.getBytes(UTF_8))));
        SOON.until(() -> factory.waybill().depth("orders") == 0);
    }

    @Test
    void everyKindOfBodyHasAJsonForm() throws Exception {
        listWebhook(Map.of());
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(new byte[] {1, 2, 3});
        MapMessage map = session.createMapMessage();
        map.setLong("n", 7);
        StreamMessage stream = session.createStreamMessage();
        stream.writeBoolean(true);
        stream.writeChar('c');
        stream.writeObject(null);
        Map<Message, String> expected = Map.of(
                bytes, "\"AQID\"", map, "{\"n\":7}", stream, "[true,\"c\",null]", session.createMessage(), "null");

        for (var entry : expected.entrySet()) {
            session.createProducer(ORDERS).send(entry.getKey());
            assertThat(posts.take().json().get("body")).hasToString(entry.getValue());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307, 400, 500})
    void anotherStatusFailsTheAttemptAndNoRedirectIsFollowed(int status) throws Exception {
        listWebhook(Map.of());
        answer = exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            status(status).handle(exchange);
        };

        send(ORDERS, "one");

        assertThat(deadLetter())
                .contains("The webhook 'crm' answered " + status)
                .doesNotContain("hush");
        assertThat(posts).hasSize(1);
    }

    @Test
    void aBusyHostUsesNoAttempt() throws Exception {
        listWebhook(Map.of());
        var calls = new AtomicInteger();
        answer = exchange -> status(calls.incrementAndGet() == 1 ? 503 : 200).handle(exchange);

        send(ORDERS, "one");

        SOON.until(() -> status().handled() == 1);
        assertThat(status().failures()).isZero();
    }

    @Test
    void aHostThatIsDownPausesTheTrigger() throws Exception {
        // Bound but not listening, so the port stays the test's own and refuses connections.
        try (var held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            listWebhook(Map.of("url", "http://127.0.0.1:" + held.getLocalPort() + "/hush"));

            send(ORDERS, "one");

            SOON.until(() -> status().state() == TriggerStatus.State.PAUSED);
            assertThat(status().lastError()).isEqualTo("The webhook 'crm' cannot be reached");
            assertThat(factory.waybill().depth("orders")).isOne();
            factory.close();
        }
    }

    @Test
    void aHostThatNeverAnswersFailsTheAttempt() throws Exception {
        listWebhook(Map.of("timeout", "200ms"));
        answer = exchange -> {};

        send(ORDERS, "one");

        assertThat(deadLetter()).contains("did not answer in 200 ms");
    }

    @Test
    void anAnswerWhoseBodyNeverEndsIsNotWaitedFor() throws Exception {
        listWebhook(Map.of());
        answer = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new byte[100]);
            exchange.getResponseBody().flush();
        };

        send(ORDERS, "one");

        SOON.until(() -> status().handled() == 1);
    }

    @Test
    void aBodyPastTheLimitIsNotPosted() throws Exception {
        listWebhook(Map.of());

        send(ORDERS, "x".repeat((8 << 20) + 1));

        assertThat(deadLetter()).contains("8 MiB");
        assertThat(posts).isEmpty();
    }

    @Test
    void closingEndsTheClientsThreads() throws Exception {
        Set<Thread> before = clientThreads();
        listWebhook(Map.of());
        send(ORDERS, "one");
        SOON.until(() -> status().handled() == 1);
        Set<Thread> started = clientThreads();
        started.removeAll(before);
        assertThat(started).anyMatch(thread -> thread.getName().contains("SelectorManager"));

        factory.close();

        assertThat(started).noneMatch(Thread::isAlive);
    }

    private void listWebhook(Map<String, String> settings) throws JMSException {
        Map<String, String> all = new HashMap<>(
                Map.of("url", "http://127.0.0.1:" + host.getAddress().getPort() + "/hook?key=hush", "timeout", "1m"));
        all.putAll(settings);
        all.forEach((key, value) -> System.setProperty("waybill.webhook.crm." + key, value));
        try {
            restart();
        } finally {
            all.keySet().forEach(key -> System.clearProperty("waybill.webhook.crm." + key));
        }
        factory.waybill().declareQueue("orders", QueueSettings.defaults().withMaxAttempts(1));
        factory.waybill().triggers().put(receiving("post", "orders", webhook("CRM")));
    }

    private String deadLetter() throws JMSException {
        return session.createConsumer(new WaybillQueue(Waybill.DEAD_LETTER_QUEUE))
                .receive()
                .getStringProperty(DeadLetters.DETAIL);
    }

    private TriggerStatus status() {
        return factory.waybill().triggers().list().get(0);
    }

    private static HttpHandler status(int status) {
        return (HttpExchange exchange) -> {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        };
    }

    private static Set<Thread> clientThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("HttpClient-.*|waybill-webhook"))
                .collect(Collectors.toSet());
    }
}
