package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Origin;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.Peer;
import dev.waybill.api.operate.Finding;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scrapes of a real engine. */
@Tag(EachStore.TAG)
class MetricsRoutesTest {
    private static final char[] PASSWORD = "correct horse battery".toCharArray();
    private static final Api API = new Api();

    private static WaybillConnectionFactory factory;
    private static Waybill owner;

    @BeforeAll
    static void open(@TempDir Path folder) {
        factory = new WaybillConnectionFactory(EachStore.urlFor(folder));
        owner = factory.waybill();
        owner.declareQueue("orders", QueueSettings.defaults().withMaxBytes(100_000));
        owner.declareQueue("salaries", QueueSettings.defaults());
        owner.declareQueue("é\"} 1 #", QueueSettings.defaults());
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("orders"), "a").send(jms.createQueue("orders"), "b");
            jms.createProducer().setDeliveryDelay(3_600_000).send(jms.createQueue("orders"), "later");
            jms.createConsumer(jms.createQueue("orders")).receive();
        }
    }

    @AfterAll
    static void close() {
        API.close();
        factory.close();
    }

    @Test
    void theFiguresAreTheQueues() throws IOException {
        assertThat(scrape(owner).lines())
                .contains(
                        "waybill_live 1",
                        "waybill_queue_depth{queue=\"orders\",kind=\"queue\"} 2",
                        "waybill_queue_messages{queue=\"orders\",kind=\"queue\",state=\"ready\"} 1",
                        "waybill_queue_messages{queue=\"orders\",kind=\"queue\",state=\"scheduled\"} 1",
                        "waybill_queue_limit_bytes{queue=\"orders\",kind=\"queue\"} 100000",
                        "# TYPE waybill_queue_entered_messages_total counter",
                        "waybill_queue_entered_messages_total{queue=\"orders\",kind=\"queue\"} 3",
                        "waybill_queue_consumed_messages_total{queue=\"orders\",kind=\"queue\"} 1",
                        "waybill_queue_depth{queue=\"é\\\"} 1 #\",kind=\"queue\"} 0")
                .doesNotHaveDuplicates();
    }

    @Test
    void aUserSeesOnlyWhatTheirAclsAllow() throws IOException {
        owner.users().create("alice", Set.of(), PASSWORD);
        Waybill alice =
                owner.signIn("alice", PASSWORD, Origin.LOCAL).orElseThrow().waybill(Origin.LOCAL);
        assertThat(samples(alice)).containsExactly("waybill_live 1", "waybill_accepts_sends 1");

        owner.acls().add("orders", AclEntry.allowing("alice", Right.BROWSE));
        owner.acls().add("salaries", AclEntry.allowing("alice", Right.SEND));
        assertThat(scrape(alice)).contains("queue=\"orders\"").doesNotContain("salaries", "waybill_node");

        owner.acls().add(Acls.NODE, AclEntry.allowing("alice", Right.MONITOR));
        String room = EachStore.isPostgres() ? "tables_size" : "disk_free";
        assertThat(scrape(alice)).contains("\nwaybill_node_" + room + "_bytes ").doesNotContain("salaries");
    }

    @Test
    void theManualsScraperSeesTheSubscribersOfTheTopicsThatItMayBrowse() throws IOException {
        for (String topic : List.of("news", "gossip")) {
            owner.declareTopic(topic, QueueSettings.defaults());
            owner.subscribers(topic).put("billing", null);
        }
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createTopic("news"), "a");
        }
        owner.users().create("scraper", Set.of(), PASSWORD);
        Waybill scraper =
                owner.signIn("scraper", PASSWORD, Origin.LOCAL).orElseThrow().waybill(Origin.LOCAL);
        owner.acls().add("news", AclEntry.allowing("scraper", Right.BROWSE));
        assertThat(scrape(scraper)).doesNotContain("billing");

        owner.acls().add(Acls.NODE, AclEntry.allowing("scraper", Right.MONITOR));

        assertThat(samples(scraper))
                .contains(
                        "waybill_queue_depth{queue=\"news\",kind=\"topic\"} 1",
                        "waybill_queue_depth{queue=\"news;subscriber;billing\",kind=\"subscriber\"} 1")
                .noneMatch(line -> line.contains("gossip"));
    }

    @Test
    void linksNeedMonitorAndOutgoingQueuesBrowse(@TempDir Path folder) throws IOException {
        try (var other = new WaybillConnectionFactory("waybill:file:" + folder)) {
            Network far = other.waybill().network();
            far.setRole(far.role().withName("far"));
            owner.network().join(Peer.of(far.card()));
        }
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("parts@far"), "a");
        }
        owner.users().create("carol", Set.of(), PASSWORD);
        Waybill carol =
                owner.signIn("carol", PASSWORD, Origin.LOCAL).orElseThrow().waybill(Origin.LOCAL);
        assertThat(samples(carol)).noneMatch(line -> line.contains("far"));

        owner.acls().add("parts@far", AclEntry.allowing("carol", Right.BROWSE));
        assertThat(samples(carol))
                .contains(
                        "waybill_queue_depth{queue=\"parts@far\",kind=\"outgoing\"} 1",
                        "waybill_outgoing_waiting_messages{queue=\"parts@far\",peer=\"far\"} 1",
                        "waybill_outgoing_in_transit_messages{queue=\"parts@far\",peer=\"far\"} 0",
                        "waybill_outgoing_state{queue=\"parts@far\",peer=\"far\",state=\"no_route\"} 1")
                .noneMatch(line -> line.matches("waybill_(link|peer|node|queue_finding).*"));

        owner.acls().add(Acls.NODE, AclEntry.allowing("carol", Right.MONITOR));
        owner.network().setPaused("far", true);
        assertThat(samples(carol))
                .contains(
                        "waybill_link_up{peer=\"far\"} 0",
                        "waybill_link_paused{peer=\"far\"} 1",
                        "waybill_peer_carried_parcels{peer=\"far\"} 0",
                        "waybill_node_gaps 0");
    }

    @Test
    void itIsCompressedForACallerWhoTakesThat() throws IOException {
        Reply zipped = get(owner, "deflate, GZIP;q=0.5");

        assertThat(zipped.headers()).containsEntry("Content-Encoding", "gzip");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(bytes(zipped))))
                .asString(UTF_8)
                .contains("waybill_live 1");
        assertThat(get(owner, "gzip;q=0").headers()).doesNotContainKey("Content-Encoding");
    }

    @Test
    @Tag(EachStore.FILE_STORE_ONLY)
    void theAlertRulesNameOnlyMetricsAndFindingsThatExist() throws IOException {
        String rules = Files.readString(Path.of("../cli/src/dist/prometheus/waybill-rules.yml"));

        assertThat(found("(waybill_\\w+)", rules)).isNotEmpty().isSubsetOf(families());
        assertThat(found("finding=~?\"([^\"]+)", rules))
                .isNotEmpty()
                .allSatisfy(kinds -> assertThat(kinds.toUpperCase(Locale.ROOT).split("\\|", -1))
                        .extracting(Finding.Kind::valueOf)
                        .doesNotContainNull());
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        assertThat(found("`(waybill_\\w+)", Files.readString(Path.of("../docs/monitoring.md"))))
                .containsAll(families());
    }

    private static List<String> families() throws IOException {
        return found("# TYPE (\\w+)", scrape(owner));
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(one -> one.group(1))
                .toList();
    }

    private static List<String> samples(Waybill caller) throws IOException {
        return scrape(caller).lines().filter(line -> !line.startsWith("#")).toList();
    }

    private static String scrape(Waybill caller) throws IOException {
        return new String(bytes(get(caller, "identity")), UTF_8);
    }

    private static Reply get(Waybill caller, String encodings) {
        Map<String, String> headers = Map.of("Accept-Encoding", encodings);
        Reply reply = API.handle(
                        caller, new Request("GET", "/metrics", headers::get, InputStream.nullInputStream(), "test"))
                .join();
        assertThat(reply.status()).isEqualTo(200);
        return reply;
    }

    private static byte[] bytes(Reply reply) throws IOException {
        var out = new ByteArrayOutputStream();
        reply.body().writeTo(out);
        return out.toByteArray();
    }
}
