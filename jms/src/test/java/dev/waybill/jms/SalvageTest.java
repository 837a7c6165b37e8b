package dev.waybill.jms;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.engine.TestXid;
import dev.waybill.engine.backup.Salvage;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test takes out of a store what a bad block might, and starts the salvaged one. */
class SalvageTest {
    private static final long ORDERS = 1;

    @TempDir
    private Path data;

    @TempDir
    private Path scratch;

    @BeforeEach
    void fill() {
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("orders"), "order");
        }
    }

    @Test
    void theMessagesOfASubscriptionWhoseTopicIsLostGetAQueue() throws IOException {
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            jms.createSharedDurableConsumer(jms.createTopic("news"), "desk").close();
            jms.createProducer().send(jms.createTopic("news"), "story");
        }
        lose("destination/news");

        Salvage result = salvageInPlace();

        String queue = result.newQueues().get(0);
        try (var factory = open()) {
            assertThat(texts(factory, queue)).containsExactly("story");
        }
        assertThat(result.damage()).singleElement().asString().contains("desk", "news", queue);
    }

    @Test
    void whatABranchWouldSendToALostQueueGetsOne() throws Exception {
        try (var factory = open();
                XAJMSContext jms = factory.createXAContext()) {
            new TestXid(1)
                    .prepare(
                            jms.getXAResource(), () -> jms.createProducer().send(jms.createQueue("empty"), "in doubt"));
        }
        lose("destination/empty");

        Salvage result = salvageInPlace();

        assertThat(result.newQueues()).hasSize(1);
        try (var factory = open()) {
            factory.waybill().operator().resolve(result.inDoubt().get(0), true);
            assertThat(texts(factory, result.newQueues().get(0))).containsExactly("in doubt");
        }
    }

    @Test
    void straysAreReportedThoughAnEarlierSalvageMadeTheirQueue() throws IOException {
        salvageWithAStray();

        assertThat(salvageInPlace().newQueues()).containsExactly("salvaged.strays");
    }

    @Test
    void straysSurviveTheDeletionAndReuseOfAnEarlierSalvagesQueue() throws IOException {
        salvageWithAStray();
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            factory.waybill().purge("salvaged.strays");
            factory.waybill().delete("salvaged.strays");
            factory.waybill().declareQueue("salvaged.strays", QueueSettings.defaults());
            jms.createProducer().send(jms.createQueue("orders"), "later");
        }

        assertThat(salvageWithAStray().newQueues()).containsExactly("salvaged.strays.2");

        try (var factory = open()) {
            assertThat(texts(factory, "salvaged.strays.2")).containsExactly("later");
        }
    }

    @Test
    void aNewQueueDoesNotGetTheNumberOfADeletedOne() throws IOException {
        try (var factory = open()) {
            factory.waybill().declareQueue("old", QueueSettings.defaults());
            factory.waybill().delete("old");
        }
        lose("last-id");
        salvageInPlace();

        try (var factory = open()) {
            factory.waybill().declareQueue("new", QueueSettings.defaults());
        }
        edit((store, batch) -> assertThat(
                        DestinationDefinition.decode(requireNonNull(store.readCatalogue("destination/new"))
                                        .value())
                                .id())
                .isGreaterThan(ORDERS + 1));
    }

    @Test
    void messagesInTransitFromALostOutgoingQueueAreReported() throws IOException {
        edit((store, batch) -> {
            var orders = DestinationDefinition.decode(
                    requireNonNull(store.readCatalogue("destination/orders")).value());
            moveTheOrder(store, batch, LiveQueue.Role.IN_TRANSIT.idIn(orders));
        });
        lose("destination/orders");

        assertThat(salvageInPlace().damage()).singleElement().asString().contains("another node", ": 1.");
    }

    @Test
    void theNewFolderCannotOverlapTheDamagedOne() throws IOException {
        Path store = data.resolve("store");
        Path link = Files.createSymbolicLink(data.resolve("link"), store);
        List<Path> before = files();

        for (Path into : List.of(store, store.resolve("db"), store.resolve("new"), link.resolve("new"), data)) {
            assertRefused(ErrorCode.INVALID_SETTING, into);
        }

        assertThat(files()).isEqualTo(before);
    }

    @Test
    void withoutTheAuditKeyNoStoreIsMadeWhoseTrailWouldSeemForged() throws IOException {
        Files.move(data.resolve("keys"), data.resolve("elsewhere"));

        assertRefused(ErrorCode.KEY_UNAVAILABLE, data.resolve("rescued"));

        assertThat(data.resolve("rescued")).doesNotExist();
    }

    private void assertRefused(ErrorCode code, Path into) {
        assertFails(
                code,
                () -> Salvage.run(url(), KeySettings.in(data.resolve("keys")), into, scratch, InstantSource.system()));
    }

    private Salvage salvageWithAStray() throws IOException {
        edit((store, batch) -> moveTheOrder(store, batch, Salvaging.STRAYS));
        return salvageInPlace();
    }

    private Salvage salvageInPlace() throws IOException {
        Path aside = Files.createTempDirectory(data, "aside");
        Salvage result = Salvage.run(
                url(), KeySettings.in(data.resolve("keys")), data.resolve("rescued"), aside, InstantSource.system());
        Files.move(data.resolve("store"), aside.resolve("damaged"));
        Files.move(data.resolve("rescued"), data.resolve("store"));
        return result;
    }

    private static void moveTheOrder(Store store, Batch batch, long queue) {
        Claim claim = store.claimMany(ORDERS, 1).get(0);
        batch.move(claim, claim.payload(), claim.entry().envelope(), queue);
    }

    private void lose(String key) {
        edit((store, batch) -> {
            CatalogueEntry entry = requireNonNull(store.readCatalogue(key));
            batch.change(key, entry.version(), null);
        });
    }

    private void edit(BiConsumer<Store, Batch> change) {
        StoreProvider.Place place = StoreProvider.placeOfUrl(url());
        try (Store store = place.provider().open(place.location())) {
            var batch = new Batch();
            change.accept(store, batch);
            store.commit(batch).await();
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.sorted().toList();
        }
    }

    private static List<String> texts(WaybillConnectionFactory factory, String queue) {
        try (JMSContext jms = factory.createContext()) {
            var consumer = jms.createConsumer(jms.createQueue(queue));
            return Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                    .takeWhile(text -> text != null)
                    .toList();
        }
    }

    private WaybillConnectionFactory open() {
        return new WaybillConnectionFactory(url());
    }

    private String url() {
        return "waybill:file:" + data.resolve("store");
    }
}
