package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;

/** Adds the means of someone who can edit the store, and has no keys. */
public abstract class ProtectionTestBase extends EngineTestBase {
    static final QueueSettings ENCRYPTED = QueueSettings.defaults().withEncryption(true);
    static final QueueSettings SIGNED = QueueSettings.defaults().withRequiredSignature(true);
    static final Principal PARTNER = Principal.application("partner");

    @TempDir
    Path scratch;

    protected ProtectionTestBase(StoreFixture fixture) {
        super(fixture);
    }

    Keys keys() {
        return engine.keys(Principal.OWNER);
    }

    /** Its certificates begin at the real time, so the engine's clock goes there. */
    OpenSsl openSsl() {
        now = Math.max(now, System.currentTimeMillis() + Duration.ofMinutes(30).toMillis());
        return new OpenSsl(scratch);
    }

    void allow(Address address, String principal, Right... rights) {
        engine.acls(Principal.OWNER).add(address.name(), AclEntry.allowing(principal, rights));
    }

    long idOf(String destination) {
        var definition =
                new Decoder(store.readCatalogue("destination/" + destination).value());
        definition.getByte();
        return definition.getLong();
    }

    List<Entry> entries(String queue) {
        return store.scan(Scan.of(idOf(queue)), 100);
    }

    byte[] firstPayload(String queue) {
        return store.peek(idOf(queue), entries(queue).get(0).id());
    }

    /** Takes the first entry out, and puts what the edits make of it at the end of a queue. */
    void forge(String from, String to, UnaryOperator<Envelope> envelope, UnaryOperator<byte[]> payload) {
        Claim claim = store.claim(idOf(from), entries(from).get(0).id());
        store.commit(new Batch()
                        .move(
                                claim,
                                payload.apply(claim.payload()),
                                envelope.apply(claim.entry().envelope()),
                                idOf(to)))
                .await();
    }

    void forge(UnaryOperator<byte[]> payload) {
        forge("orders", "orders", same -> same, payload);
    }

    static byte[] flip(byte[] bytes, int fromTheEnd) {
        byte[] copy = bytes.clone();
        copy[copy.length - fromTheEnd] ^= 1;
        return copy;
    }

    static String latin(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    List<String> drainOrders() {
        try (Receiver receiver = consumer(ConsumerKind.SESSION)) {
            return drain(receiver);
        }
    }

    List<String> drain(String queue, String selector) {
        try (Receiver receiver = engine.consume(APP, queue, Selector.parse(selector), ConsumerKind.SESSION)) {
            return drain(receiver);
        }
    }

    void failOnce(String failure) {
        try (Receiver receiver = consumer(ConsumerKind.SESSION)) {
            Delivery delivery = next(receiver);
            delivery.recordFailure(failure);
            delivery.release();
        }
    }

    void assertQuarantined(String... reasons) {
        List<Keys.Quarantined> held = keys().quarantined();
        assertThat(held).hasSameSizeAs(reasons);
        for (int i = 0; i < reasons.length; i++) {
            assertThat(held.get(i).reason()).contains(reasons[i]);
        }
    }

    /** Oldest first. */
    List<AuditRecord> audited(String action) {
        advance(Duration.ofMinutes(2).toMillis());
        return engine.audit(Principal.OWNER).search(AuditQuery.all().withAction(action)).records().stream()
                .sorted(Comparator.comparing(AuditRecord::sequence))
                .toList();
    }

    /** Stops the engine, and takes the keys folder's contents away. Returns where they went. */
    Path loseKeys() throws IOException {
        stopEngine();
        Path away = Files.move(keysFolder, scratch.resolve("lost keys"));
        Files.createDirectory(keysFolder);
        return away;
    }

    /** Follows the advice of the error that refuses the start. */
    void startGivingUpLostKeys() {
        String refusal = catchThrowable(this::startEngine).getMessage();
        keyOptions.put("waybill.keys.lost", refusal.replaceFirst(".*WAYBILL_KEYS_LOST=([^;]+);.*", "$1"));
        startEngine();
        keyOptions.remove("waybill.keys.lost");
    }
}
