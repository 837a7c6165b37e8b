package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Envelope;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.cms.CmsVerifier;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Signs for senders whose keys the engine holds, and checks stored signatures. Thread-safe. */
final class Signing {
    private final Enrolments enrolments;
    private final StoreIdentity identity;
    private final Audit audit;
    private final InstantSource clock;
    private final Map<String, CmsSigner> signers = new ConcurrentHashMap<>();
    private final Map<String, CmsVerifier> verifiers = new ConcurrentHashMap<>();

    Signing(Enrolments enrolments, StoreIdentity identity, Audit audit, InstantSource clock) {
        this.enrolments = enrolments;
        this.identity = identity;
        this.audit = audit;
        this.clock = clock;
    }

    SignedBytes bytesOf(Message message) {
        return new SignedBytes(identity.name(), message);
    }

    Signature sign(Principal sender, Message message) {
        List<Enrolment> usable = enrolments.usable(sender, this::signsHere);
        if (usable.isEmpty()) {
            throw refuse(
                    sender,
                    message.destination(),
                    "it is unsigned, and Waybill holds no valid key of the sender's",
                    ". To give the sender one: waybill key issue " + Names.shellWord(sender.name()));
        }
        return sign(usable.get(0), bytesOf(message), clock.millis());
    }

    /** Whether it could, with no new key. */
    boolean canSign(Principal sender) {
        return !enrolments.active(sender, this::signsHere).isEmpty();
    }

    Signature sign(Enrolment enrolment, SignedBytes bytes, long acceptedAt) {
        CmsSigner signer = signers.computeIfAbsent(
                enrolment.fingerprint(), any -> new CmsSigner(enrolments.privateKey(enrolment)));
        return new Signature(enrolment.fingerprint(), acceptedAt, signer.sign(bytes.parts()));
    }

    CmsVerifier verifier(Enrolment enrolment) {
        return verifiers.computeIfAbsent(enrolment.fingerprint(), any -> new CmsVerifier(enrolment.certificate()));
    }

    /** Returns the signer's enrolment, unless the key has been marked as compromised since before the message came. */
    Enrolment requireTrusted(StoredMessage stored, Signature signature) throws Unfit {
        Enrolment enrolment = enrolments.find(signature.certificate());
        if (enrolment == null || !enrolment.principal().equals(Enrolments.fold(stored.sender()))) {
            throw new Unfit("its certificate is not enrolled to its sender");
        }
        // The signed timestamp limits how far an edit can backdate the acceptance.
        long accepted = Math.max(signature.acceptedAt(), stored.message().sentAt() - ExternalSends.MAX_LEAD_MILLIS);
        Long since = enrolment.compromisedSince();
        if (since != null && accepted >= since) {
            throw new Unfit("it was signed with the certificate %s, whose key is compromised since %s"
                    .formatted(enrolment.fingerprint(), Instant.ofEpochMilli(since)));
        }
        return enrolment;
    }

    /** For a record that no seal protects. */
    void requireUnaltered(StoredMessage stored, Signature signature, DestinationDefinition place, Envelope envelope)
            throws Unfit {
        Message message = stored.message();
        CmsVerifier verifier = verifier(requireTrusted(stored, signature));
        if (verifier.verify(signature.cms(), bytesOf(message).parts()) != CmsVerifier.Verdict.VALID) {
            throw new Unfit("it was altered in the store: its signature is wrong");
        }
        DeadLetter letter = stored.deadLetter();
        Marks.Copy copy = stored.marks().copy();
        boolean inNodeJournal = copy != null && place.address().equals(SystemQueues.JOURNAL);
        if (!inNodeJournal
                && !message.destination()
                        .name()
                        .equals(letter == null ? place.address().name() : letter.origin())) {
            throw new Unfit("it was signed for another queue or topic");
        }
        Envelope signed = stored.envelope(null, null, place.settings().transactional());
        if (envelope.priority() != signed.priority() || envelope.expiresAt() != signed.expiresAt()) {
            throw new Unfit("its priority or expiry was altered in the store");
        }
    }

    /** Audits the refusal, and returns it to be thrown. */
    WaybillException refuse(Principal sender, Address destination, String reason, String cure) {
        audit.count(new AuditEvent(sender, Actions.SEND, destination.name(), false, reason));
        return new WaybillException(
                ErrorCode.SIGNATURE_REFUSED,
                "A message from '%s' to %s is refused: %s%s".formatted(sender, destination, reason, cure));
    }

    private boolean signsHere(Enrolment enrolment) {
        return enrolment.maySign() && enrolments.isHeld(enrolment);
    }
}
