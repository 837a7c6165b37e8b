package dev.waybill.engine.protection;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import java.util.function.Consumer;

/** Ends a claim one way or the other. */
final class Claims {
    private Claims() {}

    /** Commits a batch that removes the entry, or gives the entry back if that fails. */
    static void settle(Store store, Claim claim, Consumer<Batch> fill) {
        Commit commit;
        try {
            var batch = new Batch();
            fill.accept(batch);
            commit = store.commit(batch);
        } catch (RuntimeException | Error e) {
            giveBack(store, claim, e);
            throw e;
        }
        commit.await();
    }

    /** Leaves the entry as it was, its delay included. */
    static void giveBack(Store store, Claim claim, Throwable cause) {
        try {
            store.release(
                    claim,
                    claim.entry().state() == Entry.State.READY
                            ? 0
                            : claim.entry().envelope().dueAt(),
                    false);
        } catch (RuntimeException alsoFailed) {
            cause.addSuppressed(alsoFailed);
        }
    }
}
