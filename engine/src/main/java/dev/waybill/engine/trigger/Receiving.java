package dev.waybill.engine.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes messages as an MDB does, so retries, dead letters, journals and receipts are the queue's own. */
final class Receiving implements Feed {
    private final Supplier<Receiver> opener;
    private volatile @Nullable Receiver receiver;
    private volatile long emptyAtArrival = -1;

    Receiving(Supplier<Receiver> opener) {
        this.opener = opener;
    }

    @Override
    public boolean mayHaveWork() {
        Receiver current = receiver;
        return current == null || current.arrivalCount() != emptyAtArrival;
    }

    @Override
    public @Nullable Taken take() throws InterruptedException {
        Receiver current = opened();
        long arrivals = current.arrivalCount();
        requireNotPaused(current);
        Delivery delivery = current.receive(0);
        if (delivery == null) {
            requireNotPaused(current);
            emptyAtArrival = arrivals;
            return null;
        }
        try {
            var taken = new Received(delivery, delivery.takeMessage());
            delivery.handOver();
            return taken;
        } catch (RuntimeException | Error e) {
            delivery.release();
            throw e;
        }
    }

    /** A disabled trigger is no consumer, so its queue can be deleted or read exclusively. */
    @Override
    public void rest() {
        close();
    }

    @Override
    public synchronized void close() {
        Receiver current = receiver;
        receiver = null;
        if (current != null) {
            current.close();
        }
    }

    /** A receiver pauses by itself when a journal, a queue or the disk is full, and then gives nothing. */
    private static void requireNotPaused(Receiver receiver) {
        String reason = receiver.whyPaused();
        if (reason != null) {
            throw new WaybillException(ErrorCode.FULL, reason);
        }
    }

    private synchronized Receiver opened() {
        Receiver current = receiver;
        if (current == null || current.isDeleted()) {
            close();
            current = opener.get();
            emptyAtArrival = -1;
            receiver = current;
        }
        return current;
    }

    private record Received(Delivery delivery, StoredMessage stored) implements Taken {
        @Override
        public Entry entry() {
            return delivery.entry();
        }

        @Override
        public Summary summary() {
            return delivery.summary();
        }

        @Override
        public boolean reject(String reason) {
            return delivery.reject(reason);
        }

        @Override
        public int attempt() {
            return delivery.deliveryCount();
        }

        @Override
        public void complete(Transaction forwards) {
            forwards.addReceive(delivery);
            forwards.commit();
        }

        @Override
        public void fail(Outcome.Failed failure) {
            delivery.recordFailure(failure.inFull());
            delivery.release();
        }

        @Override
        public void putBack() {
            delivery.refund();
            delivery.release();
        }
    }
}
