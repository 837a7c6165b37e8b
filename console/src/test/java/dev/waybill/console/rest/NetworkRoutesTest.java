package dev.waybill.console.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Gap;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.PeerStatus;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The peer has no address, so nothing leaves. The commands' tests carry messages through these routes. */
class NetworkRoutesTest extends RouteFixture {
    private static final String PEER = "/peers/central";
    private static final String OUTGOING = "/queues/orders@central";

    private static JsonObject card;
    private static JsonObject renewed;

    @BeforeAll
    static void makeCards(@TempDir Path folder) {
        card = cardOf("central", folder.resolve("first"));
        renewed = cardOf("central", folder.resolve("second"));
    }

    @AfterEach
    void leave() {
        call(owner, "DELETE", OUTGOING, "");
        owner.network().leave("central");
    }

    @Test
    void aNewCardChangesNothingButTheCard() {
        expect(201, call(owner, "PUT", "/peers/Central", card.toString()));
        expect(200, call(owner, "PUT", PEER, "{'senders':['ana'],'cost':7,'link':false,'paused':true}"));

        JsonObject peer = object(expect(200, call(owner, "PUT", PEER, renewed.toString())));

        assertThat(peer).containsAllEntriesOf(renewed);
        assertThat(peer.toString()).contains("\"link\":false,\"cost\":7,\"senders\":[\"ana\"]", "\"paused\":true");
        assertThat(object(expect(200, call(owner, "PUT", PEER, peer.toString()))))
                .isEqualTo(peer);
        assertThat(list(get(owner, "/peers"))).containsExactly(peer);
    }

    @Test
    void aWrongCardIsRefusedByItsCause() {
        String certificate = "'certificate':" + card.get("certificate");
        Map.of(
                        "{'name':'other'," + certificate + "}",
                        "the path says",
                        "{'address':''}",
                        "is required",
                        "{'certificate':'none'}",
                        "X.509",
                        "{'fingerprint':" + renewed.get("fingerprint") + "," + certificate + "}",
                        "is not the certificate's",
                        "{'address':'ftp://127.0.0.1'," + certificate + "}",
                        "https://HOST:PORT",
                        "{'senders':['ana@far']," + certificate + "}",
                        "its own senders",
                        "{'certificate':" + object(get(owner, "/node")).get("certificate") + "}",
                        "own name or key")
                .forEach((body, cause) -> assertThat(text(expect(400, call(owner, "PUT", PEER, body))))
                        .contains(cause));

        assertThat(list(get(owner, "/peers"))).isEmpty();
        expect(404, call(owner, "GET", PEER, ""));
        expect(404, call(owner, "DELETE", PEER, ""));
        expect(404, call(owner, "POST", PEER + "/test", ""));
        expect(404, call(owner, "PUT", PEER + "/paused", "{'paused':true}"));
    }

    @Test
    void aRoleKeepsWhatIsNotGiven() {
        JsonObject before = object(get(owner, "/node/role"));
        call(owner, "PUT", "/node/role", "{'site':' Paris ','siteCosts':{'Tokyo':20}}");

        assertThat(text(expect(200, call(owner, "PUT", "/node/role", "{'maxHops':3}"))))
                .contains("\"site\":\"paris\",\"routes\":false,\"maxHops\":3,\"siteCosts\":{\"tokyo\":20}");
        assertThat(text(expect(400, call(owner, "PUT", "/node/role", "{'siteCosts':{'tokyo':0}}"))))
                .contains("#/siteCosts/tokyo");
        assertThat(object(call(owner, "PUT", "/node/role", before.toString()))).isEqualTo(before);
    }

    @Test
    void eachWayOfSendingMakesTheOutgoingQueue() {
        assertThat(text(expect(400, call(owner, "POST", OUTGOING + "/messages", "too early"))))
                .contains("has not joined");
        call(owner, "PUT", PEER, card.toString());

        Reply first =
                expect(201, call(owner, "POST", OUTGOING + "/messages?trace=true", "once", "Idempotency-Key", "k"));
        assertThat(text(call(owner, "POST", OUTGOING + "/messages?trace=true", "once", "Idempotency-Key", "k")))
                .isEqualTo(text(first));
        assertThat(takeOutgoing().getString("body")).isEqualTo("once");

        post("", "copied");
        expect(200, call(owner, "POST", OUTGOING + "/import", text(get(owner, queue + "/export"))));
        assertThat(takeOutgoing().getString("body")).isEqualTo("copied");

        assertThat(finish(owner, queue + "/move", "{'target':'orders@central'}").getInt("changed"))
                .isOne();
        assertThat(text(get(owner, "/outgoing")))
                .contains("\"state\":\"NO_ROUTE\",\"waiting\":1", "until that node calls");
        assertThat(takeOutgoing().getString("body")).isEqualTo("copied");
    }

    @Test
    void aLookNeedsMonitorOrManageNetwork() {
        call(owner, "PUT", PEER, card.toString());
        call(owner, "POST", OUTGOING + "/messages", "hidden");
        List<String> looks = List.of("/node/role", "/peers", PEER, "/nodes", "/gaps");

        looks.forEach(target -> expect(403, call(alice, "GET", target, "")));
        assertThat(object(get(alice, "/node"))).isEqualTo(object(LinkRoutes.card(owner.network())));
        assertThat(text(get(alice, "/outgoing"))).doesNotContain("central");
        for (Right right : List.of(Right.MONITOR, Right.MANAGE_NETWORK)) {
            owner.acls().add(Acls.NODE, AclEntry.allowing("sso:" + right, right));
            Waybill holder =
                    owner.vouchFor(right.toString(), Set.of(), Origin.LOCAL).waybill(Origin.LOCAL);
            looks.forEach(target -> get(holder, target));
        }
    }

    @Test
    void publicQueuesAreFoundInAnyCase() {
        String category = "0b9e5c1e-5b0a-4c55-9d3e-1f2a3b4c5d6e";
        expect(200, call(owner, "PATCH", queue, "{'public':true,'label':'Lamp Orders','category':'" + category + "'}"));

        for (String query : List.of("label=lamp%20orders", "name=" + name, "category=%7B" + category + "%7D")) {
            assertThat(each("name", list(get(owner, "/public-queues?" + query))))
                    .containsExactly(name);
        }
        assertThat(list(get(owner, "/public-queues?node=central"))).isEmpty();
        assertThat(list(get(alice, "/public-queues?name=" + name))).isEmpty();
        expect(400, call(owner, "GET", "/public-queues?category=orders", ""));
    }

    @Test
    void theDocumentHasEveryStateAndTheFieldsOfAGap() {
        Map.of("Peer", PeerStatus.State.values(), "OutgoingQueue", OutgoingQueue.State.values())
                .forEach((schema, states) -> assertThat(
                                OpenApi.DOCUMENT.at("/components/schemas/" + schema + "/properties/state/enum"))
                        .hasToString(Views.of(List.of(states)).toString()));
        OpenApi.validate(
                OpenApi.DOCUMENT.at("/components/schemas/Gap"),
                Views.of(new Gap("shop", "central", "orders", 1, 2, null, Instant.EPOCH))
                        .toString());
    }

    @Test
    void whatIsNoFrameIsRefusedBeforeItIsRead() {
        var body = new ByteArrayInputStream(new byte[1 << 20]);

        assertThatThrownBy(() -> LinkRoutes.exchange(
                        owner.network(), new Request("POST", "/transfer", header -> null, body, "test")))
                .hasMessageContaining("none of Waybill's");
        assertThat(body.available()).isGreaterThan((1 << 20) - 100);
    }

    /** Gives its only message, and deletes it. */
    private JsonObject takeOutgoing() {
        List<JsonObject> waiting = list(get(owner, OUTGOING + "/messages"));
        assertThat(waiting).hasSize(1);
        expect(204, call(owner, "DELETE", OUTGOING, ""));
        return waiting.get(0);
    }
}
