package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.Holdings;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way between messages and what a store holds. A record that fails a check is quarantined, and the queue flows
 * on. One whose key is missing stays where it is, and the call fails with {@code KEY_UNAVAILABLE}.
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are too large to copy.
public final class Payloads {
    public record Packed(byte[] payload, Envelope envelope) {
        public boolean sealed() {
            return Seals.isSealed(payload);
        }
    }

    public record Opened(StoredMessage stored, boolean sealed) {}

    /** Sets the engine's own sealed records apart from messages, so that neither can be passed off as the other. */
    static final Envelope OF_A_RECORD = new Envelope(0, 0, 0, false, new OpaqueKey(0, 0), null);

    private final Store store;
    private final Catalogue catalogue;
    private final Seals seals;
    private final Indexes indexes;
    private final Signing signing;
    private final EndToEnd endToEnd;
    private final Quarantine quarantine;

    Payloads(
            Store store,
            Catalogue catalogue,
            Seals seals,
            Indexes indexes,
            Signing signing,
            EndToEnd endToEnd,
            Quarantine quarantine) {
        this.store = store;
        this.catalogue = catalogue;
        this.seals = seals;
        this.indexes = indexes;
        this.signing = signing;
        this.endToEnd = endToEnd;
        this.quarantine = quarantine;
    }

    /** Packs a message that is being sent. With {@code toDisk}, an express one is stored as a persistent one is. */
    public Packed pack(DestinationDefinition destination, StoredMessage stored, boolean toDisk) {
        byte[] head = stored.encodeUpToBody();
        Limits.require("Bytes in a message's headers and properties", head.length, Limits.HEADER_BYTES);
        return pack(destination, stored, head, destination.settings().encrypted(), toDisk);
    }

    /** For a dead letter, a copy or a receipt. What was encrypted stays so, whatever the destination's settings. */
    public Packed repack(DestinationDefinition destination, StoredMessage stored, boolean wasSealed) {
        if (stored.deadLetter() != null && destination.holdings().allSigned()) {
            catalogue.amend(destination.address(), Holdings::withDeadLetters);
        }
        return pack(
                destination,
                stored,
                stored.encodeUpToBody(),
                wasSealed || destination.settings().encrypted(),
                false);
    }

    /** Reads back what was packed and has yet to be stored. */
    public Opened unpack(DestinationDefinition destination, Packed packed) {
        try {
            return check(destination, packed.envelope(), packed.payload());
        } catch (Unfit why) {
            throw new WaybillException(ErrorCode.SIGNATURE_REFUSED, "A message can no longer be sent: " + why.reason());
        }
    }

    /** Encrypts a record that may quote a sealed message. Its first byte must not be {@link StoredMessage#SEALED_FORMAT}. */
    public byte[] sealRecord(DestinationDefinition destination, byte[] record) {
        return seals.seal(destination, OF_A_RECORD, record);
    }

    /** Takes a record that is sealed or not. Null if it was altered. */
    public byte @Nullable [] openRecord(DestinationDefinition destination, byte[] record) {
        try {
            return Seals.isSealed(record) ? seals.open(destination, OF_A_RECORD, record) : record;
        } catch (Unfit altered) {
            return null;
        }
    }

    public OpaqueKey duplicateKey(DestinationDefinition destination, Principal sender, String key) {
        return indexes.duplicateKey(destination, sender.family(), key);
    }

    /** Gives what a database's functions need to make a destination's group and correlation keys, or null if they may not. */
    public Function<DestinationDefinition, byte @Nullable []> sharedSalts() {
        return indexes.sharedSalts();
    }

    /** Gives the key that narrows a scan to one correlation id, or null while none does. */
    public Supplier<@Nullable OpaqueKey> correlationKey(LiveQueue queue, @Nullable String correlationId) {
        return correlationId == null ? () -> null : indexes.lookUp(queue.destination(), correlationId);
    }

    /** Null if it is unfit; the batch then moves it to the quarantine. */
    public @Nullable Opened open(LiveQueue queue, Claim claim, Batch batch) {
        try {
            return check(queue, claim.entry().envelope(), claim.payload());
        } catch (Unfit why) {
            quarantine.admit(batch, claim, queue.origin().name(), why);
            return null;
        }
    }

    /** Has the batch move one of the engine's own records to the quarantine. */
    public void quarantine(Batch batch, LiveQueue queue, Claim claim, String reason) {
        quarantine.admit(batch, claim, queue.origin().name(), new Unfit(reason));
    }

    /** For a message that is to go whatever it holds. Null if it is unfit, or its key is missing. */
    public @Nullable Opened openIfFit(LiveQueue queue, Claim claim) {
        try {
            return check(queue, claim.entry().envelope(), claim.payload());
        } catch (Unfit why) {
            return null;
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.KEY_UNAVAILABLE && e.code() != ErrorCode.STORE_DAMAGED) {
                throw e;
            }
            return null;
        }
    }

    /** Null if it was quarantined. That, or a failure, ends the claim. */
    public @Nullable Opened read(LiveQueue queue, Claim claim) {
        return orEndClaim(queue, claim, () -> check(queue, claim.entry().envelope(), claim.payload()));
    }

    /**
     * Decrypts an end-to-end body for a consumer. Null if it was quarantined. That, or a failure, ends the claim.
     *
     * @throws WaybillException {@code KEY_UNAVAILABLE} if the consumer is no recipient, unless it is a dead letter or a copy
     */
    public @Nullable StoredMessage revealTo(Principal consumer, LiveQueue queue, Claim claim, StoredMessage stored) {
        if (!stored.message().isEnveloped()) {
            return stored;
        }
        return orEndClaim(queue, claim, () -> {
            StoredMessage revealed = endToEnd.reveal(consumer, stored);
            if (revealed == null && stored.isLive()) {
                throw endToEnd.noKey(consumer, stored.message());
            }
            return revealed == null ? stored : revealed;
        });
    }

    /** Decrypts an end-to-end body for a browser who can read it. Anyone else gets the ciphertext. */
    public StoredMessage showTo(Principal reader, StoredMessage stored) {
        try {
            StoredMessage revealed = stored.message().isEnveloped() ? endToEnd.reveal(reader, stored) : null;
            return revealed == null ? stored : revealed;
        } catch (Unfit leftForTheConsumer) {
            return stored;
        }
    }

    /** Reads without claiming. Null if the entry is gone or unfit. */
    public @Nullable StoredMessage peek(LiveQueue queue, Entry entry) {
        Opened opened = peekOpened(queue, entry);
        return opened == null ? null : opened.stored();
    }

    public @Nullable Opened peekOpened(LiveQueue queue, Entry entry) {
        byte[] payload = store.peek(entry.queue(), entry.id());
        try {
            return payload == null ? null : check(queue, entry.envelope(), payload);
        } catch (Unfit why) {
            Claim claim = store.claim(entry.queue(), entry.id());
            if (claim != null) {
                setAside(queue, claim, why);
            }
            return null;
        }
    }

    /** Fails unless the record would now be delivered from its queue. */
    void requireFit(Quarantine.Held held) {
        LiveQueue queue = catalogue.queues().find(held.queue());
        if (queue == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "The record's queue or subscription is gone");
        }
        try {
            check(queue, held.envelope(), held.payload());
        } catch (Unfit why) {
            throw new WaybillException(ErrorCode.STORE_DAMAGED, "The record stays in quarantine: " + why.reason());
        }
    }

    private Packed pack(
            DestinationDefinition destination, StoredMessage stored, byte[] head, boolean sealed, boolean toDisk) {
        Envelope usual = indexes.envelope(destination, stored, sealed);
        Envelope envelope = toDisk ? usual.notExpress() : usual;
        byte[] body = stored.message().body().bytesOrNone();
        return new Packed(sealed ? seals.seal(destination, envelope, head, body) : Encoder.join(head, body), envelope);
    }

    /** Another node may have just let in a kind of message that this one still takes for a forgery. */
    private Opened check(LiveQueue queue, Envelope envelope, byte[] payload) throws Unfit {
        DestinationDefinition known = queue.destination();
        try {
            return check(known, envelope, payload);
        } catch (Unfit why) {
            catalogue.refresh();
            if (queue.destination().equals(known)) {
                throw why;
            }
            return check(queue.destination(), envelope, payload);
        }
    }

    private Opened check(DestinationDefinition place, Envelope envelope, byte[] payload) throws Unfit {
        boolean sealed = Seals.isSealed(payload);
        StoredMessage stored = decode(place, sealed ? seals.open(place, envelope, payload) : payload);
        Signature signature = stored.signature();
        if (!sealed && place.holdings().allSealed()) {
            throw new Unfit("it is not encrypted, though all that was sent there is");
        }
        if (place.holdings().allSigned() && (signature == null || stored.deadLetter() != null)) {
            throw new Unfit("it is not signed for that place, though all that was sent there is");
        }
        if (signature != null && sealed) {
            signing.requireTrusted(stored, signature);
        } else if (signature != null) {
            signing.requireUnaltered(stored, signature, place, envelope);
        }
        return new Opened(stored, sealed);
    }

    /** Where nothing is protected, damage is the store's fault and not a forger's, and must stop the queue. */
    private static StoredMessage decode(DestinationDefinition place, byte[] payload) throws Unfit {
        boolean isProtected =
                place.settings().encrypted() || place.settings().requiresSignature() || StoredMessage.isSigned(payload);
        try {
            return StoredMessage.decode(payload);
        } catch (WaybillException e) {
            if (isProtected && e.code() == ErrorCode.STORE_DAMAGED) {
                throw new Unfit("it was altered in the store, and is malformed");
            }
            throw e;
        }
    }

    private interface Reading<T> {
        T get() throws Unfit;
    }

    private <T> @Nullable T orEndClaim(LiveQueue queue, Claim claim, Reading<T> reading) {
        try {
            return reading.get();
        } catch (Unfit why) {
            setAside(queue, claim, why);
            return null;
        } catch (RuntimeException | Error e) {
            Settlement.giveBack(store, List.of(claim), e);
            throw e;
        }
    }

    private void setAside(LiveQueue queue, Claim claim, Unfit why) {
        Settlement.one(
                store,
                claim,
                batch -> quarantine.admit(batch, claim, queue.origin().name(), why));
    }
}
