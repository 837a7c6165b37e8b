package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.Outcomes.awaitRoute;
import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.network.KnownNode;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.SideBySide;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What decides whether there is a route, and which. */
@Tag("slow")
class SitesTest extends NetworkTestBase {
    @Test
    @SideBySide
    void aLinkWithinASiteIsFreeAndOneBetweenSitesCostsWhatEitherEndSays() throws IOException {
        TestNode shop = node("shop", "Paris", Map.of("ROME", 10));
        TestNode gate = node("gate", "paris", Map.of("rome", 4));
        TestNode central = node("central", "Rome", Map.of());
        gate.route();
        shop.calls(gate);
        shop.calls(central);
        gate.calls(central);

        awaitRoute(shop, "gate", "central");
        eventually()
                .until(() -> known(shop, "central").cost() == 4
                        && known(shop, "central").site().equals("rome"));

        central.network().setRole(central.network().role().withSite("rome", Map.of("paris", 20)));
        eventually().until(() -> known(shop, "central").cost() == 20);
        shop.calls(central, 50);
        gate.calls(central, 60);
        awaitRoute(shop, "central");
    }

    @Test
    @SideBySide
    void messagesWaitForARoutingNodeAndForEnoughHops() throws IOException {
        TestNode laptop = node("laptop");
        TestNode hub = node("hub");
        TestNode central = node("central");
        laptop.calls(hub);
        hub.calls(central);
        laptop.trusts(central);
        central.opens("orders", laptop);
        setMaxHops(laptop, 1);
        laptop.send("orders@central", "x");
        awaitRoute(laptop, "hub");
        awaitRoute(hub, "central");
        assertThat(laptop.outgoing("orders@central").lastError()).contains("No link or routing node");

        hub.route();
        eventually().until(() -> laptop.outgoing("orders@central").lastError().contains("more hops"));
        assertThat(laptop.outgoing("orders@central").waiting()).isOne();

        setMaxHops(laptop, 2);
        assertThat(central.awaitTexts("orders", 1)).containsExactly("x");
    }

    @Test
    @SideBySide
    void theDirectoryCrossesARoutingNodeAndIsKeptForWhenOffline() throws IOException {
        TestNode laptop = node("laptop");
        TestNode hub = node("hub");
        TestNode central = node("central");
        hub.routesBetween(laptop, central);
        central.opens("orders", QueueSettings.defaults().withPublic(true).withLabel("New orders"), laptop);
        eventually().until(() -> !laptop.network().publicQueues().isEmpty());
        assertThat(known(laptop, "central").joined()).isFalse();
        assertThatThrownBy(() -> laptop.send("orders@*", "x")).hasMessageContaining("orders@*");
        laptop.trusts(central);
        hub.stop();
        laptop.stop();
        laptop.start();

        List<String> names = List.of("orders@*", "Label:New orders", "central\\orders");
        names.forEach(name -> laptop.send(name, name));

        assertThat(laptop.network().publicQueues()).map(PublicQueue::fullName).containsExactly("orders@central");
        hub.start();
        assertThat(central.awaitTexts("orders", 3)).isEqualTo(names);
    }

    @Test
    @SideBySide
    void directNamesNeedNoDirectory() throws IOException {
        TestNode laptop = node("laptop");
        TestNode central = node("central");
        central.opens("orders", QueueSettings.defaults().withPublic(true), laptop);
        central.deaf = true;
        laptop.calls(central);

        List<String> names = List.of("orders@central", "FormatName:DIRECT=OS:central\\Orders");
        names.forEach(name -> laptop.send(name, name));

        assertFails(() -> laptop.send("central\\orders", "x"), ErrorCode.NO_SUCH_DESTINATION, "There is no queue");
        central.deaf = false;
        assertThat(central.awaitTexts("orders", 2)).isEqualTo(names);
    }

    private TestNode node(String name, String site, Map<String, Integer> costs) throws IOException {
        TestNode node = node(name);
        node.network().setRole(node.network().role().withSite(site, costs));
        return node;
    }

    private static KnownNode known(TestNode to, String name) {
        return to.network().nodes().stream()
                .filter(node -> node.card().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void setMaxHops(TestNode node, int hops) {
        node.network().setRole(new NodeRole(node.name, "", "", false, hops, Map.of()));
    }
}
