package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Sends and receives that take effect together. It ends once; work that comes later is refused. */
public final class Transaction {
    private final Store store;
    private final List<Delivery> deliveries = new ArrayList<>();
    private Batch batch = new Batch();
    private int sends;
    private long sentBytes;
    private boolean ended;

    public Transaction(Store store) {
        this.store = store;
    }

    /** The record is what else must commit with this send. */
    public synchronized void addSend(byte[] payload, Envelope envelope, List<Long> queues, Consumer<Batch> record) {
        requireRoom();
        Limits.require("Bytes sent in one transaction", sentBytes + payload.length, Limits.TRANSACTION_BYTES);
        record.accept(batch);
        batch.put(payload, envelope, queues);
        sends++;
        sentBytes += payload.length;
    }

    /** Makes the delivery share this transaction's outcome. If it is refused, the caller must release it. */
    public synchronized void addReceive(Delivery delivery) {
        requireRoom();
        delivery.removeIn(batch);
        deliveries.add(delivery);
    }

    /**
     * Durable on return.
     *
     * @throws WaybillException after rolling back, unless its code is {@code OUTCOME_UNKNOWN}
     */
    public synchronized void commit() {
        finishOrRollBack(() -> {
            if (!batch.isEmpty()) {
                store.commit(batch).await();
            }
        });
        consumed();
    }

    /** Does nothing if it has ended. */
    public synchronized void rollback() {
        if (!ended) {
            ended = true;
            released();
        }
    }

    synchronized boolean isEmpty() {
        return batch.isEmpty();
    }

    synchronized void prepare(PreparedBranch branch) {
        finishOrRollBack(() -> store.prepare(branch, batch));
        deliveries.forEach(delivery -> delivery.endTurn(true));
    }

    synchronized void consumed() {
        deliveries.forEach(Delivery::consumed);
    }

    /** One message that cannot be given back must not keep the others. */
    synchronized void released() {
        RuntimeException firstFailure = null;
        for (Delivery delivery : deliveries) {
            try {
                delivery.release();
            } catch (RuntimeException e) {
                firstFailure = Objects.requireNonNullElse(firstFailure, e);
            }
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
    }

    private void finishOrRollBack(Runnable storeBatch) {
        requireOpen();
        ended = true;
        try {
            if (deliveries.stream().anyMatch(Delivery::isNotNow)) {
                throw new WaybillException(ErrorCode.ROLLED_BACK, "Rolled back, because the consumer said 'not now'");
            }
            storeBatch.run();
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.FULL) {
                // A full disk is no fault of these messages, and must not turn them into dead letters.
                deliveries.forEach(delivery -> delivery.notNow(String.valueOf(e.getMessage())));
            }
            if (e.code() != ErrorCode.OUTCOME_UNKNOWN) {
                released();
            }
            throw e;
        } finally {
            batch = new Batch();
        }
    }

    private void requireRoom() {
        requireOpen();
        Limits.require("Messages in one transaction", sends + 1L + deliveries.size(), Limits.TRANSACTION_MESSAGES);
    }

    private void requireOpen() {
        if (ended) {
            throw new WaybillException(ErrorCode.ROLLED_BACK, "The transaction has ended, so this work was refused");
        }
    }
}
