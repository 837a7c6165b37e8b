package dev.waybill.engine.operate;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.transfer.Importer;
import dev.waybill.api.transfer.WholeMessage;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Send;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Principal;
import dev.waybill.security.Sha256;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Ordinary sends in a transaction, which also takes a key for each, so that a repeat can leave it out. */
final class Import implements Importer {
    private final Machinery machinery;
    private final Sender sender;
    private final Principal importer;
    private final DestinationDefinition destination;
    private final boolean dryRun;

    private Transaction transaction;
    private Set<OpaqueKey> keys = new HashSet<>();

    Import(Machinery machinery, Sender sender, Principal importer, DestinationDefinition destination, boolean dryRun) {
        this.machinery = machinery;
        this.sender = sender;
        this.importer = importer;
        this.destination = destination;
        this.dryRun = dryRun;
        transaction = new Transaction(machinery.store());
    }

    @Override
    public Outcome add(WholeMessage whole, String copy) {
        Message message = WholeMessages.toSend(whole, destination.address());
        OpaqueKey key = keyOf(message, copy);
        if (keys.contains(key) || machinery.store().isKeyTaken(key)) {
            return Outcome.ALREADY_IMPORTED;
        }
        // A send creates the queue that it wants replies in.
        sender.send(importer, null, dryRun ? message.withAddresses(message.destination(), null) : message, transaction);
        keys.add(key);
        return message.expiresAt() != 0
                        && message.expiresAt() <= machinery.clock().millis()
                ? Outcome.EXPIRED
                : Outcome.ADDED;
    }

    @Override
    public void commit() {
        Transaction ending = transaction;
        ending.addSends(List.of(new Remembering(keys)));
        transaction = new Transaction(machinery.store());
        keys = new HashSet<>();
        if (!dryRun) {
            ending.commit();
        }
    }

    /**
     * It is not the importer's own, since a repeat may be the store's owner's, on a server that has stopped. It covers the
     * whole message, so that nobody can take it with another.
     */
    private OpaqueKey keyOf(Message message, String copy) {
        var head = new Encoder().putString(copy);
        StoredMessage.putMessageUpToBody(head, message);
        MessageDigest hash = Sha256.newDigest();
        hash.update(head.toBytes());
        String text = HexFormat.of().formatHex(hash.digest(message.body().bytesOrNone()));
        return machinery.payloads().duplicateKey(destination, Principal.OWNER, "import " + text);
    }

    private final class Remembering implements Send {
        private final Set<OpaqueKey> taken;

        Remembering(Set<OpaqueKey> taken) {
            this.taken = taken;
        }

        @Override
        public void addTo(Batch batch) {
            if (taken.stream().anyMatch(machinery.store()::isKeyTaken)) {
                throw new WaybillException(ErrorCode.CONFLICT, "Another import has just stored the same messages");
            }
            long until = machinery.clock().millis() + MEMORY.toMillis();
            taken.forEach(key -> batch.takeKey(key, until));
        }

        @Override
        public long sizeBytes() {
            return 0;
        }

        @Override
        public void requireRoom(Entry leaving) {}
    }
}
