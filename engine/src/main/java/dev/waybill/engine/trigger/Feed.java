package dev.waybill.engine.trigger;

import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import org.jspecify.annotations.Nullable;

/** Where a trigger's messages come from, and what follows each outcome. It opens its queue when first asked. Thread-safe. */
interface Feed {
    /** Whether {@link #take} is worth a thread. It never blocks. */
    boolean mayHaveWork();

    /** Checks the owner's rights, and never waits for a message. */
    @Nullable
    Taken take() throws InterruptedException;

    /** The trigger is disabled for now. */
    void rest();

    void close();

    /** A message in hand. It is settled once. */
    interface Taken {
        StoredMessage stored();

        Entry entry();

        Summary summary();

        /** 1 for the first. */
        int attempt();

        /** Has its completion make it a dead letter, and returns whether that can be. */
        boolean reject(String reason);

        /** Commits the forwards, with whatever success means for the message. If that throws, it is still to be settled. */
        void complete(Transaction forwards);

        void fail(Outcome.Failed failure);

        /** Uses no attempt. It leaves alone a received message whose commit may have removed it. */
        void putBack();
    }
}
