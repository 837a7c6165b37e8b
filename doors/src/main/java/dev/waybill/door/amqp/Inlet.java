package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends. It grants credit, and puts each message together within the limits. */
final class Inlet implements Attached {
    static final int MAX_MESSAGE_BYTES = Limits.BODY_BYTES + 2 * Limits.HEADER_BYTES;

    private static final int CREDIT = 200;

    private final Visit visit;
    private final Receiver link;
    private final Taker taker;
    private final Dismissal dismissal;
    private @Nullable ProtonBuffer arrived;
    private long announcedBytes;
    private long reservedBytes;
    private @Nullable WaybillException refusal;

    /** What whole messages are for. */
    interface Taker {
        /** It must answer the transfer, now or through {@link Answers}, or else throw. */
        void take(ProtonBuffer message, Transfer transfer);

        /** The message never reached it, or it threw. */
        default void refused(Transfer transfer, WaybillException why) {}

        /** The transaction in which a message has begun to arrive, or null once none has. */
        default void arrivingIn(@Nullable Binary transactionId) {}

        default void end(Ending how) {}
    }

    /** One message's arrival, which is answered once. */
    final class Transfer {
        private final IncomingDelivery delivery;

        private Transfer(IncomingDelivery delivery) {
            this.delivery = delivery;
        }

        /** Null outside a transaction. */
        @Nullable
        Binary transactionId() {
            return delivery.getRemoteState() instanceof TransactionalState state ? state.getTxnId() : null;
        }

        <T extends Outcome & DeliveryState> void answer(T outcome) {
            Binary id = transactionId();
            if (Visit.isUsable(link)) {
                delivery.disposition(
                        id == null
                                ? outcome
                                : new TransactionalState().setTxnId(id).setOutcome(outcome),
                        true);
                if (link.getCredit() <= CREDIT / 2) {
                    link.addCredit(CREDIT - link.getCredit());
                }
            }
        }

        void refuse(WaybillException why) {
            ErrorCondition condition = visit.refusal(why);
            taker.refused(this, why);
            if (delivery.isRemotelySettled() && transactionId() == null) {
                // It wants no answer, so only the link's end can tell it.
                dismissal.dismiss(condition);
            } else {
                answer(new Rejected(condition));
            }
        }
    }

    Inlet(Visit visit, Receiver link, Taker taker, Dismissal dismissal) {
        this.visit = visit;
        this.link = link;
        this.taker = taker;
        this.dismissal = dismissal;
        link.setMaxMessageSize(UnsignedLong.valueOf(MAX_MESSAGE_BYTES))
                .deliveryReadHandler(visit.handler(this::read))
                .addCredit(CREDIT);
    }

    static void discard(IncomingDelivery delivery) {
        delivery.readAll();
        if (delivery.isRemotelySettled() && (delivery.isAborted() || !delivery.isPartial())) {
            delivery.settle();
        }
    }

    @Override
    public void end(Ending how) {
        link.deliveryReadHandler(Inlet::discard);
        forget();
        taker.end(how);
    }

    private void read(IncomingDelivery delivery) {
        if (delivery.isAborted()) {
            taker.arrivingIn(null);
            forget();
            delivery.settle();
            link.addCredit(1);
            return;
        }
        ProtonBuffer part = delivery.readAll();
        announcedBytes += part == null ? 0 : part.getReadableBytes();
        var transfer = new Transfer(delivery);
        if (announcedBytes > MAX_MESSAGE_BYTES) {
            var tooLarge = new WaybillException(
                    ErrorCode.TOO_LARGE, "A message is past the limit of " + (Limits.BODY_BYTES >> 20) + " MiB");
            visit.refusal(tooLarge);
            taker.refused(transfer, tooLarge);
            dismissal.dismiss(Conditions.as(LinkError.MESSAGE_SIZE_EXCEEDED, tooLarge));
            return;
        }
        taker.arrivingIn(delivery.isPartial() ? transfer.transactionId() : null);
        if (part != null && refusal == null) {
            keep(part, delivery.isPartial());
        }
        if (!delivery.isPartial()) {
            finish(transfer);
        }
    }

    private void keep(ProtonBuffer part, boolean more) {
        if (arrived == null && !more) {
            arrived = part;
            return;
        }
        try {
            visit.reserve(part.getReadableBytes());
        } catch (WaybillException noRoom) {
            release();
            refusal = noRoom;
            return;
        }
        reservedBytes += part.getReadableBytes();
        if (arrived == null) {
            arrived = ProtonBufferAllocator.defaultAllocator().allocateHeapBuffer(part.getReadableBytes());
        }
        // Doubling keeps the copying linear.
        int growth = Math.min(arrived.capacity(), MAX_MESSAGE_BYTES - arrived.capacity());
        arrived.ensureWritable(part.getReadableBytes(), growth, false).writeBytes(part);
    }

    private void finish(Transfer transfer) {
        ProtonBuffer whole = arrived;
        WaybillException noRoom = refusal;
        forget();
        try {
            if (noRoom != null) {
                throw noRoom;
            }
            if (whole == null || transfer.delivery.getMessageFormat() != 0) {
                throw new WaybillException(
                        ErrorCode.INVALID_MESSAGE, "The transfer is empty, or its message-format is not 0");
            }
            taker.take(whole, transfer);
        } catch (WaybillException e) {
            transfer.refuse(e);
        }
    }

    private void forget() {
        release();
        announcedBytes = 0;
        refusal = null;
    }

    private void release() {
        visit.free(reservedBytes);
        reservedBytes = 0;
        arrived = null;
    }
}
