package dev.waybill.engine.protection;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.cms.CmsSigner;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes signed messages out to other tools, and in from them, for one principal. */
final class SignedMessages {
    private static final List<Right> READING = List.of(Right.BROWSE, Right.READ_CONTENT);
    private static final int DEFAULT_PRIORITY = 4;
    private static final int PAGE = 200;

    private final Protection protection;
    private final Gate gate;
    private final Principal caller;
    private final BiConsumer<StoredMessage, Batch> send;

    SignedMessages(Protection protection, Gate gate, Principal caller, BiConsumer<StoredMessage, Batch> send) {
        this.protection = protection;
        this.gate = gate;
        this.caller = caller;
        this.send = send;
    }

    Keys.SignedMessage export(String queue, String messageId) {
        Address address = Address.queue(queue);
        READING.forEach(right -> gate.requireEvenIfAbsent(caller, right, address.name()));
        LiveQueue live = protection.catalogue.existingQueue(address);
        READING.forEach(right -> gate.require(caller, right, address.name()));
        StoredMessage stored = find(live, messageId);
        if (stored == null) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION, "The " + address + " has no message " + Names.quote(messageId));
        }
        Signature signature = stored.signature();
        if (signature == null) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE, "The message " + Names.quote(messageId) + " is not signed");
        }
        protection.audit.commit(new AuditEvent(caller, "export", address.name(), true, messageId));
        Enrolment signer = requireNonNull(protection.enrolments.find(signature.certificate()));
        return new Keys.SignedMessage(
                protection.signing.bytesOf(stored.message()).whole(),
                CmsSigner.withCertificate(signature.cms(), signer.certificate()),
                new KeyListing(protection).describe(signer),
                Instant.ofEpochMilli(signature.acceptedAt()));
    }

    byte[] draft(String name, String text, Map<String, String> properties) {
        DestinationDefinition destination = admit(name);
        long now = protection.clock.millis();
        var message = new Message(
                "ID:" + UUID.randomUUID(),
                destination.address(),
                now,
                now,
                0,
                DEFAULT_PRIORITY,
                true,
                null,
                null,
                null,
                new HashMap<>(properties),
                new Body(Body.Type.TEXT, Utf8.encode(text)));
        Protection.requireSendable(message);
        ExternalSends.requireSound(message);
        return protection
                .signing
                .bytesOf(protection.endToEnd.encrypt(caller, message, destination))
                .whole();
    }

    String send(String name, byte[] content, byte[] signature) {
        DestinationDefinition destination = admit(name);
        StoredMessage stored = protection.externalSends.verify(caller, destination, content, signature);
        try {
            send.accept(stored, protection.replays.firstSight(stored));
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.CONFLICT) {
                throw protection.signing.refuse(
                        caller, destination.address(), "it is a replay of a message that was accepted before", "");
            }
            throw e;
        }
        return stored.message().id();
    }

    private DestinationDefinition admit(String typed) {
        String name = typed.strip();
        if (Address.queue(name).isRemote()) {
            throw new WaybillException(
                    ErrorCode.NOT_SUPPORTED,
                    "A message that is signed outside Waybill is for one store. Send it on its queue's own node");
        }
        gate.requireEvenIfAbsent(caller, Right.SEND, name);
        DestinationDefinition named = protection.catalogue.named(name);
        DestinationDefinition destination = named != null ? named : protection.catalogue.existing(Address.queue(name));
        gate.require(caller, Right.SEND, name);
        return destination;
    }

    private @Nullable StoredMessage find(LiveQueue queue, String messageId) {
        Scan rest = Scan.of(queue.id());
        for (List<Entry> page = protection.store.scan(rest, PAGE);
                !page.isEmpty();
                page = protection.store.scan(rest, PAGE)) {
            for (Entry entry : page) {
                rest = rest.after(entry);
                StoredMessage stored = protection.payloads().peek(queue, entry);
                if (stored != null
                        && stored.message().id().equals(messageId)
                        && READING.stream().allMatch(right -> gate.shows(caller, stored, right))) {
                    return stored;
                }
            }
        }
        return null;
    }
}
