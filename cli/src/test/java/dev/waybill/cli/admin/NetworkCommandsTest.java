package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.network.Peer;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real engines, joined by the commands alone. */
class NetworkCommandsTest extends DataFolderFixture {
    @BeforeEach
    void haveNoTerminal() {
        environment.put("WAYBILL_TERMINAL", "-");
        environment.put("WAYBILL_TOKEN", "owner");
    }

    @Test
    void threeNodesAreJoinedAndWatched() throws IOException {
        try (var shop = node("shop");
                var hub = node("hub");
                var depot = node("depot")) {
            on(hub, "node set --routes --site Paris --site-cost Tokyo=20 --site-cost rome=2")
                    .expect(0);
            assertThat(on(hub, "node set --site-cost ROME=1 --site-cost oslo=3").out())
                    .contains("paris", "oslo=3 tokyo=20");
            paste(hub, on(shop, "peer add " + hub.url + " --yes"));
            paste(hub, on(depot, "peer add " + hub.url.replace("http://", "") + " --yes"));
            on(depot, "queue create orders public=true label=Lamps").expect(0);
            on(depot, "acl allow orders *@shop send").expect(0);
            awaitOutput(shop, "node queues --label lamps", "orders@depot");
            assertThat(on(shop, "peer add dpot --yes").expect(4).err()).contains("Did you mean 'depot'?");

            Run joined = on(shop, "peer add Depot --yes");
            on(shop, "peer test depot --wait 0").expect(0);
            awaitOutput(shop, "outgoing list", "has not joined shop");
            assertThat(on(shop, "peer test depot --wait 1").expect(6).err()).contains("depot has not taken");
            paste(depot, joined);

            assertThat(on(depot, "peer list").out()).containsPattern("shop +no link");
            assertThat(on(shop, "peer test depot --wait 2m").expect(0).out())
                    .containsSubsequence("left shop for hub", "reached hub", "left hub for depot", "reached depot");
            assertThat(on(shop, "node list").out()).containsPattern("depot .* hub,depot");
            on(shop, "peer pause hub").expect(0);
            String id =
                    on(shop, "send orders@depot lamp --trace").expect(0).out().strip();
            awaitOutput(shop, "outgoing list", "The link to hub is paused");
            assertThat(on(shop, "outgoing abandon orders@depot").expect(2).err())
                    .contains("0 messages in transit");
            on(shop, "peer resume hub").expect(0);
            assertThat(on(depot, "receive orders --wait 2m --json").expect(0).out())
                    .contains(id, "lamp");
            awaitOutput(shop, "browse waybill.reports --json --correlation-id " + id, "reached depot");
        }
    }

    @Test
    void aCardIsTakenOnlyWholeAndWithConsent() throws IOException {
        try (var central = node("central");
                var laptop = node("laptop")) {
            String fingerprint = laptop.waybill.network().card().fingerprint();
            String token = on(laptop, "node card").out().strip();
            Path json = Files.writeString(
                    root.resolve("card.json"),
                    "\uFEFF" + on(laptop, "node card --json").out());
            Path wrapped = Files.writeString(root.resolve("card"), token.replaceAll(".{70}", "$0\r\n"));

            for (Object source : new Object[] {laptop.url, token, json, wrapped}) {
                assertThat(on(central, "peer add " + source).expect(2).err()).contains(fingerprint, "Add --yes");
            }
            on(central, "peer add " + laptop.url + " --yes --fingerprint " + "0".repeat(64))
                    .expect(3);
            on(central, "peer add " + token + " --dry-run").expect(0);
            assertThat(on(central, "peer add " + token.substring(0, 200) + " --yes")
                            .expect(2)
                            .err())
                    .contains("cut short");
            assertThat(on(central, "peer add " + central.url + " --yes")
                            .expect(2)
                            .err())
                    .contains("own card");
            assertThat(on(central, "peer add " + laptop.url + "/other --yes")
                            .expect(5)
                            .err())
                    .contains("404");
            assertThat(on(central, "peer add pom.xml --yes").expect(2).err()).contains("holds no card");
            on(central, "peer add " + token + " --yes --senders ,").expect(2);
            assertThat(central.waybill.network().peers()).isEmpty();

            on(central, "peer add " + laptop.url + " --no-call --senders ana,raj --cost 4 --fingerprint " + fingerprint)
                    .expect(0);
            on(central, "peer pause laptop").expect(0);
            Peer before = central.waybill.network().peers().get(0).peer();
            on(laptop, "node set --address " + laptop.url).expect(0);
            on(laptop, "node renew-key").expect(2);
            assertThat(paste(central, on(laptop, "node renew-key --yes")).err()).contains("Replaced the key");

            assertThat(central.waybill.network().peers().get(0).peer())
                    .isEqualTo(new Peer(
                            laptop.waybill.network().card().withAddress(""), true, 4, before.senders(), "", true))
                    .isNotEqualTo(before);
            assertThat(on(central, "peer show laptop").out()).contains("ana,raj", "paused");
            assertThat(on(central, "peer set laptop --all-senders --no-link").out())
                    .contains("all its own", "no link");
            on(central, "peer set laptops --cost 1").expect(4);
            on(central, "peer delete laptop").expect(2);
            on(central, "peer delete laptop --yes").expect(0);
            assertThat(central.waybill.network().peers()).isEmpty();
        }
    }

    @Test
    void anEmbeddedProgramIsJoinedWhileItIsStopped() throws IOException {
        open().close();
        try (var central = node("central")) {
            Run joined = run("peer", "add", central.url, "--yes");
            run("send", "orders@central", "sent offline").expect(0);
            paste(central, joined);
            on(central, "queue create orders").expect(0);
            on(central, "acl allow orders *@embedded send").expect(0);

            try (WaybillConnectionFactory laptop = open();
                    JMSContext jms = laptop.createContext()) {
                jms.createProducer().send(jms.createQueue("orders@central"), "sent later");
                for (String text : new String[] {"sent offline", "sent later"}) {
                    assertThat(on(central, "receive orders --wait 2m --json")
                                    .expect(0)
                                    .out())
                            .contains(text);
                }
            }
        }
    }

    @Test
    @Tag("slow")
    void aReinstalledNodeLeavesAGapAndAFullOneCanBeGivenUpOn() throws IOException {
        try (var shop = node("shop")) {
            for (String life : new String[] {"first", "second"}) {
                try (var central = new ServedNode(root.resolve(life))) {
                    on(central, "node set --name central").expect(0);
                    on(central, "queue create orders maxBytes=1KB").expect(0);
                    on(central, "acl allow orders *@shop send").expect(0);
                    paste(central, on(shop, "peer add " + central.url + " --yes"));
                    on(shop, "send orders@central " + "x".repeat(600)).expect(0);
                    awaitOutput(shop, "outgoing list", "idle");
                    if (life.equals("second")) {
                        on(shop, "send orders@central " + "y".repeat(600)).expect(0);
                        awaitOutput(shop, "outgoing list", "held up");
                    }
                }
            }

            assertThat(on(shop, "outgoing abandon orders@central --yes").out()).contains("Abandoned 1 message.");
            assertThat(on(shop, "dead-letter list").out()).contains("orders@central");
            assertThat(on(shop, "node gaps --dismiss").out()).containsPattern("shop +central +orders +1 +1 ");
            assertThat(on(shop, "node gaps").out()).hasLineCount(1);
        }
    }

    @Test
    void aStoppedServersStoreHasThatServersName() throws IOException {
        open().close();
        Files.createFile(data.resolve("serve.lock"));
        assertThat(run("node", "show").out()).containsPattern("name +local");

        Files.writeString(
                data.resolve("node.properties"), "format=1\nwaybill.node=central\nwaybill.address=http://127.0.0.1:81");
        assertThat(run("node", "show").out()).containsPattern("name +central").contains("http://127.0.0.1:81");

        environment.put("WAYBILL_NODE", "depot");
        assertThat(run("node", "show").out()).containsPattern("name +depot");
    }

    private ServedNode node(String name) throws IOException {
        var node = new ServedNode(root.resolve(name));
        on(node, "node set --name " + name).expect(0);
        return node;
    }

    private Run on(ServedNode node, String line) {
        return run(Stream.concat(Stream.of(line.split(" ")), Stream.of("--server", node.url))
                .toArray());
    }

    /** Runs the command that another printed. */
    private Run paste(ServedNode node, Run printed) {
        assertThat(printed.expect(0).out()).startsWith("waybill ").hasLineCount(1);
        return on(node, printed.out().strip().substring("waybill ".length())).expect(0);
    }

    private void awaitOutput(ServedNode node, String line, String text) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(on(node, line).out()).contains(text));
    }
}
