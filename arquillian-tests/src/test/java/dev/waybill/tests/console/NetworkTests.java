package dev.waybill.tests.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.waybill.tests.console.Console.having;
import static dev.waybill.tests.console.Warehouse.API;
import static dev.waybill.tests.console.Warehouse.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.support.Command;
import jakarta.jms.JMSContext;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The network's pages. The other node is embedded, and calls the server as a laptop would. */
abstract class NetworkTests extends OnTheConsole {
    private static final String MARKUP = "<img src=x onerror=alert()>";

    @TempDir
    Path folder;

    private final List<String> faults = new ArrayList<>();
    private WaybillConnectionFactory other;

    /** The other groups share the server, and expect no trouble but their own. */
    @AfterEach
    void leaveTheNetwork() {
        console.open("");
        other.close();
        for (JsonObject peer : list("/peers")) {
            warehouse
                    .admin
                    .send("DELETE", API + "/peers/" + peer.getString("name"), null)
                    .expect(204);
        }
        for (JsonObject queue : list("/outgoing")) {
            if (!queue.getString("name").startsWith("system$")) {
                warehouse
                        .admin
                        .send("DELETE", Warehouse.path(queue.getString("name"), ""), null)
                        .expect(204);
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void anOperatorJoinsANodeByItsCardAndSendsToIt() {
        install("laptop");
        console.open("network/node");
        JsonObject own = Json.createReader(
                        new StringReader(console.main().locator("pre").textContent()))
                .readObject();

        console.link("Peers").click();
        console.button("Join a node…").click();
        paste("laptop");
        assertThat(console.dialog()).containsText("That is not a card");
        paste("\n " + cardToken() + "\r\n");
        assertThat(console.dialog().locator("code"))
                .containsText(network().card().fingerprint().substring(0, 8));
        console.button("Join").click();
        assertThat(row("laptop")).containsText("Down");

        console.link("Outgoing queues").click();
        console.button("Send a message…").click();
        console.type("parts@Laptop\n");
        console.field("Text").fill("two hinges");
        console.button("Send to parts@Laptop").click();
        console.link("outgoing queue").click();
        assertThat(row("parts@laptop")).containsText("No route");
        assertThat(row("parts@laptop")).containsText("The link to laptop is down until that node calls");
        assertThat(cell("parts@laptop", "Waiting")).hasText("1");

        open("parts", QueueSettings.defaults());
        network().join(Peer.of(new NodeCard(own.getString("name"), address(), own.getString("certificate"))));
        assertThat(receive("parts")).isEqualTo("two hinges");
        console.treeItem("parts@laptop").click();
        assertThat(console.main()).containsText("Nothing is left to send");
        assertThat(console.main()).not().containsText("onsumer");
    }

    @Test
    @Tag("slow")
    void aLinkIsTestedPausedAndRemovedAndItsDirectoryIsText() {
        join("depot");
        open("stock", QueueSettings.defaults().withPublic(true).withLabel(MARKUP));
        console.open("network/peers");
        assertThat(cell("depot", "State")).hasText("Up");
        console.button("Test depot").click();
        assertThat(console.dialog()).containsText("It reached depot");
        assertThat(console.dialog().locator("td.main"))
                .hasText(new String[] {"Left " + ownName() + " for depot", "Reached depot"});
        inspect("test");
        console.button("Close").click();

        console.button("Edit… depot").click();
        console.dialog().getByText("Cost, senders and TLS").click();
        console.field("Cost").fill("7");
        inspect("edit");
        console.button("Save").click();
        assertThat(cell("depot", "Cost")).hasText("7");
        console.link("Nodes").click();
        assertThat(cell("depot", "State")).hasText("Reachable");
        inspect("nodes");
        console.link("Public queues").click();
        assertThat(cell("stock@depot", "Label")).hasText(MARKUP);
        inspect("public-queues");
        console.field("Name or label").fill("ONERROR");
        console.press("Enter");
        assertThat(console.main().locator("tbody tr")).hasCount(1);
        assertThat(console.main().locator("img")).hasCount(0);

        console.link("Peers").click();
        console.button("Pause depot").click();
        assertThat(cell("depot", "State")).hasText("Paused");
        inspect("peers");
        console.link("Public queues").click();
        console.link("Send to stock@depot").click();
        console.field("Text").fill("ten pallets");
        console.field("Trace").check();
        console.button("Send to stock@depot").click();
        console.link("outgoing queue").click();
        assertThat(row("stock@depot")).containsText("The link to depot is paused");
        console.button("Pause stock@depot").click();
        assertThat(cell("stock@depot", "State")).hasText("Paused");
        assertThat(row("system$@depot")).containsText("Receipts, tests and replies");
        assertThat(console.button("Pause system$@depot")).hasCount(0);
        console.link("Peers").click();
        console.button("Resume depot").click();
        assertThat(cell("depot", "State")).hasText("Up");
        assertThat(other.waybill().depth("stock")).isZero();

        console.button("Remove… depot").click();
        assertThat(console.dialog()).containsText("keep 1 message for it");
        console.confirmWith("depot");
        assertThat(console.main()).containsText("No peers");
        console.link("Overview").click();
        assertThat(having(console.main().locator(".attention > li"), "stock@depot"))
                .containsText("no longer a peer");
        inspect("overview");
        console.open("network/node");
        console.button("Edit…").click();
        console.field("Site").fill(" Leeds ");
        console.button("Save").click();
        assertThat(console.main().getByText("leeds")).isVisible();
        inspect("node");
    }

    @Test
    @Tag("slow")
    void whatIsInTransitIsCountedAbandonedAndReplayed() {
        join("shop");
        String queue = "full@shop";
        open("full", QueueSettings.defaults().withMaxBytes(1000));
        try (JMSContext jms = other.createContext()) {
            jms.createProducer().send(jms.createQueue("full"), "x".repeat(600));
        }
        warehouse.send(queue, "y".repeat(400), "", "Content-Type", "text/plain");
        console.open("network");
        assertThat(cell(queue, "State")).hasText("Held up");
        assertThat(row(queue)).containsText("The node shop says");
        assertThat(cell(queue, "In transit")).hasText("1");
        inspect("outgoing");

        console.link(queue).click();
        assertThat(having(console.main().locator(".tile"), "In transit").locator(".value"))
                .hasText("1");
        inspect("queue");
        console.button("Delete…").click();
        assertThat(console.dialog()).containsText("the queue and its 1 message.");
        assertThat(console.dialog()).containsText("That counts 1 message in transit");
        console.press("Escape");
        console.link("Messages").click();
        assertThat(console.main()).containsText("Nothing waits to leave");
        assertThat(console.main()).containsText("1 message in transit");
        console.link("Settings").click();
        console.field("Label").fill("For the shop");
        assertThat(console.field("Attempts")).hasCount(0);
        console.button("Save the settings").click();
        assertThat(console.toast()).containsText("Saved 1 setting");

        console.link("Status").click();
        console.button("Abandon…").click();
        assertThat(console.dialog()).containsText("dead letters of 1 message in transit");
        console.confirmWith(queue);
        assertThat(console.toast()).containsText("Abandoned 1 message");
        other.waybill().configure("full", QueueSettings.defaults().withMaxBytes(Quantities.UNLIMITED));
        console.link("Dead letters (1)").click();
        console.button("Replay 1…").click();
        console.button("Replay 1 message").click();
        assertThat(console.toast()).containsText("Replayed 1 message");
        assertThat(List.of(receive("full"), receive("full"))).containsExactly("x".repeat(600), "y".repeat(400));
    }

    @Test
    @Tag("slow")
    void aReinstalledNodeIsJoinedAgainAndItsGapIsShownUntilDismissed() {
        join("van");
        open("rounds", QueueSettings.defaults());
        warehouse.send("rounds@van", "{}", "");
        warehouse.awaitConsumed("rounds@van", 1);
        other.close();
        install("van");
        open("rounds", QueueSettings.defaults());

        console.open("network/peers");
        console.button("Join a node…").click();
        paste(cardText("ab".repeat(32)));
        console.button("Join").click();
        assertThat(console.dialog()).containsText("is not the certificate's");
        console.press("Escape");
        console.button("Join a node…").click();
        paste(cardText(network().card().fingerprint()));
        assertThat(console.dialog()).containsText("This replaces the key of the peer van");
        inspect("join");
        console.button("Join").click();
        assertThat(console.toast()).containsText("Joined van");
        callTheServer();

        console.link("Overview").click();
        console.link("See the gaps").click();
        assertThat(cell("rounds@van", "Messages")).hasText("1 to 1");
        inspect("gaps");
        console.button("Dismiss all…").click();
        console.button("Dismiss").click();
        assertThat(console.main()).containsText("No gaps");
    }

    @Test
    @Tag("slow")
    void aUserSeesOnlyWhatTheirRightsAllow() {
        join("agent");
        warehouse.admin.put(API + "/peers/agent/paused", Map.of("paused", true)).expect(204);
        List.of("seen@agent", "hidden@agent").forEach(queue -> warehouse.send(queue, "{}", ""));
        warehouse.addUser("ines");
        warehouse.allow(encode("seen@agent"), "ines", "browse");

        try (Console ines = newTab("network").signIn("ines", Warehouse.PASSWORD)) {
            assertThat(ines.main().locator("tbody tr")).containsText(new String[] {"seen@agent"});
            assertThat(ines.page.locator("body")).not().containsText("hidden@agent");
            assertThat(ines.main().locator("tbody button")).hasCount(0);
            assertThat(ines.main().locator(".tabs a"))
                    .hasText(new String[] {"Outgoing queues", "Public queues", "This node"});
            ines.link("This node").click();
            assertThat(ines.main().locator("h2")).hasText("Card");
            ines.open("network/peers");
            assertThat(ines.main()).containsText("lacks the right");
        }
        warehouse.allow(encode("@node"), "ines", "monitor");
        try (Console ines = newTab("network/peers").signIn("ines", Warehouse.PASSWORD)) {
            assertThat(ines.main().locator("tbody")).containsText("agent");
            assertThat(ines.main().getByRole(AriaRole.BUTTON)).hasCount(0);
        }
    }

    private void install(String name) {
        other = new WaybillConnectionFactory(
                "waybill:file:" + folder.resolve(UUID.randomUUID().toString()));
        network().setRole(network().role().withName(name));
    }

    private void join(String name) {
        install(name);
        warehouse
                .admin
                .put(
                        API + "/peers/" + name,
                        Map.of("certificate", network().card().certificate()))
                .expect(201);
        callTheServer();
    }

    private void callTheServer() {
        JsonObject card = warehouse.admin.get(API + "/node").expect(200).object();
        network().join(Peer.of(new NodeCard(card.getString("name"), address(), card.getString("certificate"))));
    }

    private void open(String queue, QueueSettings settings) {
        other.waybill().declareQueue(queue, settings);
        other.waybill().acls().add(queue, AclEntry.allowing("*@" + ownName(), Right.SEND));
    }

    private String receive(String queue) {
        try (JMSContext jms = other.createContext()) {
            return jms.createConsumer(jms.createQueue(queue)).receiveBody(String.class, Command.PATIENCE.toMillis());
        }
    }

    private Network network() {
        return other.waybill().network();
    }

    /** As {@code waybill node card} prints it. */
    private String cardToken() {
        NodeCard card = network().card();
        byte[] der = Base64.getMimeDecoder().decode(card.certificate().replaceAll("-----[A-Z ]+-----", ""));
        byte[] parts = (card.name() + "\n\n" + new String(der, ISO_8859_1)).getBytes(ISO_8859_1);
        return "waybill-card1:" + Base64.getUrlEncoder().withoutPadding().encodeToString(parts);
    }

    private String cardText(String fingerprint) {
        NodeCard card = network().card();
        return Json.createObjectBuilder(Map.of(
                        "name",
                        card.name(),
                        "address",
                        "",
                        "certificate",
                        card.certificate(),
                        "fingerprint",
                        fingerprint))
                .build()
                .toString();
    }

    private void inspect(String name) {
        console.inspect("main, dialog").forEach(fault -> faults.add(name + ": " + fault));
    }

    private static void paste(String card) {
        console.field("Its card").fill(card);
        console.button("Show its fingerprint").click();
    }

    private static Locator row(String text) {
        return having(console.main().locator("tbody tr"), text);
    }

    private static Locator cell(String rowText, String column) {
        return row(rowText).locator("[data-title='" + column + "']");
    }

    private static List<JsonObject> list(String path) {
        return warehouse.admin.get(API + path).expect(200).array().getValuesAs(JsonObject.class);
    }

    private static String ownName() {
        return warehouse.admin.get(API + "/node").expect(200).object().getString("name");
    }

    private static String address() {
        return warehouse.server.address().toString();
    }
}
