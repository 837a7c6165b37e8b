package dev.waybill.engine.propagation;

import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import org.jspecify.annotations.Nullable;

/** One commit that takes all that a receiver gives, and sends it on. It counts no attempt against a message. */
final class Move {
    private final Store store;
    private final Forwards forwards;
    private @Nullable String lastId;

    Move(Store store, Forwards forwards) {
        this.store = store;
        this.forwards = forwards;
    }

    /** If it fails, every message is back in its place. */
    void run(Receiver from, Principal owner, String target, int fanOut) throws InterruptedException {
        var transaction = new Transaction(store);
        try {
            for (Delivery delivery = from.receive(0); delivery != null; delivery = from.receive(0)) {
                try {
                    transaction.addReceive(delivery);
                } catch (RuntimeException e) {
                    delivery.release();
                    throw e;
                }
                StoredMessage stored = delivery.takeMessage();
                lastId = stored.message().id();
                if (Forwards.isLooping(stored)) {
                    delivery.reject(Forwards.LOOPING);
                } else {
                    forwards.send(owner, target, fanOut, stored, delivery.summary(), transaction);
                }
            }
            transaction.commit();
        } finally {
            transaction.rollback();
        }
    }

    /** Null until it has had a message in hand. */
    @Nullable
    String lastId() {
        return lastId;
    }
}
