package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies that are encrypted to their recipients' certificates. */
public abstract class EndToEndContract extends ProtectionTestBase {
    private static final QueueSettings FOR_SHOP = QueueSettings.defaults().withRecipients(Set.of("app:shop"));

    protected EndToEndContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aRecipientGetsTheBodyAndAnAdministratorGetsCiphertext() {
        engine.declare(APP, ORDERS, FOR_SHOP.withRequiredSignature(true));
        message(ORDERS, "SECRET").with("region", "west").send();
        restart();

        StoredMessage seen = engine.browse(Principal.OWNER, "orders", Selector.ALL, true)
                .next()
                .stored();
        assertThat(seen.message().body().type()).isEqualTo(Body.Type.BYTES);
        assertThat(seen.message().properties()).isEqualTo(Map.of("region", "west", Keys.ENVELOPED, "TEXT"));
        assertThat(latin(seen.encode()) + latin(keys().export("orders", "ID:1").content()))
                .doesNotContain("SECRET");
        assertThat(browse("orders")).map(EngineTestBase::text).containsExactly("SECRET");

        try (Receiver stranger = engine.consume(Principal.OWNER, "orders", Selector.ALL, ConsumerKind.SESSION)) {
            assertFails(ErrorCode.KEY_UNAVAILABLE, "other recipients", () -> next(stranger));
        }
        keys().retire(keys().certificates().get(0).fingerprint());
        Delivery delivery = next(consumer(ConsumerKind.SESSION));
        StoredMessage received = delivery.takeMessage();
        assertThat(delivery.deliveryCount()).isOne();
        assertThat(text(received)).isEqualTo("SECRET");
        assertThat(received.message().body().type()).isEqualTo(Body.Type.TEXT);
        assertThat(received.message().properties()).isEqualTo(Map.of("region", "west"));
        assertThat(received.engineProperties()).containsEntry(Keys.SIGNER, "app:shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {OpenSsl.P256, "ec -pkeyopt ec_paramgen_curve:P-384", "rsa:2048"})
    void aRecipientWithItsOwnKeyGetsCmsThatOpenSslOpens(String kind) {
        OpenSsl openSsl = openSsl();
        String certificate = openSsl.makeKey("partner", kind);
        keys().importPem("app:partner", certificate);
        engine.declare(APP, ORDERS, QueueSettings.defaults().withRecipients(Set.of("app:partner", "app:shop")));
        allow(ORDERS, PARTNER.name(), Right.RECEIVE);
        message(ORDERS, "SECRET\n").send();
        message(ORDERS, "second").send();

        Receiver partner = engine.consume(PARTNER, "orders", Selector.ALL, ConsumerKind.SESSION);
        byte[] cms = next(partner).takeMessage().message().body().bytes();
        String decrypt =
                "cms -decrypt -binary -inform DER -in body.der -recip partner.pem -inkey partner.key -out body";
        openSsl.write("body.der", cms);
        openSsl.run(decrypt);
        assertThat(openSsl.text("body")).isEqualTo("SECRET\n");
        openSsl.write("body.der", flip(cms, 20));
        assertThat(openSsl.attempt(decrypt).status()).isNotZero();

        keys().importPem("app:partner", certificate + openSsl.text("partner.key"));
        assertThat(drain(partner)).containsExactly("second");
    }

    @Test
    void nothingIsSentWhileARecipientHasNoCertificate() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withRecipients(Set.of("ann")));

        assertFails(
                ErrorCode.KEY_UNAVAILABLE,
                "waybill key import ann",
                () -> message(ORDERS, "a").send());
        assertThat(entries("orders")).isEmpty();
    }

    @Test
    void alteredOrBorrowedCiphertextIsQuarantined() {
        engine.declare(APP, ORDERS, FOR_SHOP);
        Stream.of("altered body", "borrowed", "sound")
                .forEach(text -> message(ORDERS, text).send());
        forge(bytes -> flip(bytes, 20));
        forge(bytes -> new StoredMessage("admin", StoredMessage.decode(bytes).message(), null).encode());

        assertThat(drainOrders()).containsExactly("sound");
        assertQuarantined("body was altered", "not encrypted for this sender");
        assertFails(
                ErrorCode.TOO_LARGE,
                () -> message(ORDERS, "").body(new byte[(16 << 20) + 1]).send());
    }

    @Test
    void aDeadLetterTellsAnAdministratorNothingOfTheBody() {
        engine.declare(APP, ORDERS, FOR_SHOP.withMaxAttempts(1));
        message(ORDERS, "SECRET").send();
        failOnce("Cannot parse SECRET");

        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("SECRET");
        Receiver admin = engine.consume(Principal.OWNER, Waybill.DEAD_LETTER_QUEUE, Selector.ALL, ConsumerKind.SESSION);
        assertThat(latin(next(admin).takeMessage().encode()))
                .contains("Failed 1 attempt")
                .doesNotContain("SECRET");
    }

    @Test
    void anExternallySignedMessageMustBeEncryptedFirst() {
        OpenSsl openSsl = openSsl();
        keys().importPem("app:partner", openSsl.makeKey("partner", OpenSsl.P256));
        engine.declare(APP, ORDERS, QueueSettings.defaults());
        allow(ORDERS, PARTNER.name(), Right.SEND);
        Keys partner = engine.keys(PARTNER);
        byte[] clear = partner.draft("orders", "SECRET", Map.of());
        engine.declare(APP, ORDERS, FOR_SHOP);
        byte[] enveloped = partner.draft("orders", "SECRET", Map.of());

        assertFails(
                ErrorCode.SIGNATURE_REFUSED,
                "not encrypted",
                () -> partner.sendSigned("orders", clear, openSsl.sign("partner", clear, "-outform DER")));
        partner.sendSigned("orders", enveloped, openSsl.sign("partner", enveloped, "-outform DER"));
        assertThat(latin(firstPayload("orders"))).doesNotContain("SECRET");
        assertThat(drainOrders()).containsExactly("SECRET");
    }
}
