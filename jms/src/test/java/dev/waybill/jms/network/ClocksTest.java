package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertDied;
import static dev.waybill.jms.network.Outcomes.awaitRoute;
import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.engine.SideBySide;
import dev.waybill.jms.SettableClock;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message has the time left that it had, whatever the nodes' clocks say. */
@Tag("slow")
class ClocksTest extends NetworkTestBase {
    private static final long HOUR = Duration.ofHours(1).toMillis();

    @ParameterizedTest
    @SideBySide
    @ValueSource(ints = {-7, 7})
    void anExpiryAndADelayCountByTheDestinationsClock(int hours) throws Exception {
        TestNode laptop = node("laptop", 0);
        TestNode central = node("central", hours);
        laptop.calls(central);
        central.opens("orders", laptop);

        laptop.send("orders@central", options -> options.setTimeToLive(HOUR), "lives");
        laptop.send("orders@central", options -> options.setDeliveryDelay(2 * HOUR), "delayed");
        laptop.awaitState("orders@central", State.IDLE);

        central.clock.advance(Duration.ofMinutes(59));
        assertThat(central.waybill().depth("orders")).isEqualTo(2);
        central.clock.advance(Duration.ofMinutes(60));
        assertDied(central, "orders", DeadLetters.Reason.EXPIRED, "Expired");
        try (JMSContext jms = central.context()) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("orders"));
            assertThat(consumer.receiveNoWait()).isNull();
            central.clock.advance(Duration.ofMinutes(1));
            assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("delayed");
        }
    }

    @Test
    @SideBySide
    void theTimeOnARoutingNodeCounts() throws Exception {
        TestNode laptop = node("laptop", 0);
        TestNode hub = node("hub", -9);
        TestNode central = node("central", 5);
        hub.route();
        laptop.calls(hub);
        hub.calls(central);
        laptop.trusts(central);
        central.opens("orders", laptop);
        awaitRoute(laptop, "hub", "central");
        hub.network().setPaused("central", true);
        eventually().until(() -> laptop.network().nodes().stream().anyMatch(node -> !node.reachable()));
        try (JMSContext jms = laptop.waybill().connectionFactory().createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue orders = jms.createQueue("orders@central");
            jms.createProducer().setProperty(Options.TIME_TO_REACH_QUEUE, HOUR).send(orders, "late");
            jms.createProducer().setTimeToLive(3 * HOUR).send(orders, "in time");
            jms.commit();
        }
        eventually().until(() -> hub.network().peers().stream().anyMatch(peer -> peer.carrying() > 0));
        // Or it would send them again, with the time that its own clock gives them.
        laptop.stop();

        hub.clock.advance(Duration.ofHours(2));
        hub.network().setPaused("central", false);

        assertThat(central.awaitMessages("orders", 1)).singleElement().satisfies(got -> {
            assertThat(got.getBody(String.class)).isEqualTo("in time");
            assertThat(got.getJMSExpiration()).isEqualTo(central.clock.millis() + HOUR);
        });
        laptop.start();
        assertDied(laptop, "orders@central", DeadLetters.Reason.REACH_QUEUE_TIMEOUT, "ended on the way");
    }

    private TestNode node(String name, int hoursAhead) throws IOException {
        return node(name, new SettableClock(Instant.now().plus(Duration.ofHours(hoursAhead))));
    }
}
