package dev.waybill.api.admin;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keys, certificates and signed messages. Each call needs the right {@code manage-keys} unless it says otherwise, and
 * none returns a secret. Failures are {@link dev.waybill.api.WaybillException}s.
 *
 * <p>A certificate is named by its SHA-256 fingerprint in hex, with or without colons, or by the first 8 or more digits.
 */
@SuppressWarnings("ArrayRecordComponent") // Bytes for a file; never compared.
public interface Keys {
    /** The property that names the principal who signed a message. Absent if nobody did. */
    String SIGNER = "JMS_Waybill_Signer";

    /** The property that holds the fingerprint of the signer's certificate. */
    String SIGNER_CERTIFICATE = "JMS_Waybill_SignerCertificate";

    /** Present while the body is CMS ciphertext for the queue's recipients. It names the type inside, such as {@code TEXT}. */
    String ENVELOPED = "JMS_Waybill_Enveloped";

    Duration DEFAULT_VALIDITY = Duration.ofDays(365);

    /**
     * A key that the store names.
     *
     * @param purpose {@code master}, {@code data}, {@code authority} and so on
     * @param place where it is kept: a file, or for a data key the master key that wraps it
     * @param destination the queue or topic of a data key
     */
    record Key(
            String name,
            String purpose,
            Key.State state,
            Instant created,
            String place,
            @Nullable String destination) {
        public enum State {
            ACTIVE,
            /** Opens what it sealed, and seals no more. */
            RETIRED,
            /** Given up as lost, or wrapped by a master key that is not there. */
            MISSING
        }
    }

    /**
     * A certificate that is enrolled to a principal.
     *
     * @param held whether the engine has the private key, and so signs and decrypts for the principal
     */
    record Certificate(
            String fingerprint,
            String principal,
            String subject,
            Instant notBefore,
            Instant notAfter,
            boolean held,
            Certificate.State state,
            @Nullable Instant compromisedSince,
            String pem) {
        public enum State {
            ACTIVE,
            NOT_YET_VALID,
            EXPIRED,
            RETIRED,
            COMPROMISED
        }
    }

    /**
     * What {@code openssl cms -verify} needs.
     *
     * @param content the bytes that were signed
     * @param signature detached CMS in DER, with the signer's certificate inside
     * @param accepted when the engine took the message, which is when the certificate had to be valid
     */
    record SignedMessage(byte[] content, byte[] signature, Certificate certificate, Instant accepted) {}

    /**
     * A stored record that failed a check, and was set aside intact.
     *
     * @param origin the queue or topic that held it
     */
    record Quarantined(long id, String origin, String reason, Instant time, int sizeBytes) {}

    List<Key> keys();

    /** Every enrolled certificate, by principal and then age. */
    List<Certificate> certificates();

    /** Has the built-in authority make a key and a certificate. The engine holds the key. */
    Certificate issue(String principal, Duration validity);

    /** Enrols the first certificate in the text. The engine holds the private key if the text has that too. */
    Certificate importPem(String principal, String pem);

    /** Enrols the file's one private key and its certificate. */
    Certificate importPkcs12(String principal, byte[] file, char[] password);

    /** Ends new sends with a certificate. What it has signed is still delivered. */
    Certificate retire(String fingerprint);

    /** Retires a certificate, and quarantines each message of its that was accepted at or after this time. */
    Certificate markCompromised(String fingerprint, Instant since);

    /** The built-in authority's certificate in PEM. Needs no right. */
    String authorityCertificate();

    /**
     * Wraps every data key with a new master key, while messages flow. If the operator supplies the master key, the new
     * one is the first line of that file.
     */
    Key rotateMasterKey();

    /** Retires every data key, so that each destination's next message is sealed under a new one. */
    void rotateDataKeys();

    /** Reads a signed message that is in a queue. Needs {@code browse} and {@code read-content} there, and no more. */
    SignedMessage export(String queue, String messageId);

    /**
     * Makes the bytes of a new text message for the caller to sign, and then give to {@link #sendSigned} within 10
     * minutes. Needs {@code send} on the queue or topic, and no more.
     */
    byte[] draft(String destination, String text, Map<String, String> properties);

    /**
     * Sends a message that the caller signed with a key that the engine does not hold. Needs {@code send} on the queue
     * or topic, and no more. Durable on return.
     *
     * @param signature detached CMS, in DER or PEM
     * @return the message's id
     * @throws dev.waybill.api.WaybillException with {@code SIGNATURE_REFUSED} if it is altered, wrongly addressed, too
     *     old, replayed, or not signed with a valid certificate of the caller's
     */
    String sendSigned(String destination, byte[] content, byte[] signature);

    /** The first 1,000 records in quarantine, oldest first. */
    List<Quarantined> quarantined();

    /** Puts a record back at the end of its queue, provided that it now passes every check. */
    void releaseQuarantined(long id);

    /** Deletes a record for good. */
    void discardQuarantined(long id);
}
