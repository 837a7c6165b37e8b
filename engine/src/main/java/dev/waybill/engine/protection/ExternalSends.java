package dev.waybill.engine.protection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.Soundness;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.security.Principal;
import dev.waybill.security.cms.CmsVerifier;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a message that its sender has signed with a key of their own, before it comes in. */
final class ExternalSends {
    static final long MAX_AGE_MILLIS = Duration.ofMinutes(10).toMillis();
    static final long MAX_LEAD_MILLIS = Duration.ofMinutes(2).toMillis();

    /** The others have an inner form, which a consumer's JMS code trusts. */
    private static final Set<String> BODY_TYPES =
            Set.of(Body.Type.NONE.name(), Body.Type.TEXT.name(), Body.Type.BYTES.name());

    private final Enrolments enrolments;
    private final Signing signing;
    private final EndToEnd endToEnd;
    private final InstantSource clock;

    ExternalSends(Enrolments enrolments, Signing signing, EndToEnd endToEnd, InstantSource clock) {
        this.enrolments = enrolments;
        this.signing = signing;
        this.endToEnd = endToEnd;
        this.clock = clock;
    }

    /** Does all but the check for a replay, which the commit makes. */
    StoredMessage verify(Principal sender, DestinationDefinition destination, byte[] content, byte[] signature) {
        Address address = destination.address();
        Limits.require("Bytes in a signed message", content.length, Limits.BODY_BYTES + Limits.HEADER_BYTES);
        byte[] cms = der(signature);
        Enrolment signer = signerOf(sender, address, content, cms);
        SignedBytes signed = SignedBytes.parse(content);
        if (signed == null) {
            throw signing.refuse(sender, address, "the signed bytes are not a message in canonical form", "");
        }
        Message message = signed.message();
        long now = clock.millis();
        String fault = null;
        if (!signed.domain().equals(signing.bytesOf(message).domain())) {
            fault = "it was signed for another store";
        } else if (!message.destination().equals(address)) {
            fault = "it was signed for another queue or topic";
        } else if (message.sentAt() < now - MAX_AGE_MILLIS) {
            fault = "its timestamp is more than 10 minutes old";
        } else if (message.sentAt() > now + MAX_LEAD_MILLIS) {
            fault = "its timestamp is more than 2 minutes ahead";
        }
        if (fault != null) {
            throw signing.refuse(sender, address, fault, "");
        }
        requireSound(message);
        var stored = new StoredMessage(sender.name(), message, new Signature(signer.fingerprint(), now, cms));
        if (!endToEnd.isReadableByRecipients(stored, destination)) {
            throw signing.refuse(sender, address, "its body is not encrypted as the queue's recipients require", "");
        }
        return stored;
    }

    /** What the JMS classes see to for any other message. */
    static void requireSound(Message message) {
        Soundness.requireHeaders(message);
        Soundness.refuseEngineProperties(message);
        Object enveloped = message.properties().getOrDefault(Keys.ENVELOPED, "NONE");
        if (!BODY_TYPES.contains(message.body().type().name()) || !BODY_TYPES.contains(String.valueOf(enveloped))) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE, "The message is refused: its body must be text or bytes");
        }
    }

    private Enrolment signerOf(Principal sender, Address address, byte[] content, byte[] cms) {
        String fault = "it is not signed with a certificate that is enrolled to the sender";
        for (Enrolment enrolment : enrolments.of(sender.name())) {
            switch (signing.verifier(enrolment).verify(cms, content)) {
                case VALID -> {
                    fault = whyUnusable(enrolment);
                    if (fault == null) {
                        return enrolment;
                    }
                }
                case ALTERED -> fault = "it was altered after it was signed, or signed without -binary";
                case MALFORMED -> fault = "the signature is not detached CMS with one signer, of at most 16 KiB";
                case FORBIDDEN_ALGORITHM ->
                    fault = "the signature must be ECDSA or RSA PKCS#1 with SHA-256, -384 or -512";
                case OTHER_SIGNER -> {}
            }
        }
        throw signing.refuse(sender, address, fault, "");
    }

    private @Nullable String whyUnusable(Enrolment enrolment) {
        if (!enrolment.isActive(clock.instant())) {
            return "its certificate is "
                    + enrolment
                            .state(clock.instant())
                            .name()
                            .toLowerCase(Locale.ROOT)
                            .replace('_', ' ');
        }
        if (!enrolment.maySign()) {
            return "its certificate's key usage does not allow signing";
        }
        // The engine keeps no record of what it signs, so it could not tell an export that comes back from a new
        // message.
        boolean enginesKey = enrolments.of(enrolment.principal()).stream()
                .anyMatch(
                        other -> other.source() != Enrolment.Source.CERTIFICATE_ONLY && other.sharesKeyWith(enrolment));
        return enginesKey ? "it is signed with a key that the engine holds, so it may be a replay" : null;
    }

    private static byte[] der(byte[] signature) {
        String text =
                new String(signature, 0, Math.min(signature.length, 2 * CmsVerifier.MAX_SIGNATURE_BYTES), US_ASCII);
        return text.stripLeading().startsWith("-----BEGIN ") ? fromPem(text, signature) : signature;
    }

    private static byte[] fromPem(String text, byte[] otherwise) {
        try {
            return Base64.getMimeDecoder().decode(text.replaceAll("-----[A-Z0-9 ]{1,40}-----", ""));
        } catch (IllegalArgumentException malformed) {
            return otherwise;
        }
    }
}
