package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.keys.KeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Encryption at rest, and its keys. */
public abstract class EncryptionContract extends ProtectionTestBase {

    protected EncryptionContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void nothingThatDerivesFromAMessageIsInTheStoresFiles() throws IOException {
        engine.declare(
                APP,
                ORDERS,
                ENCRYPTED.withMaxAttempts(1).withDeadLetterQueue("failed").withAudit(true));
        engine.declare(APP, NEWS, ENCRYPTED);
        Receiver one = subscriber("one");
        Receiver two = subscriber("two");
        message(Address.queue("open"), "OPEN-BODY").send();
        message(ORDERS, "SECRET-FAILS")
                .with("SECRET-NAME", "SECRET-VALUE")
                .correlation("SECRET-ID")
                .send();
        message(ORDERS, "SECRET-EXPIRES")
                .with(Message.GROUP_ID, "SECRET-GROUP")
                .timeToLive(1)
                .send();
        message(NEWS, "SECRET-NEWS").send();
        failOnce("SECRET-FAILURE");
        advance(2);

        assertThat(drain(one)).isEqualTo(drain(two)).containsExactly("SECRET-NEWS");
        assertThat(browse("failed")).map(EngineTestBase::text).containsExactly("SECRET-FAILS", "SECRET-EXPIRES");
        assertThat(browse("failed").get(0).deadLetter().detail()).endsWith("SECRET-FAILURE");
        assertThat(entries("failed").get(0).envelope().correlation()).isNotEqualTo(StoredMessage.opaque("SECRET-ID"));
        assertThat(entries("failed").get(1).envelope().group()).isNotEqualTo(StoredMessage.opaque("SECRET-GROUP"));
        assertThat(latin(fixture.bytesAtRest())).contains("OPEN-BODY").doesNotContain("SECRET");
        restart();
        assertThat(drain("failed", "JMSCorrelationID = 'SECRET-ID'")).containsExactly("SECRET-FAILS");
    }

    @Test
    void anEditedRecordIsQuarantinedIntactAndTheQueueFlowsOn() {
        engine.declare(APP, ORDERS, ENCRYPTED);
        engine.declare(APP, Address.queue("other"), ENCRYPTED);
        Stream.of("flipped", "promoted", "cut", "replaced")
                .forEach(text -> message(ORDERS, text).send());
        message(Address.queue("other"), "moved").send();
        int size = firstPayload("orders").length;
        forge(bytes -> flip(bytes, 20));
        forge("orders", "orders", old -> new Envelope(4, 0, Long.MAX_VALUE, false, null, null), same -> same);
        forge(bytes -> Arrays.copyOf(bytes, 5));
        forge(bytes -> new StoredMessage("admin", message(ORDERS, "forged").build(), null).encode());
        forge("other", "orders", same -> same, same -> same);
        message(ORDERS, "sound").send();

        assertThat(drainOrders()).containsExactly("sound");
        restart();
        advance(1);
        assertQuarantined("tag is wrong", "tag is wrong", "cut short", "not encrypted", "another queue");
        Keys.Quarantined first = keys().quarantined().get(0);
        assertThat(first)
                .extracting(Keys.Quarantined::origin, Keys.Quarantined::sizeBytes)
                .containsExactly("orders", size);
        assertThat(audited("quarantine"))
                .hasSize(5)
                .allMatch(record -> record.target().equals("orders"));

        assertFails(ErrorCode.STORE_DAMAGED, "tag is wrong", () -> keys().releaseQuarantined(first.id()));
        keys().discardQuarantined(first.id());
        assertThat(keys().quarantined()).hasSize(4);
        assertFails(ErrorCode.NO_SUCH_DESTINATION, () -> keys().discardQuarantined(first.id()));
    }

    @Test
    void selectorsBrowsersAndExpiryAlsoGetPastAnEditedRecord() {
        engine.declare(APP, ORDERS, ENCRYPTED);
        List<Runnable> readers = List.of(
                () -> assertThat(browse("orders")).isEmpty(),
                () -> assertThat(drain("orders", "a IS NULL")).isEmpty(),
                () -> advance(2));
        for (Runnable reader : readers) {
            message(ORDERS, "edited").timeToLive(1).send();
            forge(bytes -> flip(bytes, 1));
            reader.run();
            assertThat(entries("orders")).isEmpty();
        }
        assertQuarantined("tag", "tag", "tag");
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void messagesOutliveEveryKindOfRotation() {
        engine.declare(APP, ORDERS, ENCRYPTED);
        Receiver open = consumer(ConsumerKind.SESSION);
        message(ORDERS, "a").send();
        Transaction underWay = engine.begin();
        message(ORDERS, "b").sendIn(underWay);
        keys().rotateDataKeys();
        String master = keys().rotateMasterKey().name();
        underWay.commit();
        message(ORDERS, "c").send();
        advance(Duration.ofDays(30).toMillis());
        message(ORDERS, "d").send();

        assertThat(dataKeys())
                .extracting(Keys.Key::place, Keys.Key::destination, Keys.Key::state)
                .containsExactlyInAnyOrder(
                        tuple(master, "orders", Keys.Key.State.RETIRED),
                        tuple(master, "orders", Keys.Key.State.RETIRED),
                        tuple(master, "orders", Keys.Key.State.ACTIVE));
        assertThat(text(next(open).takeMessage())).isEqualTo("a");
        advance(Duration.ofDays(31).toMillis());
        restart();
        assertThat(drainOrders()).containsExactly("a", "b", "c", "d");
        restart();
        assertThat(dataKeys()).as("only spent keys of an empty queue go").hasSize(1);
    }

    @Test
    void aSuppliedMasterKeyEncryptsNewQueuesAndTakesOverOldKeys() throws IOException {
        engine.declare(APP, ORDERS, ENCRYPTED);
        message(ORDERS, "early").send();
        message(Address.queue("old"), "a").send();
        Path file = Files.writeString(scratch.resolve("master"), "1a".repeat(32) + "\n");
        keyOptions.put("waybill.master.key.file", file.toString());
        restart();

        message(Address.queue("new"), "SECRET").send();
        engine.declare(APP, Address.queue("opted-out"), QueueSettings.defaults().withEncryption(false));
        Address temporary = engine.createTemporary(APP, Address.Kind.QUEUE);
        message(temporary, "SECRET").send();
        assertThat(Stream.of("old", "new", "opted-out")
                        .map(name -> engine.describe(APP, name).settings().encrypted()))
                .containsExactly(false, true, false);
        assertThat(latin(fixture.bytesAtRest())).doesNotContain("SECRET");
        assertThat(drain(temporary.name(), "")).containsExactly("SECRET");

        assertFails(ErrorCode.INVALID_SETTING, "line above", () -> keys().rotateMasterKey());
        Files.writeString(file, "2b".repeat(32));
        Keys.Key rotated = keys().rotateMasterKey();
        assertThat(rotated.place()).isEqualTo(file.toString());
        assertThat(dataKeys()).hasSize(2).allMatch(key -> key.place().equals(rotated.name()));

        stopEngine();
        Files.writeString(file, "3c".repeat(32));
        assertFails(ErrorCode.KEY_UNAVAILABLE, rotated.name(), this::startEngine);
        Files.writeString(file, "3c".repeat(32) + "\n" + "2b".repeat(32));
        startEngine();
        Files.writeString(file, "3c".repeat(32));
        restart();
        assertThat(drainOrders()).containsExactly("early");
    }

    @Test
    void aMissingDataKeyStopsItsQueueAloneAndDiscardsNothing() {
        engine.declare(APP, ORDERS, ENCRYPTED);
        message(ORDERS, "kept").send();
        message(ORDERS, "expires").timeToLive(1).send();
        message(Address.queue("open"), "expires too").timeToLive(1).send();
        CatalogueEntry key = store.listCatalogue("key/data/").get(0);
        store.commit(new Batch().change(key.key(), key.version(), null)).await();
        restart();

        assertFails(ErrorCode.KEY_UNAVAILABLE, key.key().substring("key/data/".length()), this::drainOrders);
        assertFails(ErrorCode.KEY_UNAVAILABLE, () -> drain("orders", "a IS NULL"));
        assertFails(ErrorCode.KEY_UNAVAILABLE, () -> browse("orders"));
        advance(2);
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("expires too");
        assertThat(entries("orders")).map(Entry::deliveries).containsExactly(0, 0);

        store.commit(new Batch().change(key.key(), CatalogueEntry.ABSENT, key.value()))
                .await();
        restart();
        assertThat(drainOrders()).containsExactly("kept");
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("expires too", "expires");
    }

    @Test
    void lostKeysStopTheStartUntilTheyAreGivenUpByName() throws IOException {
        message(ORDERS, "clear").correlation("c").send();
        engine.declare(APP, ORDERS, ENCRYPTED);
        message(ORDERS, "sealed").send();
        engine.declare(APP, Address.queue("signed"), SIGNED);
        message(Address.queue("signed"), "before").send();
        String master = dataKeys().get(0).place();
        Path away = loseKeys();

        assertFails(ErrorCode.KEY_UNAVAILABLE, master, this::startEngine);
        keyOptions.put("waybill.keys.lost", "master-0000000000000000");
        assertFails(ErrorCode.KEY_UNAVAILABLE, keysFolder.toString(), this::startEngine);
        assertThat(keysFolder).isEmptyDirectory();
        startGivingUpLostKeys();
        restart();

        assertThat(audited("key.lost")).map(AuditRecord::target).contains(master);
        message(ORDERS, "new").send();
        message(Address.queue("signed"), "after").send();
        assertThat(drain("orders", "JMSCorrelationID = 'c'")).containsExactly("clear");
        assertThat(drainOrders()).containsExactly("new");
        assertThat(drain("signed", "")).containsExactly("before", "after");
        assertQuarantined(master);

        // The old key file turns up after all.
        var found = new KeyFile(away, null);
        new KeyFile(keysFolder, null).add(master, found.secret(master));
        keys().releaseQuarantined(keys().quarantined().get(0).id());
        assertThat(drainOrders()).containsExactly("sealed");
    }

    @Test
    void aStoreRemembersWhereItsKeysWereButACopyDoesNotGoThere() throws IOException {
        stopEngine();
        keyOptions.put("waybill.keys", scratch.resolve("empty").toString());
        assertFails(ErrorCode.KEY_UNAVAILABLE, "it was " + keysFolder, this::startEngine);
        Path elsewhere = loseKeys();
        keyOptions.put("waybill.keys", elsewhere.toString());
        startEngine();
        keyOptions.clear();
        restart();
        assertThat(engine.keysFolder()).isEqualTo(elsewhere);

        stopEngine();
        keysFolder = scratch.resolve("the default of a copy");
        assertFails(ErrorCode.KEY_UNAVAILABLE, "it was " + elsewhere, this::startEngine);
    }

    @Test
    void aQueueOfFormatOneKeepsItsOrderAndLookUpsUntilItIsEmpty() {
        var definition = new Encoder().putByte(1).putLong(77);
        ORDERS.encode(definition);
        definition.putString(APP.name()).putInt(10).putLong(0).putLong(0).putString(Waybill.DEAD_LETTER_QUEUE);
        var old = new StoredMessage(APP.name(), inGroup("old").correlation("c").build(), null);
        store.commit(new Batch()
                        .change("destination/orders", CatalogueEntry.ABSENT, definition.toBytes())
                        .put(
                                old.encode(),
                                old.envelope(StoredMessage.opaque("g"), StoredMessage.opaque("c"), false),
                                List.of(77L)))
                .await();
        restart();
        Receiver openEarlier =
                engine.consume(APP, "orders", Selector.parse("JMSCorrelationID = 'c'"), ConsumerKind.SESSION);
        engine.declare(APP, ORDERS, ENCRYPTED);
        inGroup("new").priority(9).correlation("c").send();

        assertThat(entries("orders").get(0).envelope().correlation()).isNotEqualTo(StoredMessage.opaque("c"));
        assertThat(drain(openEarlier)).containsExactly("old", "new");
        restart();
        inGroup("later").correlation("c").send();
        assertThat(entries("orders").get(0).envelope().group()).isNotEqualTo(StoredMessage.opaque("g"));
        message(ORDERS, "unrelated").send();
        entriesRead.set(0);
        assertThat(drain("orders", "JMSCorrelationID = 'c'")).containsExactly("later");
        assertThat(entriesRead).as("one listed and peeked at, by the index").hasValue(2);
    }

    private Draft inGroup(String text) {
        return message(ORDERS, text).with(Message.GROUP_ID, "g");
    }

    private List<Keys.Key> dataKeys() {
        return keys().keys().stream()
                .filter(key -> key.purpose().equals("data"))
                .toList();
    }
}
