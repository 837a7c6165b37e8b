package dev.waybill.engine.network.stream;

import dev.waybill.api.Receipts;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.effects.InTransit;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Secrets;

/** Gives a message the names that it has on another node, and knows the receipts that come back for it. */
final class Translation {
    private final Membership own;

    Translation(Membership own) {
        this.own = own;
    }

    Message messageThere(StoredMessage stored) {
        Message message = stored.message();
        Address replyTo = message.replyTo();
        if (replyTo != null && !replyTo.isRemote()) {
            replyTo = replyTo.on(own.name());
        } else if (replyTo != null
                && replyTo.node().equals(message.destination().node())) {
            replyTo = replyTo.there();
        }
        Message there = message.withAddresses(message.destination().there(), replyTo);
        return stored.marks().replayed() ? there.withTimes(there.sentAt(), there.deliverAt(), 0) : there;
    }

    Consignment consignment(InTransit sent) {
        StoredMessage stored = sent.opened().stored();
        Marks marks = stored.marks();
        Marks.ReceiptRequest request = marks.request();
        if (request != null && marks.receipt() == null) {
            // The source makes the others itself, from the answer.
            int flags = request.flags() & (Receipts.RECEIVED | Receipts.NOT_RECEIVED);
            String node = stored.message().destination().node();
            long token = token(
                    node,
                    request.queueId(),
                    Principal.remote(stored.sender(), own.name()),
                    stored.message().id());
            request = flags == 0 ? null : new Marks.ReceiptRequest(flags, request.queue(), token);
        }
        return new Consignment(
                sent.key(),
                stored.deadline(),
                new StoredMessage(
                        stored.sender(),
                        null,
                        messageThere(stored),
                        sent.signature(),
                        new Marks(request, marks.receipt(), null, false)));
    }

    /** Lets one node put receipts for one message in one queue, with no right of its own there. */
    long token(String node, long queue, Principal sender, String messageId) {
        byte[] subject = new Encoder()
                .putString("receipt")
                .putString(node)
                .putLong(queue)
                .putString(sender.name())
                .putString(messageId)
                .toBytes();
        return new Decoder(Secrets.hmac(own.secret(), subject)).getLong();
    }
}
