package dev.waybill.engine.catalogue;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What deleted queues and subscriptions were, for as long as the store may hold messages of theirs. Those may be encrypted,
 * and may be owed receipts.
 */
public final class Tombstones {
    private static final String KEY_PREFIX = "deleted/";

    private final Map<Long, LiveQueue> byQueue = new ConcurrentHashMap<>();
    private final Definitions definitions;

    /** Forgets those that have been swept up. */
    Tombstones(Store store, Definitions definitions) {
        this.definitions = definitions;
        // A prepared branch may hold sends for any of them.
        boolean inDoubt = !store.preparedBranches().isEmpty();
        var swept = new Batch();
        for (CatalogueEntry entry : store.listCatalogue(KEY_PREFIX)) {
            long id = Long.parseLong(entry.key().substring(KEY_PREFIX.length()));
            if (inDoubt || store.depth(id) > 0) {
                DestinationDefinition was = DestinationDefinition.decode(entry.value());
                var queue = new LiveQueue(id, LiveQueue.Role.MESSAGES, () -> was, null, false);
                queue.deleted("was deleted");
                byQueue.put(id, queue);
            } else {
                swept.change(entry.key(), entry.version(), null);
            }
        }
        store.commit(swept);
    }

    public @Nullable LiveQueue find(long queue) {
        return byQueue.get(queue);
    }

    /** The batch must be the one that deletes the queue. */
    void add(Batch batch, LiveQueue queue) {
        definitions.change(batch, KEY_PREFIX + queue.id(), queue.destination().encode());
        byQueue.put(queue.id(), queue);
    }

    Stream<Long> destinationIds() {
        return byQueue.values().stream().map(queue -> queue.destination().id());
    }
}
