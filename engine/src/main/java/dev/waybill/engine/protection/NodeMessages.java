package dev.waybill.engine.protection;

import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.cms.CmsVerifier;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries a message's signature and end-to-end encryption from its sender's node to its queue's. */
public final class NodeMessages {
    private final Enrolments enrolments;
    private final Signing signing;
    private final EndToEnd endToEnd;
    private final InstantSource clock;

    NodeMessages(Enrolments enrolments, Signing signing, EndToEnd endToEnd, InstantSource clock) {
        this.enrolments = enrolments;
        this.signing = signing;
        this.endToEnd = endToEnd;
        this.clock = clock;
    }

    /** Signs, for another store, what a message becomes there. Its own signature must have just been checked. Null if it has none. */
    public @Nullable Signature signFor(String store, StoredMessage checked, Message there) {
        Signature own = checked.signature();
        Enrolment signer = own == null ? null : enrolments.find(own.certificate());
        return own == null || signer == null || !enrolments.isHeld(signer)
                ? null
                : signing.sign(signer, new SignedBytes(store, there), own.acceptedAt());
    }

    /**
     * The signature that an arriving message keeps. One by a certificate that is not enrolled to its sender proves nothing here.
     *
     * @param sent as it came
     * @param kept with the names of the queues that those turned out to mean
     * @throws WaybillException {@code SIGNATURE_REFUSED}
     */
    public @Nullable Signature check(
            Principal sender,
            DestinationDefinition destination,
            Message sent,
            Message kept,
            @Nullable Signature offered) {
        Address address = destination.address();
        Enrolment signer = offered == null ? null : enrolments.find(offered.certificate());
        if (offered == null || signer == null || !signer.principal().equals(sender.name())) {
            if (destination.settings().requiresSignature()) {
                String reason = offered == null ? "it is unsigned" : "its certificate is not enrolled to the sender";
                throw signing.refuse(
                        sender,
                        address,
                        reason,
                        ". Issue the sender a key on their node, and enrol its certificate on the queue's: waybill key import %s FILE"
                                .formatted(Names.shellWord(sender.name())));
            }
            return null;
        }
        // Its node could backdate the acceptance, so only the certificate's dates are judged by that.
        var accepted = Instant.ofEpochMilli(Math.min(offered.acceptedAt(), clock.millis()));
        if (!signer.isActive(accepted) || !signer.maySign()) {
            throw signing.refuse(
                    sender, address, "its certificate is retired, compromised, out of date or not for signing", "");
        }
        if (signing.verifier(signer).verify(offered.cms(), signing.bytesOf(sent).parts())
                != CmsVerifier.Verdict.VALID) {
            throw signing.refuse(sender, address, "its signature is wrong, or is for another store", "");
        }
        if (sent.destination().equals(address) && Objects.equals(sent.replyTo(), kept.replyTo())) {
            return offered;
        } else if (destination.settings().requiresSignature()) {
            throw signing.refuse(
                    sender,
                    address,
                    "it is signed for another spelling or kind of its destination or reply queue",
                    ". Name each exactly as its own node does");
        }
        return null;
    }

    /** The message as its destination's recipients need it, or null if it cannot be so. One that is encrypted here loses its signature. */
    public @Nullable StoredMessage forRecipients(
            Principal sender, DestinationDefinition destination, StoredMessage stored) {
        if (endToEnd.isReadableByRecipients(stored, destination)) {
            return stored;
        }
        return stored.message().isEnveloped() || destination.settings().requiresSignature()
                ? null
                : new StoredMessage(stored.sender(), endToEnd.encrypt(sender, stored.message(), destination), null)
                        .with(stored.marks());
    }
}
