package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sends and receives that take effect together. It ends once; work that comes later is refused. */
public final class Transaction implements UnitOfWork {
    private final Store store;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final List<Send> sends = new ArrayList<>();
    private long sentBytes;
    private long heldBytes;
    private boolean ended;

    public Transaction(Store store) {
        this.store = store;
    }

    @Override
    public synchronized void addSends(List<Send> more) {
        long bytes = 0;
        for (Send send : more) {
            bytes += send.sizeBytes();
        }
        Limits.require("Bytes that one transaction holds in the heap", heldBytes, Limits.TRANSACTION_HEAP_BYTES);
        takeRoom(more.size(), bytes);
        heldBytes += bytes;
        sends.addAll(more);
    }

    /** For a caller that is about to do what a refused commit cannot undo. See {@link Send#requireRoom}. */
    public synchronized void requireRoomForSends(Entry leaving) {
        sends.forEach(send -> send.requireRoom(leaving));
    }

    /** Makes the delivery share this transaction's outcome. If it is refused, the caller must release it. */
    public synchronized void addReceive(Delivery delivery) {
        takeRoom(1, delivery.copiedBytes());
        deliveries.add(delivery);
    }

    @Override
    public void handOver(Delivery delivery) {
        addReceive(delivery);
        delivery.handOver();
    }

    /**
     * Durable on return.
     *
     * @throws WaybillException after rolling back, unless its code is {@code OUTCOME_UNKNOWN}
     */
    public synchronized void commit() {
        finishOrRollBack(batch -> store.commit(batch.toBeAwaited()).await());
        consumed();
    }

    /** Does nothing if it has ended. */
    public synchronized void rollback() {
        if (!ended) {
            ended = true;
            sends.clear();
            released();
        }
    }

    /** Returns false if there was nothing to store, so that it is over. */
    synchronized boolean prepare(Supplier<PreparedBranch> branch) {
        boolean prepared = finishOrRollBack(batch -> store.prepare(branch.get(), batch));
        deliveries.forEach(delivery -> delivery.endTurn(true));
        return prepared;
    }

    synchronized void consumed() {
        deliveries.forEach(Delivery::consumed);
    }

    synchronized void abandon() {
        deliveries.forEach(Delivery::abandon);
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

    /** Returns whether there was anything to store. */
    private boolean finishOrRollBack(Consumer<Batch> toStore) {
        requireOpen();
        ended = true;
        try {
            if (deliveries.stream().anyMatch(Delivery::isNotNow)) {
                throw new WaybillException(ErrorCode.ROLLED_BACK, "Rolled back, because the consumer said 'not now'");
            }
            return Send.submit(store, this::build, batch -> {
                if (!batch.isEmpty()) {
                    toStore.accept(batch);
                }
                return !batch.isEmpty();
            });
        } catch (WaybillException e) {
            deliveries.forEach(delivery -> delivery.spareIfFull(e));
            if (e.code() == ErrorCode.OUTCOME_UNKNOWN) {
                abandon();
            } else {
                released();
            }
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            released();
            throw e;
        } finally {
            sends.clear();
        }
    }

    private Batch build() {
        // A rejection comes after its delivery was counted.
        long copied = 0;
        for (Delivery delivery : deliveries) {
            copied += delivery.copiedBytes();
        }
        Limits.require("Bytes rejected or copied in one transaction", copied, Limits.TRANSACTION_BYTES);
        var batch = new Batch();
        deliveries.forEach(delivery -> delivery.removeIn(batch));
        sends.forEach(send -> send.addTo(batch));
        return batch;
    }

    private void takeRoom(int messages, long bytes) {
        requireOpen();
        Limits.require(
                "Messages in one transaction",
                (long) sends.size() + deliveries.size() + messages,
                Limits.TRANSACTION_MESSAGES);
        Limits.require("Bytes sent in one transaction", sentBytes + bytes, Limits.TRANSACTION_BYTES);
        sentBytes += bytes;
    }

    private void requireOpen() {
        if (ended) {
            throw new WaybillException(ErrorCode.ROLLED_BACK, "The transaction has ended, so this work was refused");
        }
    }
}
