package dev.waybill.engine.delivery;

import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Store;
import org.jspecify.annotations.Nullable;

/** Where a receiver's next claim comes from. */
interface Source {
    /** Never waits. */
    @Nullable
    Claim claimNext();

    Arrivals arrivals();

    void close();

    static Source of(Store store, LiveQueue queue, Selector selector) {
        if (!selector.isAll()) {
            var selection = new Selection(store, queue, selector);
            queue.watchers().add(selection);
            return selection;
        }
        return new Source() {
            @Override
            public @Nullable Claim claimNext() {
                return store.claimNext(queue.id());
            }

            @Override
            public Arrivals arrivals() {
                return queue.arrivals();
            }

            @Override
            public void close() {}
        };
    }
}
