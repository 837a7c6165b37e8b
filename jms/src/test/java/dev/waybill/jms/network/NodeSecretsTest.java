package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.Outcomes.bytesIn;
import static dev.waybill.jms.network.Outcomes.receiptsTo;
import static dev.waybill.jms.network.Outcomes.sendAs;
import static dev.waybill.jms.network.Outcomes.user;
import static dev.waybill.jms.network.TestNode.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.SideBySide;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSProducer;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes' keys, and what somebody who has a link's bytes or a store can learn or change. */
@Tag("slow")
class NodeSecretsTest extends NetworkTestBase {
    private static final String[] SECRETS = {"secret-body", "secretName", "secret-value", "secret-correlation"};
    private static final Consumer<JMSProducer> WITH_SECRETS =
            options -> options.setProperty("secretName", "secret-value").setJMSCorrelationID("secret-correlation");

    @Test
    @SideBySide
    void aRoutingNodeAndTheLinksShowNothingOfAMessage() throws IOException {
        TestNode laptop = node("laptop");
        TestNode hub = node("hub");
        TestNode central = node("central");
        hub.routesBetween(laptop, central);
        laptop.trusts(central);
        central.opens("secret_queue", laptop);
        hub.network().setPaused("central", true);

        sendAs(
                user(laptop, "secret_sender", "*"),
                "secret_queue@central",
                WITH_SECRETS.andThen(options -> options.setProperty(Options.TRACE, true)),
                "secret-body");
        eventually().until(() -> hub.network().peers().stream().anyMatch(peer -> peer.carrying() > 0));
        hub.stop();
        assertThat(bytesIn(hub)).contains("SHIPMENT").doesNotContain(SECRETS).doesNotContain("secret_");
        hub.start();
        hub.network().setPaused("central", false);
        laptop.awaitState("secret_queue@central", State.IDLE);

        for (TestNode end : List.of(hub, central)) {
            assertThat(end.heard)
                    .isNotEmpty()
                    .allSatisfy(
                            bytes -> assertThat(new String(bytes, ISO_8859_1)).doesNotContain("secret", "SHIPMENT"));
        }
        central.stop();
        assertThat(bytesIn(central)).contains(SECRETS);
    }

    @Test
    @SideBySide
    void anEncryptedOutgoingQueueLeavesNothingClear() throws IOException {
        TestNode laptop = node("laptop");
        HandMadePeer silent = HandMadePeer.joined("silent", laptop);
        laptop.waybill()
                .declareQueue(
                        "q@silent",
                        QueueSettings.defaults().withEncryption(true).withHistory(Duration.ofHours(1)));
        Consumer<JMSProducer> options = WITH_SECRETS
                .andThen(receiptsTo("receipts"))
                .andThen(more -> more.setProperty(Options.JOURNAL, true).setProperty(Options.LABEL, "secret-value"));
        laptop.send("q@silent", options, "secret-body");
        silent.collect();
        laptop.network().abandon("q@silent");
        laptop.send("q@silent", options, "secret-body");
        silent.collect();
        laptop.send("q@silent", options, "secret-body");
        laptop.waybill().keys().rotateDataKeys();
        laptop.waybill().keys().rotateMasterKey();

        laptop.stop();

        assertThat(bytesIn(laptop)).contains("q@silent").doesNotContain(SECRETS);
        laptop.start();
        assertThat(silent.collect().message().body().bytes()).asString(UTF_8).isEqualTo("secret-body");
    }

    @Test
    @SideBySide
    void afterANewKeyNothingTravelsUntilThePeerHasTheNewCard() throws IOException {
        TestNode laptop = node("laptop");
        TestNode central = node("central");
        laptop.calls(central);
        central.opens("orders", laptop);
        int sent = 0;

        for (TestNode renewed : List.of(laptop, central)) {
            String old = renewed.card().fingerprint();
            assertThat(renewed.network().renewKey().fingerprint()).isNotEqualTo(old);
            laptop.send("orders@central", numbers(sent, sent + 1));
            eventually()
                    .until(() -> laptop.outgoing("orders@central").lastError().contains("present card"));
            assertThat(central.waybill().depth("orders")).isEqualTo(sent++);

            laptop.calls(central);

            laptop.awaitState("orders@central", State.IDLE);
            assertThat(central.awaitTexts("orders", sent)).containsExactly(numbers(0, sent));
        }
    }

    @ParameterizedTest
    @SideBySide
    @ValueSource(strings = {"swapped", "flipped", "version", "cut"})
    void editedRecordsOfAPeerAreIgnored(String how) throws IOException {
        TestNode laptop = node("laptop");
        HandMadePeer edited = HandMadePeer.joined("edited", laptop);
        HandMadePeer sound = HandMadePeer.joined("sound", laptop);
        for (HandMadePeer peer : List.of(edited, sound)) {
            peer.post(peer.frame(List.of(peer.advert(peer.name, "listed", UUID.randomUUID()))));
        }
        laptop.stop();

        try (Store store = StoreProvider.openUrl(EachStore.urlFor(laptop.folder.resolve("store")))) {
            for (String prefix : List.of("network/member/", "network/advert/")) {
                CatalogueEntry entry = store.readCatalogue(prefix + "edited");
                byte[] value = entry.value().clone();
                switch (how) {
                    case "swapped" ->
                        value = store.readCatalogue(prefix + "sound").value();
                    case "flipped" -> value[value.length - 1] ^= 1;
                    case "version" -> value[0] = 0;
                    default -> value = Arrays.copyOf(value, 5);
                }
                store.commit(new Batch().change(entry.key(), entry.version(), value))
                        .await();
            }
        }
        laptop.start();

        assertThat(laptop.network().peers())
                .map(one -> one.peer().card().name())
                .containsExactly("sound");
        assertFails(() -> edited.post(edited.frame()), ErrorCode.ACCESS_DENIED, "present card");
        laptop.network().join(edited.peer());
        assertThat(laptop.network().publicQueues()).map(PublicQueue::fullName).containsExactly("listed@sound");
        edited.post(edited.frame(List.of(edited.advert("edited", "listed", UUID.randomUUID()))));
        assertThat(laptop.network().publicQueues()).hasSize(2);
    }
}
