package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertRefused;
import static dev.waybill.jms.network.Outcomes.awaitKinds;
import static dev.waybill.jms.network.Outcomes.receiptsTo;
import static dev.waybill.jms.network.Outcomes.sendAs;
import static dev.waybill.jms.network.Outcomes.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.SideBySide;
import dev.waybill.jms.WaybillQueue;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signatures and encryption, from a sender's node to a queue's. */
class RemoteProtectionTest extends TwoNodesTestBase {
    private static final QueueSettings SIGNED = QueueSettings.defaults().withRequiredSignature(true);

    @Test
    @SideBySide
    void aRequiredSignatureIsTheOriginalSenders() throws JMSException {
        String signed = open("signed", SIGNED);
        Waybill ann = user(laptop, "ann", signed, "ann.replies");
        laptop.waybill().declareQueue("ann.replies", QueueSettings.defaults());
        Keys.Certificate certificate = issue("ann");
        sendAs(
                ann,
                signed,
                options ->
                        options.setJMSReplyTo(new WaybillQueue("ann.replies")).setTimeToLive(3_600_000),
                "x");
        assertRefused(laptop, signed, "waybill key import ann@laptop");

        central.waybill().keys().importPem("ann@laptop", certificate.pem());
        laptop.waybill().replay(Waybill.DEAD_LETTER_QUEUE, DeadLetters.ORIGIN + " = '" + signed + "'");

        Message got = central.awaitMessages("signed", 1).get(0);
        assertThat(got.getStringProperty(Keys.SIGNER)).isEqualTo("ann@laptop");
        assertThat(got.getJMSReplyTo()).isEqualTo(new WaybillQueue("ann.replies@laptop"));
        assertThat(central.waybill()
                        .keys()
                        .export("signed", got.getJMSMessageID())
                        .certificate()
                        .fingerprint())
                .isEqualTo(certificate.fingerprint());
    }

    @Test
    @SideBySide
    void anUnsignedMessageGetsItsReceipt() {
        String queue = open("unsigned", SIGNED);

        laptop.send(queue, receiptsTo("unsigned.receipts"), "x");

        assertRefused(laptop, queue, "it is unsigned");
        assertThat(awaitKinds(laptop, "unsigned.receipts", 1)).containsExactly(Receipts.Kind.BAD_SIGNATURE);
    }

    @ParameterizedTest
    @SideBySide
    @CsvSource({"retired, retired", "compromised, compromised", "local, not enrolled to the sender"})
    void aCertificateThatIsNoLongerOrNotTheSendersIsRefused(String name, String words) {
        String queue = open(name, SIGNED);
        Waybill sender = user(laptop, name, queue);
        Keys keys = central.waybill().keys();
        String fingerprint = keys.importPem(
                        name.equals("local") ? name : name + "@laptop",
                        issue(name).pem())
                .fingerprint();
        if (name.equals("retired")) {
            keys.retire(fingerprint);
        } else if (name.equals("compromised")) {
            keys.markCompromised(fingerprint, Instant.now());
        }

        sendAs(sender, queue, "x");

        assertRefused(laptop, queue, words);
        assertThat(central.waybill().depth(name)).isZero();
    }

    @Test
    @SideBySide
    void aSignatureThatNobodyAskedForStopsNoSendByAnotherName() {
        open("Optional");
        central.waybill().subscribers("optional.news").put("all", null);
        central.waybill().acls().add("optional.news", AclEntry.allowing("*@laptop", Right.SEND));
        Waybill bea = user(laptop, "bea", "*");
        central.waybill().keys().importPem("bea@laptop", issue("bea").pem());

        Stream.of(
                        "Optional@central",
                        "central\\private$\\OPTIONAL",
                        central.waybill().describe("Optional").formatName(),
                        "optional.news@central")
                .forEach(name -> sendAs(bea, name, name));

        assertThat(central.awaitMessages("Optional", 3))
                .anyMatch(got -> "bea@laptop".equals(Outcomes.property(got, Keys.SIGNER)));
        assertThat(central.awaitTexts("optional.news;subscriber;all", 1)).hasSize(1);
    }

    @Test
    @SideBySide
    void aRequiredSignatureIsForOneSpelling() {
        open("Spelled", SIGNED);
        Waybill cyd = user(laptop, "cyd", "*");
        central.waybill().keys().importPem("cyd@laptop", issue("cyd").pem());

        sendAs(cyd, "spelled@central", "x");

        assertRefused(laptop, "spelled@central", "queue 'Spelled'");
    }

    @Test
    @SideBySide
    void aBodyIsEncryptedOnItsSourceForItsRecipientAlone() throws JMSException {
        QueueSettings forDee = QueueSettings.defaults().withRecipients(Set.of("dee"));
        Waybill dee = reader("dee", "private");
        String queue = open("private", forDee.withRequiredSignature(true));
        laptop.waybill()
                .keys()
                .importPem(
                        "dee",
                        central.waybill()
                                .keys()
                                .issue("dee", Keys.DEFAULT_VALIDITY)
                                .pem());
        laptop.waybill().declareQueue(queue, forDee);
        laptop.waybill().declareQueue("private.receipts", QueueSettings.defaults());
        Waybill eve = user(laptop, "eve", queue, "private.receipts");
        central.waybill().keys().importPem("eve@laptop", issue("eve").pem());

        sendAs(eve, queue, receiptsTo("private.receipts"), "secret");

        assertThat(central.awaitMessages("private", 1).get(0).getStringProperty(Keys.ENVELOPED))
                .isEqualTo("TEXT");
        assertThat(receive(dee, "private")).isEqualTo("secret");
        assertThat(awaitKinds(laptop, "private.receipts", 2))
                .containsExactlyInAnyOrder(Receipts.Kind.REACH_QUEUE, Receipts.Kind.RECEIVE);
    }

    @Test
    @SideBySide
    void aClearBodyIsEncryptedOnArrivalAndOneForOthersIsRefused() throws JMSException {
        Waybill fay = reader("fay", "late");
        central.waybill().keys().issue("fay", Keys.DEFAULT_VALIDITY);
        String queue = open("late", QueueSettings.defaults().withRecipients(Set.of("fay")));

        laptop.send(queue, "secret");
        assertThat(central.awaitMessages("late", 1).get(0).getStringProperty(Keys.ENVELOPED))
                .isEqualTo("TEXT");
        assertThat(receive(fay, "late")).isEqualTo("secret");

        user(laptop, "gus");
        issue("gus");
        laptop.waybill().configure(queue, QueueSettings.defaults().withRecipients(Set.of("gus")));
        laptop.send(queue, receiptsTo("late.receipts"), "for another");
        assertRefused(laptop, queue, "the same recipients");
        assertThat(awaitKinds(laptop, "late.receipts", 1)).containsExactly(Receipts.Kind.BAD_ENCRYPTION);
    }

    @Test
    @SideBySide
    void aReceiptBringsNoBodyBackToAnEncryptedOutgoingQueuesNode() {
        String queue = open("sealed");
        laptop.waybill().declareQueue(queue, QueueSettings.defaults().withEncryption(true));
        laptop.send(
                queue,
                options -> options.setProperty(Options.ADMINISTRATION_QUEUE, "sealed.receipts")
                        .setProperty(Options.RECEIPTS, Receipts.NOT_RECEIVED),
                "secret");
        central.awaitMessages("sealed", 1);

        central.waybill().purge("sealed");

        assertThat(awaitKinds(laptop, "sealed.receipts", 1)).containsExactly(Receipts.Kind.QUEUE_PURGED);
        assertThat(laptop.awaitTexts("sealed.receipts", 1)).containsOnlyNulls();
    }

    private Keys.Certificate issue(String user) {
        return laptop.waybill().keys().issue(user, Keys.DEFAULT_VALIDITY);
    }

    private Waybill reader(String name, String queue) {
        Waybill reader = user(central, name);
        central.waybill().acls().add(queue, AclEntry.allowing(name, Right.RECEIVE));
        return reader;
    }

    private static String receive(Waybill as, String queue) {
        try (JMSContext jms = as.connectionFactory().createContext()) {
            return jms.createConsumer(jms.createQueue(queue)).receiveBody(String.class, TestNode.PATIENCE.toMillis());
        }
    }
}
