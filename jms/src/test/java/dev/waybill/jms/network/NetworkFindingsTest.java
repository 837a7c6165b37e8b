package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.api.network.Peer;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Finding.Kind;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.engine.SideBySide;
import dev.waybill.jms.SettableClock;
import dev.waybill.store.postgres.testing.EachStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an operator is told of outgoing queues and gaps. */
@Tag(EachStore.TAG)
@SideBySide
class NetworkFindingsTest extends NetworkTestBase {
    private static final String ORDERS = "orders@central";
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private TestNode laptop;
    private TestNode central;

    @BeforeEach
    void start() throws IOException {
        laptop = node("laptop");
        laptop.stop();
        laptop.clock = new SettableClock(Instant.now());
        laptop.start();
        central = node("central");
    }

    @Test
    void whatIsInTransitIsCountedAndALinkThatIsDownAlarmsOnlyAfterAWhile() {
        laptop.calls(central);
        central.opens("orders", laptop);
        laptop.send(ORDERS, "answered");
        laptop.awaitState(ORDERS, State.IDLE);
        loseTheAnswerToOneMessage();

        QueueStatus status = operator().status(ORDERS);
        assertThat(status.kind()).isEqualTo(QueueStatus.Kind.OUTGOING);
        assertThat(status).extracting("depth", "ready", "inFlight").containsExactly(1L, 0L, 1L);
        assertThat(status.oldestAt()).isNotNull();
        assertThat(status.outgoing())
                .extracting("state", "waiting", "inTransit")
                .containsExactly(State.NO_ROUTE, 0L, 1L);
        assertThat(operator().samples(ORDERS)).last().extracting("depth").isEqualTo(1L);

        laptop.send(ORDERS, "waits");
        laptop.clock.advance(PATIENCE.minusMinutes(1));
        assertThat(operator().queues())
                .allSatisfy(queue -> assertThat(queue.findings()).isEmpty());
        laptop.clock.advance(Duration.ofMinutes(2));
        assertThat(only(Kind.NO_ROUTE))
                .contains("2 messages", "no route to central", "Last error: The link to central is down", "502");

        laptop.waybill().configure(ORDERS, QueueSettings.defaults().withReceiveEnabled(false));
        assertThat(only(Kind.PAUSED)).isEqualTo("Its transfer is paused, with 2 messages waiting. Resume it.");

        laptop.network().leave("central");
        assertThat(only(Kind.NOT_JOINED))
                .contains("2 messages", "move or purge what waits and abandon what is in transit");

        laptop.waybill().delete(ORDERS);
        assertThat(laptop.waybill()
                        .audit()
                        .search(AuditQuery.all().withAction("queue.delete"))
                        .records())
                .extracting("detail")
                .containsExactly("2 messages");
    }

    @Test
    void aFullDestinationIsNamedWithItsOwnWords() {
        laptop.calls(central);
        central.opens("orders", QueueSettings.defaults().withMaxBytes(1000), laptop);
        laptop.send(ORDERS, numbers(0, 30));
        eventually().until(() -> laptop.outgoing(ORDERS).lastError().contains("quota"));
        laptop.awaitState(ORDERS, State.HELD_UP);
        assertThat(operator().status(ORDERS).findings()).isEmpty();

        laptop.clock.advance(PATIENCE.plusMinutes(1));

        eventually()
                .untilAsserted(() ->
                        assertThat(only(Kind.HELD_UP)).contains("cannot take more", "The node central says", "quota"));
    }

    @Test
    void aLinkBeyondARoutingNodeIsNamed() throws IOException {
        TestNode hub = node("hub");
        hub.route();
        laptop.calls(hub);
        hub.calls(central);
        laptop.trusts(central);
        central.opens("orders", laptop);
        laptop.send(ORDERS, "arrives");
        laptop.awaitState(ORDERS, State.IDLE);
        central.deaf = true;
        laptop.send(ORDERS, "waits at the hub");
        eventually().until(() -> laptop.outgoing(ORDERS), one -> one.state() == State.RELAYED && one.inTransit() == 1);

        laptop.clock.advance(PATIENCE.plusMinutes(1));

        eventually().untilAsserted(() -> assertThat(only(Kind.NO_ROUTE)).contains("A link beyond hub is down"));
    }

    @Test
    void aGapNeedsAttentionOnEachNodeUntilItIsDismissedThere() throws IOException {
        laptop.calls(central);
        central.opens("orders", laptop);
        laptop.send(ORDERS, "1", "2");
        laptop.awaitState(ORDERS, State.IDLE);
        assertThat(operator().node().findings()).map(Finding::kind).doesNotContain(Kind.GAP);
        central.stop();

        TestNode reinstalled = node("central");
        reinstalled.opens("orders", laptop);
        reinstalled.network().join(Peer.of(laptop.card().withAddress("")));
        laptop.network().join(Peer.of(reinstalled.card()));

        eventually().until(() -> laptop.network().gaps().size() == 1);
        assertThat(operator().node().findings())
                .filteredOn("kind", Kind.GAP)
                .singleElement()
                .extracting(Finding::text)
                .asString()
                .contains("1 gap, of messages 1 to 2 from laptop to orders@central");
        laptop.network().dismissGaps();
        assertThat(operator().node().findings()).map(Finding::kind).doesNotContain(Kind.GAP);
        assertThat(reinstalled.waybill().operator().node().findings())
                .map(Finding::kind)
                .contains(Kind.GAP);
    }

    @Test
    void aTestLeavesNothingThatNeedsAttention() {
        laptop.calls(central);
        laptop.network().test("central");
        laptop.awaitMessages(Network.REPORT_QUEUE, 2);
        laptop.awaitState("system$@central", State.IDLE);
        laptop.clock.advance(PATIENCE.plusMinutes(1));
        assertThat(operator().queues()).map(QueueStatus::name).contains("system$@central");

        laptop.network().leave("central");

        assertThat(operator().queues()).flatMap(QueueStatus::findings).isEmpty();
        assertThat(operator().queues()).map(QueueStatus::kind).doesNotContain(QueueStatus.Kind.OUTGOING);
        assertThat(laptop.network().outgoing()).isEmpty();
    }

    private void loseTheAnswerToOneMessage() {
        // A call that is already under way would take the link down before the message had left.
        eventually().until(() -> {
            central.mute = false;
            laptop.awaitState(ORDERS, State.IDLE);
            central.mute = true;
            laptop.send(ORDERS, "unanswered");
            return eventually()
                            .until(() -> laptop.outgoing(ORDERS), one -> one.state() != State.SENDING)
                            .inTransit()
                    == 1;
        });
    }

    private Operator operator() {
        return laptop.waybill().operator();
    }

    private String only(Kind kind) {
        var findings = operator().status(ORDERS).findings();
        assertThat(findings).map(Finding::kind).containsExactly(kind);
        return findings.get(0).text();
    }
}
