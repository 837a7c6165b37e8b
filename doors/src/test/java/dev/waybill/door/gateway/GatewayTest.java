package dev.waybill.door.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.Cable;
import dev.waybill.door.Node;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(EachStore.TAG)
class GatewayTest {
    private static final String GATEWAY = "app:gateway-partner";
    private static final String ROUTES = "out = out -> TO\nin = FROM -> in\n";

    @TempDir
    Path folder;

    private Artemis artemis;
    private Node node;

    @BeforeEach
    void start() throws Exception {
        artemis = new Artemis(folder.resolve("artemis"), Node.freePort(), 3);
        artemis.start();
        node = new Node(folder, Map.of());
        node.waybill().declareQueue("out", QueueSettings.defaults().withMaxAttempts(1));
        // A message can name only a reply queue that its sender may send to.
        node.allow("out", GATEWAY, Right.RECEIVE, Right.SEND);
        node.queue("in", GATEWAY, Right.SEND);
    }

    @AfterEach
    void stop() throws Exception {
        node.close();
        artemis.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xa", "plain", "javax", "jndi"})
    void everyBodyAndHeaderMakesTheRoundTrip(String provider) throws Exception {
        String routes = "out = out -> TO\nin = TO -> in\n";
        switch (provider) {
            case "plain" -> open(routes + "xa = off");
            case "javax" ->
                open(
                        "target/javax-provider,"
                                + Artemis.jars().replaceAll("[^,]*(artemis-jakarta|jakarta.jms-api)[^,]*", ""),
                        "factory = " + Artemis.FACTORY + "\nfactory.brokerURL = " + artemis.url() + "\n" + routes);
            case "jndi" ->
                open(
                        Artemis.jars(),
                        "factory = cf\njndi.connectionFactory.cf = " + artemis.url() + "?type=XA_CF\n"
                                + "jndi.java.naming.factory.initial = org.apache.activemq.artemis.jndi.ActiveMQInitialContextFactory\n"
                                + routes);
            default -> open(routes);
        }
        String id;
        try (JMSContext jms = node.context()) {
            TextMessage text = jms.createTextMessage("Grüße");
            text.setJMSCorrelationID("case 7");
            text.setJMSType("order");
            text.setJMSReplyTo(jms.createQueue("in"));
            text.setLongProperty("amount", 5);
            text.setStringProperty("JMSXGroupID", "g");
            MapMessage map = jms.createMapMessage();
            map.setBytes("b", new byte[] {1});
            map.setChar("c", 'é');
            StreamMessage stream = jms.createStreamMessage();
            stream.writeInt(1);
            stream.writeString(null);
            BytesMessage bytes = jms.createBytesMessage();
            bytes.writeBytes("x".repeat(300_000).getBytes(UTF_8));
            for (Message message : List.of(text, map, stream, bytes, jms.createMessage())) {
                jms.createProducer().setPriority(7).setTimeToLive(600_000).send(jms.createQueue("out"), message);
            }
            id = text.getJMSMessageID();
        }

        List<Message> back = Node.eventually().until(() -> node.messages("in"), all -> all.size() == 5);
        Message text = back.get(0);
        assertThat(Node.textOf(text)).isEqualTo("Grüße");
        assertThat(text.getJMSCorrelationID()).isEqualTo("case 7");
        assertThat(text.getJMSType()).isEqualTo("order");
        assertThat(text.getJMSPriority()).isEqualTo(7);
        assertThat(text.getJMSExpiration() - System.currentTimeMillis()).isBetween(400_000L, 601_000L);
        assertThat(((jakarta.jms.Queue) text.getJMSReplyTo()).getQueueName()).isEqualTo("out");
        assertThat(text.getObjectProperty("amount")).isEqualTo(5L);
        assertThat(text.getStringProperty("JMSXGroupID")).isEqualTo("g");
        assertThat(text.getStringProperty("JMSXUserID")).isEqualTo(GATEWAY);
        assertThat(text.getStringProperty("WaybillMessageID")).isEqualTo(id);
        assertThat(text.propertyExists("WaybillDuplicateKey")).isEqualTo(provider.equals("plain"));
        assertThat(((MapMessage) back.get(1)).getBytes("b")).containsExactly(1);
        assertThat(((MapMessage) back.get(1)).getObject("c")).isEqualTo('é');
        assertThat(((StreamMessage) back.get(2)).readObject()).isEqualTo(1);
        assertThat(((StreamMessage) back.get(2)).readObject()).isNull();
        assertThat(new String(back.get(3).getBody(byte[].class), UTF_8)).isEqualTo("x".repeat(300_000));
        assertThat(back.get(4)).isNotInstanceOfAny(TextMessage.class, BytesMessage.class);
        Node.eventually()
                .untilAsserted(() -> assertThat(node.door().detail())
                        .contains("in TO -> in: " + (provider.equals("plain") ? "at least once" : "exactly once")));
        assertThat(node.door().lastError()).isNull();
    }

    @Test
    void aConnectionLostAtAnyStepOfACommitLosesAndDoublesNothing() throws Exception {
        openFailing(ROUTES);
        List<String> steps = List.of("before prepare", "after prepare", "before commit", "after commit");
        for (String step : steps) {
            failOnceAt(step, () -> node.send("out", step));
            failOnceAt(step, () -> artemis.send("FROM", List.of(step)));
        }

        assertThat(artemis.texts("TO")).isEqualTo(steps);
        assertThat(node.texts("in")).isEqualTo(steps);
    }

    @Test
    void whatARemovedRouteLeftPreparedIsFinished() throws Exception {
        openFailing("out = out -> TO");
        System.setProperty(FailingFactory.STEP, "before commit");
        node.send("out", "a");
        await().pollInterval(Duration.ofMillis(2))
                .pollDelay(Duration.ZERO)
                .until(() -> System.getProperty(FailingFactory.STEP) == null);
        node.close();
        assertThat(artemis.prepared()).isEqualTo(1);

        open("in = FROM -> in");

        Node.eventually().untilAsserted(() -> assertThat(artemis.texts("TO")).containsExactly("a"));
        assertThat(node.waybill().depth("out")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theProvidersOutageUsesNoAttempts(boolean xa) throws Exception {
        try (var cable = new Cable(Integer.parseInt(artemis.url().replaceFirst(".*:", "")))) {
            open(
                    Artemis.jars(),
                    "factory = %s\nfactory.brokerURL = tcp://127.0.0.1:%d\nxa = %s\nduplicateKeyProperty = _AMQ_DUPL_ID\n%s"
                            .formatted(Artemis.FACTORY, cable.port(), xa, ROUTES));
            List<String> texts = Node.numbered("m", 300);
            awaitState(DoorStatus.State.WORKING);
            node.send("out", texts);
            cable.cut();
            artemis.stop();
            awaitState(DoorStatus.State.FAILING);
            assertThat(node.door().lastError()).contains("->");

            artemis.start();

            node.awaitDepth("out", 0);
            Node.eventually()
                    .untilAsserted(() -> assertThat(artemis.texts("TO")).isEqualTo(texts));
            assertThat(node.messages(Waybill.DEAD_LETTER_QUEUE)).isEmpty();
            awaitState(DoorStatus.State.WORKING);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullQueueHereUsesAtMostOneAttemptThere(boolean xa) throws Exception {
        node.waybill().configure("in", QueueSettings.defaults().withMaxBytes(2500));
        List<String> texts = Node.numbered("x".repeat(500), 6);
        artemis.send("FROM", texts);
        open(ROUTES + "xa = " + xa);

        List<String> got = new ArrayList<>();
        Node.eventually()
                .until(() -> node.waybill().depth("in") > 0 && node.door().state() == DoorStatus.State.FAILING);
        // Long enough for several refusals.
        Thread.sleep(2000);
        try (JMSContext jms = node.context()) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("in"));
            texts.forEach(one -> got.add(consumer.receiveBody(String.class, 30_000)));
        }

        assertThat(got).isEqualTo(texts);
        assertThat(artemis.depth("DLQ")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMessageThatCannotBeConvertedIsADeadLetterWhereItCameFrom(boolean xa) throws Exception {
        try (JMSContext here = node.context();
                JMSContext there = artemis.context(JMSContext.AUTO_ACKNOWLEDGE)) {
            here.createProducer().send(here.createQueue("out"), here.createObjectMessage("object"));
            here.createProducer().send(here.createQueue("out"), "next");
            there.createProducer().send(there.createQueue("FROM"), there.createObjectMessage("object"));
            there.createProducer()
                    .setProperty("p", "€".repeat(100_000))
                    .send(there.createQueue("FROM"), "too many headers");
            there.createProducer().send(there.createQueue("FROM"), "next");
        }
        open(ROUTES + "xa = " + xa);

        node.awaitDepth("in", 1);
        node.awaitDepth("out", 0);
        Node.eventually().until(() -> artemis.depth("DLQ") == 2 && artemis.depth("TO") == 1);
        assertThat(artemis.texts("TO")).containsExactly("next");
        assertThat(artemis.texts("DLQ")).containsExactly("object", "too many headers");
        assertThat(node.texts("in")).containsExactly("next");
        Message dead = node.messages(Waybill.DEAD_LETTER_QUEUE).get(0);
        assertThat(dead.getStringProperty(DeadLetters.DETAIL)).contains("cannot convert", "ObjectMessage");
    }

    @Test
    void itPassesTheGateAndWaitsForItsRightsAndQueues() throws Exception {
        node.queue("closed", GATEWAY);
        node.send("closed", "a");
        artemis.send("FROM", List.of("b"));
        open("out = closed -> TO\nin = FROM -> later");
        Node.eventually().until(() -> node.door().detail().split("messages wait", -1).length == 3);
        assertThat(artemis.depth("TO")).isZero();
        assertThat(node.waybill().destinations()).noneMatch(one -> one.name().equals("later"));

        node.allow("closed", GATEWAY, Right.RECEIVE);
        node.queue("later", GATEWAY, Right.SEND);

        node.awaitDepth("later", 1);
        Node.eventually().untilAsserted(() -> assertThat(artemis.texts("TO")).containsExactly("a"));
    }

    @Test
    void aWrongFileStopsTheStartAndNamesTheCause() {
        Map.of(
                        "",
                        "in or out is missing",
                        "out = a",
                        "FROM -> TO",
                        "out = a -> B\nin = B -> a",
                        "round for ever",
                        "out = a -> B, a -> C",
                        "two routes from one queue",
                        "in = DLQ -> a",
                        "deadLetterQueue",
                        "hunter2",
                        "line 4 is not KEY = VALUE",
                        ROUTES + "factory.colour = red",
                        "has no property 'colour'",
                        ROUTES + "XA = on\nxa = off",
                        "xa is given twice")
                .forEach((lines, error) -> assertThatThrownBy(() -> open(lines))
                        .hasMessageContaining(error)
                        .hasMessageNotContaining("hunter2"));
        assertThatThrownBy(() -> open(Artemis.jars(), "factory = no.Such\n" + ROUTES))
                .hasMessageContaining("lack a class: no.Such");
        assertThatThrownBy(() -> open("nowhere", "factory = no.Such\n" + ROUTES))
                .hasMessageContaining("nowhere");
    }

    private void failOnceAt(String step, Runnable send) {
        System.setProperty(FailingFactory.STEP, step);
        send.run();
        Node.eventually().until(() -> System.getProperty(FailingFactory.STEP) == null);
        node.awaitDepth("out", 0);
        Node.eventually().until(() -> artemis.depth("FROM") == 0 && artemis.prepared() == 0);
    }

    private void awaitState(DoorStatus.State state) {
        Node.eventually().untilAsserted(() -> assertThat(node.door().state()).isEqualTo(state));
    }

    private void openFailing(String routes) throws IOException {
        open(
                FailingFactory.jarIn(folder) + "," + Artemis.jars(),
                "factory = " + FailingFactory.class.getName() + "\nfactory.brokerURL = " + artemis.url() + "\n"
                        + routes);
    }

    private void open(String lines) throws IOException {
        open(Artemis.jars(), "Factory=" + Artemis.FACTORY + "\n factory.brokerurl = " + artemis.url() + " \n" + lines);
    }

    private void open(String jars, String lines) throws IOException {
        String absolute = jars.replace(
                "target/javax-provider",
                Path.of("target/javax-provider").toAbsolutePath().toString());
        Path file = Files.writeString(
                folder.resolve("Partner.properties"),
                ("\uFEFFjars = " + absolute + "\n" + lines).replace("\n", "\r\n"));
        node.restartWith(Map.of("waybill.gateways", file.toString()));
    }
}
