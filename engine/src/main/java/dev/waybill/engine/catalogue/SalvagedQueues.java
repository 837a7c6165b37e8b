package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.RelayQueues;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a queue to the salvaged entries whose own has lost its definition. The next start would sweep them up. */
public final class SalvagedQueues {
    private static final long ROLE_BITS =
            Stream.of(LiveQueue.Role.values()).mapToLong(LiveQueue.Role::bit).reduce(0, (all, bit) -> all | bit);

    private SalvagedQueues() {}

    /** Returns their names. Only administrators have rights on them. */
    public static List<String> define(Store store) {
        var known = new StoredQueues(store);
        var batch = new Batch();
        List<String> names = new ArrayList<>();
        SortedSet<Long> used = store.occupiedQueues().stream()
                .filter(queue -> queue > 0 && queue < ReservedQueues.AUDIT_PENDING && !RelayQueues.contains(queue))
                .map(queue -> queue & ~ROLE_BITS)
                .collect(Collectors.toCollection(TreeSet::new));
        for (long id : used) {
            if (known.find(id) == null && store.readCatalogue(Tombstones.KEY_PREFIX + id) == null) {
                var queue = new DestinationDefinition(
                        id,
                        Address.queue("salvaged." + (id == Salvaging.STRAYS ? "strays" : id)),
                        Principal.OWNER.name(),
                        QueueSettings.defaults(),
                        new Holdings(Holdings.Index.MIXED, false, false),
                        false);
                batch.change(queue.key(), CatalogueEntry.ABSENT, queue.encode());
                names.add(queue.address().name());
            }
        }
        // The last number that was given out may be lost too, and a new queue must not get an old one's.
        Definitions.skipPast(
                store,
                batch,
                Stream.concat(used.stream(), known.numbers().stream().map(queue -> queue & ~ROLE_BITS))
                        .filter(id -> id < Salvaging.STRAYS)
                        .reduce(0L, Math::max));
        store.commit(batch).await();
        return names;
    }
}
