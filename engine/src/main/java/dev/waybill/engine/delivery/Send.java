package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import java.util.function.Function;
import java.util.function.Supplier;

/** A send that has passed the gate. What it comes to is decided as it commits: it may be a duplicate by then, or too late. */
public interface Send {
    /** It may be called again, for another batch, if the store refuses the first. The batch has its removals already. */
    void addTo(Batch batch);

    long sizeBytes();

    /**
     * Foresees a queue's quota refusing the commit: {@code FULL}, or {@code TOO_LARGE} if it could never fit.
     *
     * @param leaving is removed by the same commit, which makes room if it is a dead letter of that queue
     */
    void requireRoom(Entry leaving);

    /** Hands the store a batch, and builds it anew if another commit has just taken one of its duplicate keys. */
    static <T> T submit(Store store, Supplier<Batch> build, Function<Batch, T> toStore) {
        while (true) {
            Batch batch = build.get();
            try {
                return toStore.apply(batch);
            } catch (WaybillException e) {
                if (e.code() != ErrorCode.CONFLICT
                        || batch.uniqueKeys().keySet().stream().noneMatch(store::isKeyTaken)) {
                    throw e;
                }
            }
        }
    }
}
