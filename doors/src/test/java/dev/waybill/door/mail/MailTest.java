package dev.waybill.door.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.icegreen.greenmail.store.MailFolder;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.waybill.api.Options;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Peer;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.Node;
import dev.waybill.security.keys.Certificates;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import jakarta.mail.Flags;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes with no listener of any kind, and a real mail server. */
@Tag(EachStore.TAG)
class MailTest {
    private static final String POSTMAN = "postman@example.test";

    private enum Fate {
        LOST,
        DOUBLED,
        ALTERED,
        DELIVERED
    }

    @TempDir
    Path folder;

    private final int smtp = Node.freePort();
    private final int imap = Node.freePort();
    private final List<Node> nodes = new ArrayList<>();
    private GreenMail mail;
    private Node ship;
    private Node port;

    @BeforeEach
    void start() {
        startMailServer();
        ship = node("ship");
        port = node("port");
        port.queue("reports", "*@ship", Right.SEND);
        ship.queue("orders", "*@port", Right.SEND);
    }

    @AfterEach
    void stop() {
        nodes.forEach(Node::close);
        mail.stop();
    }

    @Test
    void twoNodesExchangeMessagesAndThenFallSilent() throws Exception {
        join("ship@example.test", "mailto:port@EXAMPLE.test ");
        mail.getUserManager().getUserByEmail("port@example.test").deliver(plain("Lunch?", "Not for Waybill"));
        List<String> reports = Node.numbered("report ", 1500);

        ship.send("reports@port", reports);
        port.send("orders@ship", "x".repeat(3_000_000));

        port.awaitDepth("reports", 1500);
        ship.awaitDepth("orders", 1);
        ship.awaitDepth("reports@port", 0);
        port.awaitDepth("orders@ship", 0);
        assertThat(port.texts("reports")).isEqualTo(reports);
        assertThat(ship.texts("orders").get(0)).hasSize(3_000_000);
        assertThat(port.messages("reports").get(0).getStringProperty("JMSXUserID"))
                .isEqualTo("system:owner@ship");
        var letters = new AtomicLong();
        Node.eventually().during(Duration.ofSeconds(3)).until(() -> {
            long sent = ship.door().sent() + port.door().sent();
            return letters.getAndSet(sent) == sent;
        });
        assertThat(take("port@example.test")).map(MimeMessage::getSubject).containsExactly("Lunch?");
        assertThat(ship.door().state()).isEqualTo(DoorStatus.State.WORKING);
        assertThat(ship.door().lastError()).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void orderAndOnceHoldThroughDuplicatedReorderedLostAndForgedMail(long seed) throws Exception {
        join(POSTMAN, POSTMAN);
        var chance = new Random(seed);
        List<String> secrets = Node.numbered("secret ", 60);
        List<MimeMessage> bag = new ArrayList<>();
        List<MimeMessage> seen = new ArrayList<>();
        // Dealt in turn, not drawn: how many letters there are depends on the machine, and each fate must occur.
        List<Fate> deck = new ArrayList<>(List.of(Fate.values()));
        deck.addAll(List.of(Fate.DELIVERED, Fate.DELIVERED));
        Collections.shuffle(deck, chance);
        var dealt = new AtomicInteger();
        var sent = new AtomicInteger();

        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(60))
                .until(() -> {
                    if (sent.get() < secrets.size()) {
                        List<String> next = secrets.subList(sent.get(), sent.addAndGet(3));
                        ship.send("reports@port", next);
                        port.send("orders@ship", next);
                    }
                    bag.addAll(take(POSTMAN));
                    Collections.shuffle(bag, chance);
                    // One stays behind, so that later ones overtake it.
                    while (bag.size() > (chance.nextBoolean() ? 1 : 0)) {
                        MimeMessage letter = bag.remove(0);
                        seen.add(letter);
                        boolean unlucky =
                                dealt.get() < deck.size() || sent.get() < secrets.size() || chance.nextInt(4) == 0;
                        switch (unlucky ? deck.get(dealt.getAndIncrement() % deck.size()) : Fate.DELIVERED) {
                            case LOST -> {}
                            case DOUBLED -> deliver(letter, seen.get(chance.nextInt(seen.size())), letter);
                            case ALTERED -> deliver(altered(letter, chance));
                            case DELIVERED -> deliver(letter);
                        }
                    }
                    return sent.get() == secrets.size()
                            && ship.waybill().depth("reports@port")
                                            + port.waybill().depth("orders@ship")
                                    == 0;
                });
        deliver(seen.toArray(MimeMessage[]::new));
        Node.eventually()
                .until(() -> inbox("ship@example.test").getMessageCount()
                                + inbox("port@example.test").getMessageCount()
                        == 0);

        assertThat(port.texts("reports")).isEqualTo(secrets);
        assertThat(ship.texts("orders")).isEqualTo(secrets);
        assertThat(dealt).hasValueGreaterThanOrEqualTo(deck.size());
        for (MimeMessage letter : seen) {
            assertThat(new String(Envelopes.open(letter).readAllBytes(), UTF_8)).doesNotContain("secret", "reports");
        }
    }

    @Test
    void anImpostorWithAPeersNameGetsNothingIn() throws Exception {
        join("ship@example.test", "port@example.test");
        Node impostor = node("impostor");
        impostor.waybill().network().setRole(impostor.waybill().network().role().withName("ship"));
        link(impostor, port, "port@example.test");

        impostor.send("reports@port", "forged");
        Node.eventually()
                .untilAsserted(() -> assertThat(port.door().lastError()).contains("A frame from 'ship'", "refused"));
        impostor.close();
        deliver(plain(Envelopes.subjectFor("port"), "No attachment"));
        Node.eventually()
                .untilAsserted(() -> assertThat(port.door().lastError()).contains("no letter attached"));
        ship.send("reports@port", "genuine");

        ship.awaitDepth("reports@port", 0);
        assertThat(port.texts("reports")).containsExactly("genuine");
    }

    @Test
    void messagesWaitOutAnOutageOfTheMailServerAndARestart() {
        join("ship@example.test", "port@example.test");
        mail.stop();
        ship.send("reports@port", "a", "b");
        Node.eventually().until(() -> ship.door().state() == DoorStatus.State.FAILING);
        assertThat(ship.door().lastError()).contains("://127.0.0.1:");
        ship.restartWith(Map.of());

        startMailServer();

        ship.awaitDepth("reports@port", 0);
        assertThat(port.texts("reports")).containsExactly("a", "b");
        Node.eventually().until(() -> ship.door().state() == DoorStatus.State.WORKING);
    }

    @ParameterizedTest
    @CsvSource({
        "RCPT .*, 550 No such user, refused a letter",
        "DATA, 554 It looks like spam, refused a letter",
        "MAIL .*, 550 This sender is blocked, Cannot send by",
        "DATA, 421 Closing down, Cannot send by"
    })
    void aLetterThatTheServerRefusesShowsAndIsSentAgain(String command, String refusal, String error) throws Exception {
        try (var relay = new RefusingRelay(smtp, command, refusal)) {
            ship.restartWith(Map.of("waybill.mail.smtp", relay.url()));
            join("ship@example.test", "port@example.test");
            ship.send("reports@port", "a", "b");
            Node.eventually().until(() -> ship.door().state() == DoorStatus.State.FAILING);
            Node.eventually()
                    .untilAsserted(() -> assertThat(ship.door().lastError()).contains(error, refusal));
            assertThat(ship.waybill().depth("reports@port")).isEqualTo(2);

            relay.relent();

            ship.awaitDepth("reports@port", 0);
            assertThat(port.texts("reports")).containsExactly("a", "b");
            Node.eventually().until(() -> ship.door().state() == DoorStatus.State.WORKING);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefusedMailboxIsForgottenOnceNoPeerHasIt(boolean corrected) throws Exception {
        try (var relay = new RefusingRelay(smtp, "RCPT TO:<prot@.*", "550 No such user")) {
            ship.restartWith(Map.of("waybill.mail.smtp", relay.url()));
            join("ship@example.test", "prot@example.test");
            ship.send("reports@port", "a");
            Node.eventually()
                    .untilAsserted(() -> assertThat(ship.door().detail()).contains("refused for prot@example.test"));

            if (corrected) {
                link(ship, port, "port@example.test");
                port.awaitDepth("reports", 1);
            } else {
                ship.waybill().network().leave("port");
            }

            Node.eventually().until(() -> ship.door().state() == DoorStatus.State.WORKING);
        }
    }

    @Test
    void aMessageThatOutlivesItsTimeInTheMailIsNotDelivered() throws Exception {
        join("ship@example.test", "port@example.test");
        port.close();
        try (JMSContext jms = ship.context()) {
            jms.createProducer()
                    .setProperty(Options.TIME_TO_REACH_QUEUE, 1500)
                    .send(jms.createQueue("reports@port"), "stale");
        }
        Thread.sleep(2000);

        port.start();

        ship.awaitDepth("reports@port", 0);
        ship.awaitDepth(Waybill.DEAD_LETTER_QUEUE, 1);
        assertThat(port.texts("reports")).isEmpty();
        assertThat(ship.texts(Waybill.DEAD_LETTER_QUEUE)).containsExactly("stale");
    }

    @Test
    void aRoutingNodePassesLettersOn() {
        Node hub = node("hub");
        hub.waybill().network().setRole(hub.waybill().network().role().withRouting(true));
        link(ship, hub, "hub@example.test");
        link(port, hub, "hub@example.test");
        link(hub, ship, "ship@example.test");
        link(hub, port, "port@example.test");
        ship.waybill().network().join(Peer.of(port.waybill().network().card()).withLink(false));
        port.waybill().network().join(Peer.of(ship.waybill().network().card()).withLink(false));

        ship.send("reports@port", "a", "b");

        ship.awaitDepth("reports@port", 0);
        assertThat(port.texts("reports")).containsExactly("a", "b");
        var letters = new AtomicLong();
        Node.eventually()
                .during(Duration.ofSeconds(3))
                .until(() -> letters.getAndSet(hub.door().sent()) == letters.get());
    }

    @Test
    void aWrongPasswordShowsAndAWrongSettingStopsTheStart() {
        ship.restartWith(Map.of("waybill.mail.password", "wrong"));
        Node.eventually().until(() -> ship.door().state() == DoorStatus.State.FAILING);

        assertThatThrownBy(() -> ship.restartWith(Map.of("waybill.mail.smtp", "smtp://me:hunter2@mail")))
                .hasMessageContaining("WAYBILL_MAIL_SMTP has the form")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void underTlsItTrustsOnlyTheCertificateThatItIsGiven() throws Exception {
        Path keys = Node.keysIn(folder);
        var certificate = (X509Certificate)
                KeyStore.getInstance(keys.toFile(), "changeit".toCharArray()).getCertificate("server");
        System.setProperty("greenmail.tls.keystore.file", keys.toString());
        System.setProperty("greenmail.tls.keystore.password", "changeit");
        join("ship@example.test", "port@example.test");
        nodes.forEach(Node::stop);
        mail.stop();
        startMailServer("s");
        Map<String, String> tls = Map.of(
                "waybill.mail.smtp", "smtps://127.0.0.1:" + smtp, "waybill.mail.imap", "imaps://127.0.0.1:" + imap);
        for (Node node : List.of(ship, port)) {
            node.restartWith(tls);
            // GreenMail lets a failed handshake end its thread.
            Node.eventually()
                    .dontCatchUncaughtExceptions()
                    .untilAsserted(() -> assertThat(node.door().lastError()).contains("PKIX"));
            Path pem = Files.writeString(folder.resolve("mail.pem"), Certificates.pem(certificate));
            node.restartWith(Map.of("waybill.mail.certificate", pem.toString()));
        }

        ship.send("reports@port", "a");

        port.awaitDepth("reports", 1);
    }

    @ParameterizedTest
    @CsvSource({
        "Mail.Example.com, smtps://mail.example.com:465, false",
        "mail.example.com:587, smtp://mail.example.com:587, true",
        "smtp://mail.example.com/, smtp://mail.example.com:587, true",
        "smtp://127.0.0.1.example.com:25, smtp://127.0.0.1.example.com:25, true",
        "smtp://localhost:25, smtp://localhost:25, false"
    })
    void aPasswordLeavesThisMachineOnlyUnderTls(String typed, String meant, boolean startTls) {
        MailServer server = MailServer.parse("smtp", 465, 587, typed);
        assertThat(server).hasToString(meant);
        assertThat(server.needsStartTls()).isEqualTo(startTls);
    }

    private void startMailServer() {
        startMailServer("");
    }

    private void startMailServer(String secure) {
        mail = new GreenMail(new ServerSetup[] {
            new ServerSetup(smtp, "127.0.0.1", "smtp" + secure), new ServerSetup(imap, "127.0.0.1", "imap" + secure)
        });
        mail.start();
        for (String name : List.of("ship", "port", "hub", "impostor", "postman")) {
            mail.setUser(name + "@example.test", name + "@example.test", Node.PASSWORD);
        }
    }

    private Node node(String name) {
        var node = new Node(
                folder.resolve(name),
                Map.of(
                        "waybill.mail.address",
                        name + "@example.test",
                        "waybill.mail.smtp",
                        "smtp://127.0.0.1:" + smtp,
                        "waybill.mail.imap",
                        "127.0.0.1:" + imap,
                        "waybill.mail.password",
                        Node.PASSWORD,
                        "waybill.mail.poll",
                        "50ms",
                        "waybill.mail.resend",
                        "1s"));
        nodes.add(node);
        node.waybill().network().setRole(node.waybill().network().role().withName(name));
        return node;
    }

    private void join(String shipsMailbox, String portsMailbox) {
        link(ship, port, portsMailbox);
        link(port, ship, shipsMailbox);
    }

    private static void link(Node from, Node to, String mailbox) {
        from.waybill().network().join(Peer.of(to.waybill().network().card().withAddress(mailbox)));
    }

    private MailFolder inbox(String address) throws Exception {
        return mail.getManagers()
                .getImapHostManager()
                .getInbox(mail.getUserManager().getUserByEmail(address));
    }

    private List<MimeMessage> take(String address) throws Exception {
        MailFolder inbox = inbox(address);
        List<MimeMessage> all = new ArrayList<>();
        for (var stored : List.copyOf(inbox.getMessages())) {
            all.add(new MimeMessage(stored.getMimeMessage()));
            stored.setFlag(Flags.Flag.DELETED, true);
        }
        inbox.expunge();
        return all;
    }

    private void deliver(MimeMessage... letters) throws MessagingException {
        for (MimeMessage letter : letters) {
            mail.getUserManager()
                    .getUserByEmail(nodeOf(letter) + "@example.test")
                    .deliver(new MimeMessage(letter));
        }
    }

    private static String nodeOf(MimeMessage letter) throws MessagingException {
        return letter.getSubject().replaceAll(".*\\[|]", "");
    }

    private static MimeMessage altered(MimeMessage letter, Random chance) throws Exception {
        byte[] bytes = Envelopes.open(letter).readAllBytes();
        bytes[chance.nextInt(bytes.length)]++;
        return Envelopes.wrap(letter.getSession(), POSTMAN, POSTMAN, nodeOf(letter), List.of(bytes));
    }

    private static MimeMessage plain(String subject, String text) throws MessagingException {
        var message = new MimeMessage((jakarta.mail.Session) null);
        message.setFrom(POSTMAN);
        message.setSubject(subject);
        message.setText(text);
        message.saveChanges();
        return message;
    }
}
