package dev.waybill.engine;

import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Removes the entries of deleted subscriptions. Deleting one removes only its definition, so it is quick and atomic
 * whatever its backlog, and a crash or a prepared branch can leave nothing behind for good.
 */
final class Orphans {
    private static final int PAGE = 1000;

    private final Store store;
    private final Catalogue catalogue;
    private final Set<Long> suspects = ConcurrentHashMap.newKeySet();
    private @Nullable Entry sweptTo;

    Orphans(Store store, Catalogue catalogue) {
        this.store = store;
        this.catalogue = catalogue;
        store.occupiedQueues().forEach(this::suspect);
    }

    void suspect(long queue) {
        if (catalogue.queue(queue) == null) {
            suspects.add(queue);
        }
    }

    /** Removes one page, and returns whether there may be more. What is held is suspected again on its release. */
    synchronized boolean sweep() {
        long queue;
        if (sweptTo != null) {
            queue = sweptTo.queue();
        } else if (!suspects.isEmpty()) {
            queue = suspects.iterator().next();
            suspects.remove(queue);
        } else {
            return false;
        }
        List<Entry> page = store.scan(queue, sweptTo, PAGE);
        var batch = new Batch();
        for (Entry entry : page) {
            Claim claim = store.claim(queue, entry.id());
            if (claim != null) {
                batch.remove(claim);
            }
        }
        store.commit(batch).await();
        sweptTo = page.size() < PAGE ? null : page.get(PAGE - 1);
        return true;
    }
}
