package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's transaction, and the heap that it has taken. */
final class OpenTransaction {
    /** What a message takes beyond its own bytes. */
    private static final int OVERHEAD_BYTES = 512;

    private final List<Delivery> received = new ArrayList<>();
    private final Visit visit;
    private final Transaction work;
    private int sends;
    private int halfSent;
    private long reservedBytes;
    private @Nullable WaybillException doom;

    OpenTransaction(Visit visit) {
        this.visit = visit;
        work = visit.engine().begin();
    }

    void send(Message message, int sizeBytes) {
        if (doom != null) {
            throw doom;
        }
        long bytes = (long) sizeBytes + OVERHEAD_BYTES;
        visit.reserve(bytes);
        try {
            visit.engine()
                    .send(visit.principal(), visit.clientId(), message, work)
                    .await();
        } catch (RuntimeException e) {
            visit.free(bytes);
            throw e;
        }
        reservedBytes += bytes;
        sends++;
    }

    void countHalfSent(int change) {
        halfSent += change;
    }

    /** If it is refused, the caller must release the delivery. */
    void receive(Delivery delivery) {
        work.addReceive(delivery);
        received.add(delivery);
    }

    void doom(WaybillException why) {
        doom = requireNonNullElse(doom, why);
    }

    void commit() {
        if (halfSent > 0) {
            doom(Values.invalid("One of its messages has not arrived whole"));
        }
        if (doom != null) {
            // A full queue or heap is no fault of the messages that were received.
            end(doom.code() != ErrorCode.FULL && doom.code() != ErrorCode.BUSY);
            throw new WaybillException(
                    doom.code(), "Rolled back, because a part of the transaction was refused: " + doom.getMessage());
        }
        try {
            work.commit();
            visit.house().tally().received(sends);
            visit.house().tally().sent(received.size());
        } finally {
            visit.free(reservedBytes);
        }
    }

    void rollBack() {
        end(true);
    }

    private void end(boolean usesAttempts) {
        visit.free(reservedBytes);
        try {
            if (usesAttempts) {
                received.forEach(Delivery::chargeAttempt);
            }
        } finally {
            work.rollback();
        }
    }
}
