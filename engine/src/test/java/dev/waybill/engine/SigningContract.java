package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signatures and certificates. */
public abstract class SigningContract extends ProtectionTestBase {
    private static final String VERIFY =
            "cms -verify -binary -inform DER -in signature.der -content message.bin -CAfile authority.pem -out verified";

    protected SigningContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void openSslVerifiesAnExportAndRejectsItAfterOneByteChanges() {
        OpenSsl openSsl = openSsl();
        engine.declare(APP, ORDERS, SIGNED.withEncryption(true).withMaxAttempts(1));
        message(ORDERS, "pay 100\n").with("member", 7).send();
        failOnce("a dead letter keeps its signature");

        Keys.SignedMessage export = engine.keys(APP).export(Waybill.DEAD_LETTER_QUEUE, "ID:1");
        openSsl.write("authority.pem", engine.keys(APP).authorityCertificate().getBytes(UTF_8));
        openSsl.write("signature.der", export.signature());
        openSsl.write("message.bin", export.content());
        assertThat(latin(export.content())).contains("orders", "member").endsWith("pay 100\n");
        assertThat(openSsl.attempt(VERIFY).output()).contains("Verification successful");

        openSsl.write("message.bin", flip(export.content(), 2));
        OpenSsl.Result altered = openSsl.attempt(VERIFY);
        assertThat(altered.status()).isNotZero();
        assertThat(altered.output()).contains("Verification failure");
        assertThat(deadLetters().get(0).engineProperties())
                .containsEntry(Keys.SIGNER, "app:shop")
                .containsEntry(Keys.SIGNER_CERTIFICATE, export.certificate().fingerprint());
        assertThat(audited("export")).map(AuditRecord::detail).containsExactly("ID:1");
        assertFails(
                ErrorCode.NO_SUCH_DESTINATION, () -> engine.keys(PARTNER).export(Waybill.DEAD_LETTER_QUEUE, "ID:2"));
    }

    @Test
    void aProgramsKeyIsIssuedAndRenewedByItself() {
        Principal shop = Principal.application("Shop");
        engine.declare(APP, ORDERS, SIGNED);
        engine.send(shop, null, message(ORDERS, "first").build(), null).await();
        advance(Duration.ofDays(300).toMillis());
        message(ORDERS, "same key").send();
        assertThat(keys().certificates()).hasSize(1);
        advance(Duration.ofDays(50).toMillis());
        message(ORDERS, "renewed").send();
        advance(Duration.ofDays(50).toMillis());
        restart();

        assertThat(keys().certificates())
                .extracting(Keys.Certificate::principal, Keys.Certificate::held, Keys.Certificate::state)
                .containsExactly(
                        tuple("app:shop", true, Keys.Certificate.State.EXPIRED),
                        tuple("app:shop", true, Keys.Certificate.State.ACTIVE));
        assertThat(drain("orders", "JMS_Waybill_Signer IS NOT NULL")).containsExactly("first", "same key", "renewed");
    }

    @Test
    void aUserIsRefusedAsUnsignedWithoutAValidKey() {
        engine.declare(APP, ORDERS, SIGNED);
        allow(ORDERS, "sso:ann", Right.SEND);
        Principal ann = Principal.parse("sso:ann");
        Runnable send = () ->
                engine.send(ann, null, message(ORDERS, "hers").build(), null).await();

        assertFails(ErrorCode.SIGNATURE_REFUSED, "waybill key issue sso:ann", send::run);
        String fingerprint = keys().issue(" SSO:Ann ", Duration.ofDays(1)).fingerprint();
        send.run();
        keys().retire(HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(HexFormat.of().parseHex(fingerprint)));
        assertFails(ErrorCode.SIGNATURE_REFUSED, "unsigned", send::run);
        keys().issue("sso:ann", Duration.ofDays(1));
        advance(Duration.ofDays(2).toMillis());
        assertFails(ErrorCode.SIGNATURE_REFUSED, "unsigned", send::run);

        assertThat(drainOrders()).containsExactly("hers");
        assertThat(refusals()).isEqualTo(3);
    }

    @Test
    void anEditOfTheStoreIsNoticedAtDelivery() {
        engine.declare(APP, ORDERS, SIGNED);
        engine.declare(APP, Address.queue("other"), SIGNED);
        Stream.of("altered", "stripped", "reattributed", "promoted")
                .forEach(text -> message(ORDERS, text).send());
        message(Address.queue("other"), "moved").send();
        forge(bytes -> flip(bytes, 1));
        forge(bytes -> new StoredMessage("app:shop", StoredMessage.decode(bytes).message(), null).encode());
        forge(bytes -> {
            StoredMessage real = StoredMessage.decode(bytes);
            return new StoredMessage("admin", real.message(), real.signature()).encode();
        });
        forge("orders", "orders", old -> new Envelope(3, 0, 0, false, null, null), same -> same);
        forge("other", "orders", same -> same, same -> same);
        message(ORDERS, "sound").send();

        assertThat(drainOrders()).containsExactly("sound");
        assertQuarantined("signature is wrong", "not signed", "not enrolled", "another queue", "priority");
    }

    @Test
    void anEnrolmentCannotBeMovedToAnotherPrincipalInTheStore() {
        keys().issue("mallo", Duration.ofDays(1));
        CatalogueEntry entry = store.listCatalogue("key/certificate/").get(0);
        byte[] edited = latin(entry.value()).replace("mallo", "admin").getBytes(ISO_8859_1);
        store.commit(new Batch().change(entry.key(), entry.version(), edited)).await();
        restart();

        assertThat(keys().certificates()).isEmpty();
        assertThat(audited("key.enrolment")).map(AuditRecord::outcome).containsExactly(AuditRecord.Outcome.DENIED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCompromiseQuarantinesWhatCameSince(boolean encrypted) {
        engine.declare(APP, ORDERS, SIGNED.withEncryption(encrypted));
        message(ORDERS, "before").send();
        advance(1000);
        message(ORDERS, "since").send();
        String stolen = keys().certificates().get(0).fingerprint();
        keys().markCompromised(stolen.substring(0, 8), Instant.ofEpochMilli(now));
        message(ORDERS, "new key").send();

        assertThat(drainOrders()).containsExactly("before", "new key");
        assertQuarantined(stolen);
        advance(1000);
        keys().markCompromised(stolen, Instant.ofEpochMilli(now));
        keys().releaseQuarantined(keys().quarantined().get(0).id());
        assertThat(drainOrders()).containsExactly("since");
    }

    @Test
    void aMessageThatOpenSslSignedComesInOnceAndOnlyAsItWasSigned() {
        OpenSsl openSsl = openSsl();
        Address other = Address.queue("other");
        for (Address address : List.of(ORDERS, other)) {
            engine.declare(APP, address, SIGNED);
            allow(address, PARTNER.name(), Right.SEND);
        }
        String fingerprint = keys().importPem("app:partner", openSsl.makeKey("partner", OpenSsl.P256))
                .fingerprint();
        openSsl.makeKey("stranger", OpenSsl.P256);
        byte[] content = engine.keys(PARTNER).draft("orders", "pay 100\n", Map.of("member", "M1"));
        byte[] signature = openSsl.sign("partner", content, "-outform PEM");

        assertRefused("altered", "orders", flip(content, 2), signature);
        assertRefused("another queue", "other", content, signature);
        assertRefused("not detached CMS", "orders", content, new byte[0]);
        assertRefused("not detached CMS", "orders", content, HexFormat.of().parseHex("3080".repeat(8000)));
        assertRefused("enrolled to the sender", "orders", content, openSsl.sign("stranger", content, "-outform DER"));
        assertRefused("SHA-256", "orders", content, openSsl.sign("partner", content, "-outform DER -md sha1"));
        byte[] longer = Arrays.copyOf(content, content.length + 1);
        assertRefused("canonical", "orders", longer, openSsl.sign("partner", longer, "-outform DER"));
        byte[] foreign = flip(content, content.length - 32);
        assertRefused("another store", "orders", foreign, openSsl.sign("partner", foreign, "-outform DER"));
        assertFails(
                ErrorCode.SIGNATURE_REFUSED,
                "enrolled to the sender",
                () -> engine.keys(APP).sendSigned("orders", content, signature));
        now -= 120_001;
        assertRefused("ahead", "orders", content, signature);
        now += 120_001;

        String id = engine.keys(PARTNER).sendSigned("orders", content, signature);
        restart();
        advance(600_000);
        assertRefused("replay", "orders", content, signature);
        assertRefused("replay", "orders", content, openSsl.sign("partner", content, "-outform DER -noattr"));
        advance(1);
        assertRefused("10 minutes old", "orders", content, signature);
        assertFails(
                ErrorCode.SIGNATURE_REFUSED,
                "unsigned",
                () -> engine.send(PARTNER, null, message(ORDERS, "").build(), null));
        keys().retire(fingerprint);
        assertRefused("retired", "orders", content, signature);

        assertThat(refusals()).isEqualTo(15);
        assertThat(keys().export("orders", id).content()).isEqualTo(content);
        assertThat(drain("orders", "JMS_Waybill_Signer = 'app:partner' AND member = 'M1'"))
                .containsExactly("pay 100\n");
        assertThat(store.listCatalogue("replay/")).hasSize(1);
        advance(Duration.ofHours(1).toMillis());
        assertThat(store.listCatalogue("replay/")).isEmpty();
    }

    @Test
    void anExportCannotComeBackIn() {
        engine.declare(APP, ORDERS, SIGNED);
        message(ORDERS, "once").send();
        Keys.SignedMessage export = engine.keys(APP).export("orders", "ID:1");

        assertFails(
                ErrorCode.SIGNATURE_REFUSED,
                "key that the engine holds",
                () -> engine.keys(APP).sendSigned("orders", export.content(), export.signature()));
        assertThat(drainOrders()).containsExactly("once");
    }

    @Test
    void importsOpenSslsFilesAndSignsWithTheirKeys() {
        OpenSsl openSsl = openSsl();
        engine.declare(APP, ORDERS, SIGNED);
        allow(ORDERS, PARTNER.name(), Right.SEND);
        openSsl.makeKey("rsa", "rsa:2048");
        String ec = openSsl.makeKey("ec", "ec -pkeyopt ec_paramgen_curve:P-384");
        openSsl.run("ec -in ec.key -out sec1.key");
        String alone = openSsl.makeKey("alone", OpenSsl.P256);
        openSsl.run("pkcs12 -export -in alone.pem -inkey alone.key -passout pass: -out alone.p12");
        openSsl.run("pkcs12 -export -nokeys -in alone.pem -passout pass:x -out keyless.p12");
        openSsl.write("password", "pässword".getBytes(UTF_8));
        openSsl.run("pkcs12 -export -in rsa.pem -inkey rsa.key -passout file:password -out rsa.p12");

        Keys.Certificate rsa = keys().importPkcs12("app:shop", openSsl.read("rsa.p12"), "pässword".toCharArray());
        String pasted = ("\uFEFF" + alone + ec + openSsl.text("sec1.key")).replace("\n", " \r\n  ");
        Keys.Certificate p384 = keys().importPem("app:partner", pasted);
        assertThat(keys().importPkcs12("ann", openSsl.read("alone.p12"), new char[0])
                        .held())
                .isTrue();
        restart();
        message(ORDERS, "by RSA").send();
        engine.send(PARTNER, null, message(ORDERS, "by P-384").build(), null).await();

        assertThat(p384.subject()).isEqualTo("CN=ec");
        assertThat(browse("orders"))
                .map(stored -> stored.signature().certificate())
                .containsExactly(rsa.fingerprint(), p384.fingerprint());
        assertFails(
                ErrorCode.INVALID_SETTING,
                "as PEM",
                () -> keys().importPkcs12("bob", openSsl.read("keyless.p12"), new char[] {'x'}));
        assertFails(ErrorCode.CONFLICT, "'app:partner'", () -> keys().importPem("bob", ec));
        assertFails(
                ErrorCode.INVALID_SETTING,
                "password",
                () -> keys().importPkcs12("bob", openSsl.read("rsa.p12"), new char[] {'x'}));
        assertFails(ErrorCode.INVALID_SETTING, "no certificate", () -> keys().importPem("bob", "hello"));
        assertFails(ErrorCode.INVALID_SETTING, "cannot be read", () -> keys().importPem("bob", ec.substring(0, 200)));
        assertFails(
                ErrorCode.INVALID_SETTING,
                "belongs to no",
                () -> keys().importPem("bob", alone + openSsl.text("ec.key")));
        assertFails(
                ErrorCode.INVALID_SETTING, "P-256", () -> keys().importPem("bob", openSsl.makeKey("weak", "rsa:1024")));
        String late = openSsl.makeKey("late", OpenSsl.P256);
        advance(Duration.ofDays(31).toMillis());
        assertFails(ErrorCode.INVALID_SETTING, "expired", () -> keys().importPem("bob", late));
    }

    @Test
    void everyOperationNeedsItsRight() {
        engine.declare(APP, ORDERS, QueueSettings.defaults());
        Keys denied = engine.keys(PARTNER);
        Stream.<Runnable>of(
                        denied::keys,
                        denied::certificates,
                        () -> denied.issue("app:shop", Duration.ofDays(1)),
                        () -> denied.importPem("app:shop", ""),
                        () -> denied.importPkcs12("app:shop", new byte[0], new char[0]),
                        () -> denied.retire("00000000"),
                        () -> denied.markCompromised("00000000", Instant.EPOCH),
                        denied::rotateMasterKey,
                        denied::rotateDataKeys,
                        denied::quarantined,
                        () -> denied.releaseQuarantined(1),
                        () -> denied.discardQuarantined(1),
                        () -> denied.export("orders", "ID:1"),
                        () -> denied.draft("orders", "", Map.of()),
                        () -> denied.sendSigned("orders", new byte[0], new byte[0]))
                .forEach(call -> assertFails(ErrorCode.ACCESS_DENIED, call::run));

        engine.acls(Principal.OWNER).add("@node", AclEntry.allowing(PARTNER.name(), Right.MANAGE_KEYS));
        assertThat(denied.certificates()).isEmpty();
        assertFails(ErrorCode.ACCESS_DENIED, () -> denied.export("orders", "ID:1"));
    }

    private void assertRefused(String reason, String queue, byte[] content, byte[] signature) {
        assertFails(
                ErrorCode.SIGNATURE_REFUSED, reason, () -> engine.keys(PARTNER).sendSigned(queue, content, signature));
    }

    private long refusals() {
        return audited("send").stream()
                .filter(record -> record.outcome() == AuditRecord.Outcome.DENIED)
                .mapToLong(AuditRecord::count)
                .sum();
    }
}
