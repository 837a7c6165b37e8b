package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.Outcomes.audited;
import static dev.waybill.jms.network.Outcomes.awaitKinds;
import static dev.waybill.jms.network.Outcomes.receiptsTo;
import static dev.waybill.jms.network.TestNode.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.SideBySide;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one node makes of frames and parcels that no sound peer would send. */
class BadPeerTest {
    private static TestNode central;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        central = new TestNode("central", folder);
    }

    @AfterAll
    static void stop() {
        central.close();
    }

    @Test
    @SideBySide
    void aStrangersFrameIsReadAndNeverSkipped() {
        var request = new ByteArrayInputStream(new HandMadePeer("unknown", central).frame()) {
            @Override
            public synchronized long skip(long bytes) {
                throw new AssertionError("The JDK's HTTP server would wait for these bytes again");
            }
        };

        assertThatThrownBy(() -> central.network().exchange(request, OutputStream.nullOutputStream()))
                .hasFieldOrPropertyWithValue("code", ErrorCode.ACCESS_DENIED);
    }

    @Test
    @SideBySide
    void aStrangerIsRefusedAndCannotTellWhoThePeersAre() {
        peerFor("known");
        for (int missing : new int[] {0, 1, 500}) {
            List<String> answers = Stream.of("known", "guessed")
                    .map(name -> {
                        var stranger = new HandMadePeer(name, central);
                        byte[] frame = stranger.frame();
                        return catchThrowableOfType(
                                        WaybillException.class,
                                        () -> stranger.post(Arrays.copyOf(frame, frame.length - missing)))
                                .getMessage()
                                .replace(name, "NAME");
                    })
                    .toList();
            assertThat(answers.get(0)).isEqualTo(answers.get(1)).contains(missing == 0 ? "present card" : "cut short");
        }
        var impostor = new HandMadePeer("known", central);
        assertFails(
                () -> impostor.ship("bob", HandMadePeer.message("known", "x")),
                ErrorCode.ACCESS_DENIED,
                "waybill peer add");
        assertThat(central.waybill().depth("known")).isZero();
        eventually()
                .until(() -> audited(central, "link", null).stream()
                        .anyMatch(one -> one.outcome() == AuditRecord.Outcome.DENIED));
    }

    @Test
    @SideBySide
    void nothingCrossesALinkThatIsPausedAbsentOrEnded() {
        HandMadePeer peer = peerFor("closed");
        byte[] frame = peer.frame(shipment(peer, "closed"));

        central.network().setPaused("closed", true);
        assertFails(() -> peer.post(frame), ErrorCode.DISABLED, "has paused its link");
        central.network().join(peer.peer().withLink(false));
        assertFails(() -> peer.post(frame), ErrorCode.DISABLED, "has no link");
        central.network().leave("closed");
        assertFails(() -> peer.post(frame), ErrorCode.ACCESS_DENIED, "present card");
        assertThat(central.waybill().depth("closed")).isZero();

        central.network().join(peer.peer());
        peer.post(frame);
        assertThat(central.waybill().depth("closed")).isOne();
    }

    @Test
    @SideBySide
    void aFrameThatIsCutOversizedOrRandomIsRefusedWhole() {
        HandMadePeer peer = peerFor("cut");
        byte[] frame = peer.frame(shipment(peer, "cut"));

        for (int length = 0; length < frame.length; length += 41) {
            byte[] cut = Arrays.copyOf(frame, length);
            assertFails(() -> peer.post(cut), ErrorCode.INVALID_MESSAGE, "cut short");
        }
        // The two names, the nonce, the signature and the head.
        for (int field = 0, at = 4;
                field < 5;
                field++, at += 4 + ByteBuffer.wrap(frame).getInt(at)) {
            for (int length : new int[] {-1, Integer.MAX_VALUE}) {
                byte[] oversized =
                        ByteBuffer.wrap(frame.clone()).putInt(at, length).array();
                assertFails(() -> peer.post(oversized), ErrorCode.INVALID_MESSAGE, "is the most");
            }
        }
        byte[] noise = new byte[2000];
        new Random(1).nextBytes(noise);
        assertFails(() -> peer.post(noise), ErrorCode.INVALID_MESSAGE, "none of Waybill's");
        assertFails(() -> peer.post(flipped(frame, 3, 3)), ErrorCode.NOT_SUPPORTED, "has version 2");
        assertFails(() -> peer.post(flipped(frame, frame.length - 1, 1)), ErrorCode.INVALID_MESSAGE, "altered");

        assertThat(central.waybill().depth("cut")).isZero();
    }

    @Test
    @SideBySide
    void alteredAndReplayedFramesDeliverNothingTwice() {
        HandMadePeer peer = peerFor("replayed");
        byte[] frame = peer.frame(shipment(peer, "replayed"));

        for (int at = 0; at < frame.length; at += 11) {
            try {
                // A CMS signature has fields that mean nothing.
                peer.post(flipped(frame, at, 0x10));
            } catch (WaybillException e) {
                assertThat(e.code()).isIn(ErrorCode.INVALID_MESSAGE, ErrorCode.ACCESS_DENIED, ErrorCode.NOT_SUPPORTED);
            }
        }
        peer.post(frame);
        peer.ship("bob", HandMadePeer.message("replayed", "next"));
        peer.post(frame);

        assertThat(central.awaitTexts("replayed", 2)).containsExactly("text", "next");
    }

    @Test
    @SideBySide
    void aRoutingNodeCanNeitherAlterNorForgeAParcel() {
        HandMadePeer far = peerFor("far");
        HandMadePeer router = HandMadePeer.joined("router", central);
        Parcel real = shipment(far, "far");

        for (Parcel bad : List.of(
                new Parcel(real.label(), flipped(real.body(), real.body().length - 20, 1)),
                new Parcel(real.label(), Arrays.copyOf(real.body(), 3)),
                shipment(new HandMadePeer("far", central), "far"))) {
            assertThat(complaintAbout(router, bad)).contains("altered on its way");
        }
        assertThat(complaintAbout(router, shipment(new HandMadePeer("unjoined", central), "far")))
                .contains("has not joined unjoined");
        assertThat(central.waybill().depth("far")).isZero();

        router.post(router.frame(real, real));
        assertThat(central.waybill().depth("far")).isOne();
    }

    @Test
    @Tag("slow")
    @SideBySide
    void nonsenseInASoundParcelWedgesNothing() throws JMSException {
        HandMadePeer peer = peerFor("nonsense");
        Message message = HandMadePeer.message("nonsense", "text")
                .withAddresses(Address.queue("nonsense"), Address.queue("replies@nonsense"))
                .withContent(
                        Map.of("JMSXGroupID", "g", "n", 1, Options.LABEL, "l", Options.DUPLICATE_KEY, ""),
                        new Body(Body.Type.TEXT, new byte[3]));
        StoredMessage stored = new StoredMessage("bob", message, null)
                .with(Marks.asking(new Marks.ReceiptRequest(Receipts.ALL, "receipts", 1)));

        for (int at = 0; at < peer.manifest("nonsense", stored).length; at++) {
            for (int bits : new int[] {0x01, 0x80}) {
                byte[] content = flipped(peer.manifest("nonsense", stored), at, bits);
                peer.post(peer.frame(Stream.of(Label.Kind.values())
                        .map(kind -> peer.sealed(kind, content))
                        .toArray(Parcel[]::new)));
            }
        }

        assertThat(central.waybill().browse("nonsense", true).count()).isPositive();
        try (JMSContext jms = central.context()) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("nonsense"));
            for (var got = consumer.receiveNoWait(); got != null; got = consumer.receiveNoWait()) {
                assertThat(got.getStringProperty("JMSXUserID")).endsWith("@nonsense");
            }
        }
        open("sense", "*@nonsense");
        assertThat(peer.ship("bob", HandMadePeer.message("sense", "x"))).isEqualTo(Verdict.DELIVERED);
    }

    @Test
    @SideBySide
    void aPeerCannotPassForAnyoneHereOrOnAnotherNode() {
        HandMadePeer peer = peerFor("poser");
        List<String> names =
                List.of("system:owner", "admin", "alice", "app:shop", "app:shop/relay", "sso:alice", "db:alice");
        open(
                "guarded",
                "alice",
                "app:*",
                "app:shop",
                "app:shop/relay",
                "sso:alice",
                "sso:alice@poser",
                "db:alice@poser",
                "*@third",
                "alice@third",
                "group:operators");

        for (String name : names) {
            assertThat(peer.ship(name, HandMadePeer.message("guarded", "x")).outcome())
                    .as(name)
                    .isEqualTo(Verdict.Outcome.DENIED);
            peer.ship(name, HandMadePeer.message("poser", "x"));
        }
        for (String name : List.of(
                "alice@third",
                "alice@central",
                "app:shop@third",
                "*",
                "",
                "group:operators",
                "remote-sso:alice",
                "a\nb")) {
            assertThat(peer.ship(name, HandMadePeer.message("guarded", "x")).outcome())
                    .as(name)
                    .isIn(Verdict.Outcome.DENIED, Verdict.Outcome.INVALID);
        }

        assertThat(central.waybill().depth("guarded")).isZero();
        assertThat(central.awaitMessages("poser", names.size()))
                .map(one -> one.getStringProperty("JMSXUserID"))
                .containsExactly(
                        "system:owner@poser",
                        "admin@poser",
                        "alice@poser",
                        "app:shop@poser",
                        "app:shop/relay@poser",
                        "remote-sso:alice@poser",
                        "remote-db:alice@poser");
    }

    @Test
    @SideBySide
    void aDenialAndThePeersSendersBindAnApplicationsBeansToo() {
        HandMadePeer peer = peerFor("picky");
        central.network().join(peer.peer().withSenders(Set.of(" Alice ", "mallory", "app:shop", "app:bad")));
        Stream.of("mallory@picky", "app:bad@picky")
                .forEach(name -> central.waybill().acls().add("picky", AclEntry.denying(name, Right.SEND)));

        Stream.of(
                        "alice",
                        "bob",
                        "mallory",
                        "Mallory",
                        "app:shop/relay",
                        "app:shopping",
                        "app:bad/relay",
                        "system:owner")
                .forEach(name -> peer.ship(name, HandMadePeer.message("picky", name)));

        assertThat(central.awaitTexts("picky", 2)).containsExactly("alice", "app:shop/relay");
        assertThat(peer.ship("bob", HandMadePeer.message("picky", "x")).words())
                .contains("not trusted for that sender");
        assertFails(
                () -> central.network().join(peer.peer().withSenders(Set.of("alice@third"))),
                ErrorCode.INVALID_SETTING,
                "only for its own");
    }

    @Test
    @SideBySide
    void aHiddenQueueAndAnAbsentOneAnswerAlike() {
        HandMadePeer peer = HandMadePeer.joined("prober", central);
        central.waybill().declareQueue("payroll", QueueSettings.defaults());
        String format = central.waybill().describe("payroll").formatName();
        String number = "system$;" + format.substring(format.length() - 8);

        Function<String, Verdict> probe = name -> {
            Verdict verdict = peer.ship("bob", HandMadePeer.message(name, "x"));
            return new Verdict(
                    verdict.outcome(), verdict.words().replace(name, "NAME").replace("'", ""));
        };

        assertThat(Stream.of("payroll", "PAYROLL", number, "system$;7fffffff").map(probe))
                .containsOnly(probe.apply("absent"));
        eventually()
                .until(() -> audited(central, "send", "payroll").stream()
                        .anyMatch(one -> one.principal().equals("bob@prober")));
    }

    @Test
    @SideBySide
    void noRightOpensTheSystemsQueuesOrAnOutgoingOne() {
        HandMadePeer peer = HandMadePeer.joined("mighty", central);
        HandMadePeer.joined("beyond", central);
        central.waybill().acls().add("*", AclEntry.allowing("*@mighty", Right.SEND, Right.CONFIGURE));
        central.waybill().declareQueue("onward@beyond", QueueSettings.defaults());

        for (String name :
                List.of(Waybill.DEAD_LETTER_QUEUE, Waybill.NODE_JOURNAL, "onward@beyond", "system$@beyond", "new")) {
            assertThat(peer.ship("bob", HandMadePeer.message(name, "x")).outcome())
                    .as(name)
                    .isEqualTo(Verdict.Outcome.NO_QUEUE);
        }
        assertThat(central.waybill().destinations()).noneMatch(one -> one.name().equals("new"));
    }

    @Test
    @SideBySide
    void aPeerCannotSetWhatOnlyTheEngineMay() {
        HandMadePeer peer = peerFor("forger");
        Message plain = HandMadePeer.message("forger", "x");

        for (String name : List.of(Keys.SIGNER, Keys.ENVELOPED, DeadLetters.REASON, Receipts.CLASS, Options.RECEIPTS)) {
            assertThat(peer.ship("bob", plain.withContent(Map.of(name, "admin"), plain.body()))
                            .outcome())
                    .as(name)
                    .isEqualTo(Verdict.Outcome.INVALID);
        }
        assertThat(peer.ship("bob", plain.withContent(Map.of(), new Body(Body.Type.MAP, new byte[] {9})))
                        .outcome())
                .isEqualTo(Verdict.Outcome.INVALID);
        peer.ship("bob", plain.withContent(Map.of("JMSXUserID", "admin"), plain.body()));
        peer.ship("forger", new StoredMessage("bob", plain, null).with(Marks.ofReceipt(Receipts.Kind.RECEIVE)));

        assertThat(central.awaitMessages("forger", 1)).allSatisfy(got -> {
            assertThat(got.getStringProperty("JMSXUserID")).isEqualTo("bob@forger");
            assertThat(Receipts.kindOf(got)).isEmpty();
        });
    }

    @Test
    @SideBySide
    void onlyTheReceiptThatWasAskedForIsTaken() {
        HandMadePeer asked = HandMadePeer.joined("asked", central);
        HandMadePeer unasked = HandMadePeer.joined("unasked", central);
        central.waybill().declareQueue("other.receipts", QueueSettings.defaults());
        central.send("orders@asked", receiptsTo("asked.receipts"), "x");
        StoredMessage sent = asked.collect();
        long token = sent.marks().request().queueId();
        String id = sent.message().id();
        String sender = "system:owner@central";

        assertThat(List.of(
                        unasked.ship("system$", receipt("asked.receipts", sender, id, token)),
                        asked.ship("system$", receipt("other.receipts", sender, id, token)),
                        asked.ship("system$", receipt("asked.receipts", "admin@central", id, token)),
                        asked.ship("system$", receipt("asked.receipts", sender, "ID:other", token)),
                        asked.ship("system$", receipt("asked.receipts", sender, id, token + 1))))
                .allMatch(verdict -> verdict.words().contains("did not ask for it"));
        asked.ship("system$", receipt("asked.receipts", sender, id, token));

        assertThat(awaitKinds(central, "asked.receipts", 1)).containsExactly(Receipts.Kind.RECEIVE);
        assertThat(central.waybill().depth("other.receipts")).isZero();
    }

    @Test
    @SideBySide
    void aReplyToCannotLeadWhereTheSenderMayNotSend() {
        HandMadePeer peer = HandMadePeer.joined("asker", central);
        HandMadePeer.joined("aside", central);
        central.waybill().declareQueue("requests", QueueSettings.defaults());
        central.waybill()
                .declareQueue(
                        "Vault",
                        QueueSettings.defaults()
                                .withIgnoredCase(true)
                                .withPublic(true)
                                .withLabel("Vault"));
        central.waybill().acls().add("*", AclEntry.allowing("*@asker", Right.SEND));
        Stream.of("Vault", "vault@aside")
                .forEach(name -> central.waybill().acls().add(name, AclEntry.denying("*@asker", Right.SEND)));
        Consumer<String> asking = replyTo -> peer.ship(
                "bob",
                HandMadePeer.message("requests", replyTo)
                        .withAddresses(Address.queue("requests"), Address.queue(replyTo)));

        Stream.of(
                        "Vault",
                        "vault",
                        " Vault ",
                        "Vault@central",
                        "Vault@localhost",
                        "Vault@*",
                        "Label:Vault",
                        ".\\Vault",
                        "Vault;exclusive",
                        "vault@aside",
                        "vault@ASIDE",
                        "vault@asker@central",
                        Waybill.DEAD_LETTER_QUEUE,
                        "system$@aside",
                        "replies@asker",
                        "requests",
                        "open@aside")
                .forEach(asking);

        assertThat(central.awaitTexts("requests", 3)).containsExactly("replies@asker", "requests", "open@aside");
    }

    @Test
    @SideBySide
    void anAdvertCanTakeOverNoOtherNodesQueue() {
        HandMadePeer honest = HandMadePeer.joined("honest", central);
        HandMadePeer liar = HandMadePeer.joined("liar", central);
        central.waybill().declareQueue("own", QueueSettings.defaults().withPublic(true));
        UUID own = central.waybill().describe("own").id();
        honest.post(honest.frame(List.of(honest.advert("honest", "real", UUID.randomUUID()))));

        liar.post(liar.frame(List.of(
                liar.advert("honest", "forged", UUID.randomUUID()),
                liar.advert("central", "forged", UUID.randomUUID()),
                liar.advert("ghost", "forged", UUID.randomUUID()),
                liar.advert("liar", "forged@honest", UUID.randomUUID()),
                new byte[] {1, 2, 3},
                liar.advert("liar", "lookalike", own))));

        assertThat(central.network().publicQueues())
                .map(PublicQueue::fullName)
                .contains("real@honest", "lookalike@liar")
                .noneMatch(name -> name.contains("forged"));
        assertFails(() -> central.send("forged@*", "x"), ErrorCode.NO_SUCH_DESTINATION, "forged@*");
        central.send("FormatName:PUBLIC=" + own, "x");
        assertThat(central.waybill().depth("own")).isOne();
    }

    /** With a queue of its own name. */
    private static HandMadePeer peerFor(String name) {
        open(name, "*@" + name);
        return HandMadePeer.joined(name, central);
    }

    private static void open(String queue, String... senders) {
        central.waybill().declareQueue(queue, QueueSettings.defaults());
        central.waybill()
                .acls()
                .set(
                        queue,
                        Stream.of(senders)
                                .map(name -> AclEntry.allowing(name, Right.SEND))
                                .toList());
    }

    private static Parcel shipment(HandMadePeer from, String queue) {
        return from.sealed(
                Label.Kind.SHIPMENT,
                from.manifest(queue, new StoredMessage("bob", HandMadePeer.message(queue, "text"), null)));
    }

    private static String complaintAbout(HandMadePeer router, Parcel parcel) {
        return new String(
                HandMadePeer.only(Label.Kind.COMPLAINT, router.post(router.frame(parcel)))
                        .body(),
                UTF_8);
    }

    private static StoredMessage receipt(String queue, String sender, String about, long token) {
        var message = new Message(
                "ID:" + UUID.randomUUID(),
                Address.queue(queue),
                1,
                1,
                0,
                4,
                true,
                about,
                null,
                null,
                Map.of(),
                Body.NONE);
        return new StoredMessage(sender, message, null)
                .with(new Marks(new Marks.ReceiptRequest(0, queue, token), Receipts.Kind.RECEIVE, null, false));
    }

    private static byte[] flipped(byte[] bytes, int at, int bits) {
        byte[] copy = bytes.clone();
        copy[at] ^= (byte) bits;
        return copy;
    }
}
