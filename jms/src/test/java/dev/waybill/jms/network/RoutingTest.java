package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Options;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.store.postgres.testing.EachStore;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(EachStore.TAG)
class RoutingTest extends NetworkTestBase {
    @Test
    void messagesTakeTheCheapestLivePathAndReportEachHop() throws Exception {
        TestNode a = node("a");
        TestNode b = node("b");
        TestNode c = node("c");
        TestNode d = node("d");
        b.route();
        d.route();
        a.calls(b, 3);
        b.calls(c, 3);
        b.calls(d, 1);
        d.calls(c, 1);
        a.trusts(c);
        c.opens("orders", a);

        awaitRoute(a, "b", "d", "c");
        a.send("orders@c", options -> options.setProperty(Options.TRACE, true), "first");
        assertThat(a.awaitTexts(Network.REPORT_QUEUE, 6))
                .map(text -> text.replaceAll("ID:\\S+ for orders@c | at .*", ""))
                .contains("left a for b", "reached b", "left b for d", "reached d", "left d for c", "reached c");

        d.stop();
        a.send("orders@c", "second");
        assertThat(c.awaitTexts("orders", 2)).containsExactly("first", "second");
        awaitRoute(a, "b", "c");
    }

    @Test
    void theTwoEndsNeedNeverBeOnlineTogether() throws Exception {
        TestNode laptop = node("laptop");
        TestNode hub = node("hub");
        TestNode central = node("central");
        hub.routesBetween(laptop, central);
        laptop.trusts(central);
        central.opens("orders", laptop);
        central.stop();

        laptop.send("orders@central", numbers(0, 50));
        eventually().until(() -> laptop.outgoing("orders@central").inTransit() == 50);
        laptop.awaitState("orders@central", State.RELAYED);
        // A test is shipped no earlier than they are, so its answer shows that the hub has had them.
        for (int i = 0; i < 2; i++) {
            laptop.network().test("hub");
            laptop.awaitState("system$@hub", State.IDLE);
        }
        laptop.stop();
        hub.stop();
        hub.start();
        central.start();

        assertThat(central.awaitTexts("orders", 50)).containsExactly(numbers(0, 50));
        central.stop();
        laptop.start();
        assertThat(laptop.outgoing("orders@central").waiting()).isZero();
        central.start();
        laptop.awaitState("orders@central", State.IDLE);
        assertThat(central.waybill().depth("orders")).isEqualTo(50);
    }

    private static void awaitRoute(TestNode from, String... nodes) {
        eventually()
                .until(() -> from.network().nodes().stream()
                        .anyMatch(node -> node.reachable() && node.route().equals(List.of(nodes))));
    }
}
