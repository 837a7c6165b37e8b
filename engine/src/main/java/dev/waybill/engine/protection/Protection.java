package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins this package's parts, and gives a new message what its destination's settings ask for. Thread-safe. */
public final class Protection {
    private static final Logger LOG = System.getLogger(Protection.class.getName());

    final Store store;
    final Catalogue catalogue;
    final Audit audit;
    final InstantSource clock;
    final KeyRing ring;
    final MasterKeys masters;
    final DataKeys dataKeys;
    final Enrolments enrolments;
    final Signing signing;
    final EndToEnd endToEnd;
    final ExternalSends externalSends;
    final Replays replays;
    final Quarantine quarantine;
    private final Payloads payloads;
    private final AtomicBoolean reconnected = new AtomicBoolean();

    /** Runs at the engine's start, before it sends anything, and while no other node starts. */
    public Protection(
            Store store,
            StoreIdentity identity,
            KeyRing ring,
            Catalogue catalogue,
            Audit audit,
            Supplier<String> nodeName,
            InstantSource clock) {
        this.store = store;
        this.ring = ring;
        this.catalogue = catalogue;
        this.audit = audit;
        this.clock = clock;
        LongPredicate wasEmpty = catalogue.startAfreshWhereEmpty();
        quarantine = new Quarantine(store, audit, clock);
        masters = new MasterKeys(ring);
        var privateKeys = new PrivateKeys(store, ring, masters, clock);
        dataKeys = new DataKeys(store, ring, masters, privateKeys, identity, audit, clock);
        enrolments = new Enrolments(store, ring, privateKeys, audit, clock);
        signing = new Signing(enrolments, identity, audit, clock);
        endToEnd = new EndToEnd(enrolments, audit, nodeName);
        externalSends = new ExternalSends(enrolments, signing, endToEnd, clock);
        replays = new Replays(store, clock);
        var indexes = new Indexes(ring, catalogue, wasEmpty);
        payloads =
                new Payloads(store, catalogue, new Seals(dataKeys, identity), indexes, signing, endToEnd, quarantine);
        noteLostKeys();
        dataKeys.rotation.start();
        if (quarantine.isEmpty()) {
            dataKeys.dropSpent(wasEmpty);
        }
        if (store.peers().isShared()) {
            // Made now, so that two nodes do not both set out to.
            identity.name();
        }
    }

    public Payloads payloads() {
        return payloads;
    }

    public NodeMessages nodeMessages() {
        return new NodeMessages(enrolments, signing, endToEnd, clock);
    }

    /** Stamps the sender, encrypts the body to any recipients, and signs if that is required. */
    public StoredMessage accept(Principal sender, DestinationDefinition destination, Message message) {
        requireSendable(message);
        Message outgoing = endToEnd.encrypt(sender, message, destination);
        // Another node's queue may require it, and cannot be asked.
        boolean offered =
                destination.address().isRemote() && !destination.address().isNotices() && signing.canSign(sender);
        return new StoredMessage(
                sender.name(),
                outgoing,
                offered || destination.settings().requiresSignature() ? signing.sign(sender, outgoing) : null);
    }

    /** An operator learns where the master key is when a queue is declared, and not at its first message. */
    public void prepareFor(DestinationDefinition destination) {
        if (destination.settings().encrypted()) {
            dataKeys.rotation.ensure();
        }
    }

    /** Called often. */
    public void tidy() {
        ring.presence.show();
        dataKeys.rotation.offers.answerAny();
        if (reconnected.getAndSet(false)) {
            try {
                dataKeys.storeAgainAnyLost();
            } catch (RuntimeException e) {
                reconnected.set(true);
                throw e;
            }
        }
        replays.pruneIfDue();
    }

    /** A shared store may have been out of reach. It does not block. */
    public void onNewsLost() {
        reconnected.set(true);
    }

    static void requireSendable(Message message) {
        Limits.require("Bytes in a message's body", message.body().sizeBytes(), Limits.BODY_BYTES);
        long chars = lengthOf(message.correlationId()) + lengthOf(message.type());
        for (var property : message.properties().entrySet()) {
            String name = property.getKey();
            if (Message.isEngineProperty(name)) {
                throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A sender cannot set the property " + name);
            }
            chars += name.length() + lengthOf(property.getValue());
        }
        // Each takes a byte at least. The exact size is known only after they have been copied, and perhaps signed.
        Limits.require("Bytes in a message's headers and properties", chars, Limits.HEADER_BYTES);
    }

    private static long lengthOf(@Nullable Object value) {
        return value instanceof String text ? text.length() : 0;
    }

    /** It goes by the setting, so a start that is cut short after giving keys up is still recorded by the next. */
    private void noteLostKeys() {
        if (ring.settings().lost().isEmpty()) {
            return;
        }
        for (KeyRing.Named key : ring.lost()) {
            if (ring.settings().lost().contains(key.name())) {
                audit.commit(
                        new AuditEvent(Principal.OWNER, "key.lost", key.name(), true, "given up by WAYBILL_KEYS_LOST"));
                LOG.log(
                        Level.WARNING,
                        "The key '" + key.name() + "' is given up as lost. Now unset WAYBILL_KEYS_LOST.");
            }
        }
        // Enrolments can be tagged anew only while the setting is there.
        enrolments.stored.tagAnewWhereKeyIsLost();
    }
}
