package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertDied;
import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.Outcomes.audited;
import static dev.waybill.jms.network.Outcomes.awaitDeadLetters;
import static dev.waybill.jms.network.Outcomes.awaitKinds;
import static dev.waybill.jms.network.Outcomes.receiptsTo;
import static dev.waybill.jms.network.Outcomes.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.SettableClock;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSProducer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What ends the wait of messages that have not left, or have left and get no answer. */
@Tag(EachStore.TAG)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnansweredMessagesTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final SettableClock clock = new SettableClock(Instant.now());
    private TestNode laptop;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        laptop = new TestNode("laptop", folder, clock);
    }

    @AfterAll
    void stop() {
        laptop.close();
    }

    @Test
    void eitherTimerEndsAMessageThatHasNotLeft() {
        HandMadePeer.joined("away", laptop);
        Consumer<JMSProducer> receipts = receiptsTo("away.receipts");
        laptop.send("q@away", receipts.andThen(options -> options.setTimeToLive(HOUR.toMillis())), "lives");
        laptop.send(
                "q@away",
                receipts.andThen(options -> options.setProperty(Options.TIME_TO_REACH_QUEUE, HOUR.toMillis())),
                "reaches");
        laptop.send("q@away", receipts, "stays");

        clock.advance(HOUR.minusMillis(1));
        assertThat(laptop.outgoing("q@away").waiting()).isEqualTo(3);
        clock.advance(Duration.ofMillis(1));

        assertThat(awaitDeadLetters(laptop, "q@away", 2))
                .map(letter -> letter.getStringProperty(DeadLetters.REASON))
                .containsOnly("REACH_QUEUE_TIMEOUT");
        assertThat(awaitKinds(laptop, "away.receipts", 2)).containsOnly(Receipts.Kind.REACH_QUEUE_TIMEOUT);
        assertThat(laptop.awaitTexts("q@away", 1)).containsExactly("stays");
    }

    @Test
    void oneInTransitHasAnUnknownOutcomeAndIsReplayedWithNoExpiry() {
        HandMadePeer silent = HandMadePeer.joined("silent", laptop);
        laptop.send(
                "q@silent",
                receiptsTo("silent.receipts").andThen(options -> options.setTimeToLive(HOUR.toMillis())),
                "x");
        silent.collect();

        clock.advance(HOUR.plusMinutes(1));

        assertDied(laptop, "q@silent", DeadLetters.Reason.OUTCOME_UNKNOWN, "may have arrived");
        assertThat(awaitKinds(laptop, "silent.receipts", 1)).containsExactly(Receipts.Kind.REACH_QUEUE_TIMEOUT);
        laptop.waybill().replay(Waybill.DEAD_LETTER_QUEUE, DeadLetters.ORIGIN + " = 'q@silent'");
        assertThat(silent.collect().message().expiresAt()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"express, false, false", "dropping, true, true"})
    void anUnknownOutcomeIsKeptThoughAnExpiryIsNot(String node, boolean persistent, boolean dropsExpired) {
        HandMadePeer silent = HandMadePeer.joined(node, laptop);
        String queue = "q@" + node;
        laptop.waybill().declareQueue(queue, QueueSettings.defaults().withExpiredDropped(dropsExpired));
        Consumer<JMSProducer> brief = options -> options.setTimeToLive(HOUR.toMillis())
                .setDeliveryMode(persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
        laptop.send(queue, brief, "left");
        silent.collect();
        laptop.send(queue, brief, "waits");

        clock.advance(HOUR.plusMinutes(1));

        assertDied(laptop, queue, DeadLetters.Reason.OUTCOME_UNKNOWN, "may have arrived");
        assertThat(laptop.outgoing(queue).waiting()).isZero();
    }

    @Test
    void aPurgeTakesThoseThatWaitAndAbandoningThoseInTransit() {
        HandMadePeer silent = HandMadePeer.joined("purged", laptop);
        laptop.send("q@purged", receiptsTo("purged.receipts"), "left");
        silent.collect();
        laptop.send("q@purged", receiptsTo("purged.receipts"), "waits");

        assertThat(laptop.waybill().purge("q@purged")).isOne();
        assertThat(laptop.awaitTexts("purged.receipts", 1)).containsExactly("waits");
        assertThat(laptop.outgoing("q@purged").inTransit()).isOne();
        assertThat(laptop.network().abandon("q@purged")).isOne();

        assertDied(laptop, "q@purged", DeadLetters.Reason.OUTCOME_UNKNOWN, "gave it up");
        assertThat(awaitKinds(laptop, "purged.receipts", 2))
                .containsExactly(Receipts.Kind.PURGED, Receipts.Kind.PURGED);
        assertThat(laptop.outgoing("q@purged").state()).isEqualTo(State.IDLE);
        assertThat(audited(laptop, "abandon", "q@purged")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletedOutgoingQueueGivesEachMessageItsReceipt(boolean encrypted) {
        String node = "deleted-" + encrypted;
        String queue = "q@" + node;
        HandMadePeer silent = HandMadePeer.joined(node, laptop);
        laptop.waybill().declareQueue(queue, QueueSettings.defaults().withEncryption(encrypted));
        laptop.send(queue, receiptsTo(node), "left");
        silent.collect();
        laptop.send(queue, receiptsTo(node), "waits");

        laptop.waybill().delete(queue);

        assertThat(awaitKinds(laptop, node, 2)).containsExactly(Receipts.Kind.PURGED, Receipts.Kind.PURGED);
        assertThat(audited(laptop, "queue.delete", queue))
                .map(AuditRecord::detail)
                .containsExactly("2 messages");
    }

    @Test
    void theMessagesForANodeThatHasLeftStayUntilItIsJoinedAgain() {
        HandMadePeer peer = HandMadePeer.joined("left", laptop);
        laptop.send("q@left", "kept");

        laptop.network().leave("left");

        assertThat(laptop.outgoing("q@left").state()).isEqualTo(State.NOT_JOINED);
        assertFails(() -> laptop.send("q@left", "x"), ErrorCode.INVALID_NAME, "has not joined");
        laptop.network().join(peer.peer());
        assertThat(peer.collect().message().body().bytes()).asString(UTF_8).isEqualTo("kept");
    }

    @Test
    void eachOperationOnTheNetworkNeedsItsRight() {
        Peer peer = HandMadePeer.joined("guarded", laptop).peer();
        laptop.send("q@guarded", "x");
        laptop.waybill().declareQueue("listed", QueueSettings.defaults().withPublic(true));
        Network network = user(laptop, "ann").network();
        NodeRole role = laptop.network().role();
        List<Runnable> looks = List.of(network::role, network::peers, network::nodes, network::gaps);
        List<Runnable> changes = List.of(
                () -> network.setRole(role),
                () -> network.join(peer),
                () -> network.setPaused("guarded", false),
                () -> network.test("guarded"),
                network::dismissGaps,
                () -> network.leave("guarded"),
                network::renewKey);

        assertThat(network.card()).isEqualTo(laptop.network().card());
        assertThat(network.outgoing()).isEmpty();
        assertThat(network.publicQueues()).isEmpty();
        looks.forEach(look -> assertFails(look, ErrorCode.ACCESS_DENIED, "@node"));
        laptop.waybill().acls().add(Acls.NODE, AclEntry.allowing("ann", Right.MONITOR));
        looks.forEach(Runnable::run);
        changes.forEach(change -> assertFails(change, ErrorCode.ACCESS_DENIED, "manage-network"));
        laptop.waybill().acls().set(Acls.NODE, List.of(AclEntry.allowing("ann", Right.MANAGE_NETWORK)));
        looks.forEach(Runnable::run);
        changes.forEach(Runnable::run);

        assertFails(() -> network.abandon("q@guarded"), ErrorCode.ACCESS_DENIED, "purge");
        laptop.waybill().acls().add("q@guarded", AclEntry.allowing("ann", Right.PURGE, Right.BROWSE));
        assertThat(network.abandon("q@guarded")).isZero();
        assertThat(network.outgoing()).map(OutgoingQueue::name).containsExactly("q@guarded");
        laptop.waybill().users().setDisabled("ann", true);
        List.<Runnable>of(network::card, network::outgoing, network::publicQueues, network::peers)
                .forEach(call -> assertFails(call, ErrorCode.ACCESS_DENIED, "ann"));
    }
}
