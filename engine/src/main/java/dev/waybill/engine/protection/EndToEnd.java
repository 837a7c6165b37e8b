package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.cms.Enveloped;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Encrypts bodies to the certificates of a destination's recipients, and decrypts for those whose keys the engine holds. */
final class EndToEnd {
    private final Enrolments enrolments;
    private final Audit audit;
    private final Supplier<String> nodeName;

    EndToEnd(Enrolments enrolments, Audit audit, Supplier<String> nodeName) {
        this.nodeName = nodeName;
        this.enrolments = enrolments;
        this.audit = audit;
    }

    /** The body becomes CMS bytes, and a property keeps its type. */
    Message encrypt(Principal sender, Message message, DestinationDefinition destination) {
        if (destination.settings().recipients().isEmpty()) {
            return message;
        }
        List<X509Certificate> certificates = certificatesOf(sender, destination);
        byte[] content = message.body().bytes();
        if (content == null) {
            return message;
        }
        Limits.require("Bytes in a body that is encrypted end to end", content.length, Limits.END_TO_END_BYTES);
        String type = message.body().type().name();
        Map<String, @Nullable Object> properties = new HashMap<>(message.properties());
        properties.put(Keys.ENVELOPED, type);
        byte[] cms = Enveloped.encrypt(content, binding(sender.name(), message, type), certificates);
        return message.withContent(properties, new Body(Body.Type.BYTES, cms));
    }

    /** For a message that was encrypted elsewhere. One that a recipient could not open would stop that consumer. */
    boolean isReadableByRecipients(StoredMessage stored, DestinationDefinition destination) {
        boolean wanted = !destination.settings().recipients().isEmpty();
        if (!stored.message().isEnveloped()) {
            return !wanted || stored.message().body().bytes() == null;
        }
        Enveloped body = parse(stored);
        return wanted
                && body != null
                && certificatesOf(Principal.parse(stored.sender()), destination).stream()
                        .allMatch(body::isFor);
    }

    /** The message as this reader gets it, or null if it was not encrypted to any certificate of theirs. */
    @Nullable
    StoredMessage reveal(Principal reader, StoredMessage stored) throws Unfit {
        Enveloped body = parse(stored);
        if (body == null) {
            throw new Unfit("its body was not encrypted for this sender, destination and message id");
        }
        List<Enrolment> theirs = openers(reader, body);
        if (theirs.isEmpty()) {
            enrolments.refresh();
            theirs = openers(reader, body);
        }
        Enrolment held = theirs.stream().filter(enrolments::isHeld).findFirst().orElse(null);
        if (held != null) {
            byte[] content = body.decrypt(enrolments.privateKey(held));
            if (content == null) {
                throw new Unfit("its encrypted body was altered");
            }
            Map<String, @Nullable Object> properties =
                    new HashMap<>(stored.message().properties());
            var type = Body.Type.valueOf(String.valueOf(properties.remove(Keys.ENVELOPED)));
            return stored.with(stored.message().withContent(properties, new Body(type, content)));
        }
        if (theirs.isEmpty()) {
            return null;
        }
        if (theirs.stream().noneMatch(one -> one.source() == Enrolment.Source.CERTIFICATE_ONLY)) {
            throw new Unfit("it is encrypted to the key '" + theirs.get(0).keyName() + "', which was given up as lost");
        }
        return stored;
    }

    /** Audits that a consumer has met a message that is not for it, and returns the error that stops it. */
    WaybillException noKey(Principal consumer, Message message) {
        String reason = "it is encrypted to other recipients";
        audit.count(
                new AuditEvent(consumer, Actions.RECEIVE, message.destination().name(), false, reason));
        return new WaybillException(
                ErrorCode.KEY_UNAVAILABLE,
                "'%s' has no key for the next message in %s: %s. The message stays where it is."
                        .formatted(consumer, message.destination(), reason));
    }

    private List<Enrolment> openers(Principal reader, Enveloped body) {
        return enrolments.of(reader.name()).stream()
                .filter(one -> body.isFor(one.certificate()))
                .toList();
    }

    private List<X509Certificate> certificatesOf(Principal sender, DestinationDefinition destination) {
        List<X509Certificate> certificates = new ArrayList<>();
        for (String recipient : destination.settings().recipients()) {
            List<Enrolment> usable = enrolments.usable(Principal.parse(recipient), Enrolment::mayReceive);
            if (usable.isEmpty()) {
                String reason = "the recipient '" + recipient + "' has no valid certificate for encryption";
                audit.count(new AuditEvent(
                        sender, Actions.SEND, destination.address().name(), false, reason));
                throw new WaybillException(
                        ErrorCode.KEY_UNAVAILABLE,
                        "Nothing was sent to %s: %s. To enrol one: waybill key import %s FILE"
                                .formatted(destination.address(), reason, Names.shellWord(recipient)));
            }
            usable.forEach(one -> certificates.add(one.certificate()));
        }
        return certificates;
    }

    private @Nullable Enveloped parse(StoredMessage stored) {
        Message message = stored.message();
        String type = String.valueOf(message.properties().get(Keys.ENVELOPED));
        return Enveloped.parse(message.body().bytesOrNone(), binding(stored.sender(), message, type));
    }

    /** A message for another node is bound to the names that it will have there. */
    private byte[] binding(String sender, Message message, String bodyType) {
        Address to = message.destination();
        var out = new Encoder()
                .putString(
                        to.isRemote() ? Principal.remote(sender, nodeName.get()).name() : Enrolments.fold(sender));
        (to.isRemote() ? to.there() : to).encode(out);
        return out.putString(message.id()).putString(bodyType).toBytes();
    }
}
