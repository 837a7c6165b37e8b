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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a queue to the salvaged entries whose own has lost its definition. The next start would sweep them up. */
public final class SalvagedQueues {
    private static final long ROLE_BITS =
            Stream.of(LiveQueue.Role.values()).mapToLong(LiveQueue.Role::bit).reduce(0, (all, bit) -> all | bit);

    private SalvagedQueues() {}

    /** Returns the names of those that hold such entries. They are the store's owner's, and have no ACL of their own. */
    public static List<String> define(Store store, Consumer<String> damage) {
        var known = new StoredQueues(store);
        var batch = new Batch();
        Set<Long> ended = endSubscriptionsWithoutTopics(store, known, batch, damage);
        Set<Long> deleted = store.listCatalogue(Tombstones.KEY_PREFIX).stream()
                .map(entry -> Long.valueOf(entry.key().substring(Tombstones.KEY_PREFIX.length())))
                .collect(Collectors.toCollection(HashSet::new));
        SortedSet<Long> used = used(store);
        // The deletion of an earlier salvage's queue must not take this one's strays with it.
        if (used.contains(Salvaging.STRAYS) && deleted.remove(Salvaging.STRAYS)) {
            String key = Tombstones.KEY_PREFIX + Salvaging.STRAYS;
            batch.change(key, CatalogueEntry.versionOf(store.readCatalogue(key)), null);
        }
        List<String> names = new ArrayList<>();
        for (long id : used.stream()
                .filter(queue -> !deleted.contains(queue))
                .map(queue -> queue & ~ROLE_BITS)
                .distinct()
                .toList()) {
            StoredQueues.Queue existing = known.find(id);
            if (existing == null && !deleted.contains(id)) {
                names.add(add(store, batch, id));
            } else if (existing != null && id == Salvaging.STRAYS) {
                names.add(existing.destination().address().name());
            }
        }
        // The last number that was given out may be lost too, and a new queue must not get an old one's.
        Definitions.skipPast(
                store,
                batch,
                Stream.of(used, known.numbers(), deleted, ended)
                        .flatMap(Set::stream)
                        .map(queue -> queue & ~ROLE_BITS)
                        .filter(id -> id < Salvaging.STRAYS)
                        .reduce(0L, Math::max));
        store.commit(batch).await();
        return names;
    }

    /** No engine starts with one of these. Returns their queues. */
    private static Set<Long> endSubscriptionsWithoutTopics(
            Store store, StoredQueues known, Batch batch, Consumer<String> damage) {
        Set<Long> queues = new HashSet<>();
        for (String prefix : List.of(SubscriptionDefinition.KEY_PREFIX, SubscriptionDefinition.MANAGED_KEY_PREFIX)) {
            for (CatalogueEntry entry : store.listCatalogue(prefix)) {
                var subscription = SubscriptionDefinition.decode(entry.key(), entry.value());
                if (known.find(subscription.queueId()) == null) {
                    batch.change(entry.key(), entry.version(), null);
                    queues.add(subscription.queueId());
                    damage.accept(
                            "The subscription '%s' is left out, since the %s is lost. Any messages of it are in %s."
                                    .formatted(
                                            subscription.qualifiedName(),
                                            subscription.terms().topic(),
                                            freeName(store, subscription.queueId())));
                }
            }
        }
        return queues;
    }

    /** The queues that hold entries, or will if a prepared branch commits, less the engine's own. */
    private static SortedSet<Long> used(Store store) {
        Stream<Long> promised = store.preparedBranches().stream()
                .flatMap(branch -> Stream.ofNullable(store.preparedWork(branch.id())))
                .flatMap(work -> work.puts().keySet().stream());
        return Stream.concat(store.occupiedQueues().stream(), promised)
                .filter(queue -> queue > 0 && queue < ReservedQueues.AUDIT_PENDING && !RelayQueues.contains(queue))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String add(Store store, Batch batch, long id) {
        var queue = new DestinationDefinition(
                id,
                Address.queue(freeName(store, id)),
                Principal.OWNER.name(),
                QueueSettings.defaults(),
                new Holdings(Holdings.Index.MIXED, false, false),
                false);
        batch.change(queue.key(), CatalogueEntry.ABSENT, queue.encode());
        return queue.address().name();
    }

    /** A consumer that outlived an earlier salvage's queue has made an ordinary one of that name. */
    private static String freeName(Store store, long id) {
        String usual = "salvaged." + (id == Salvaging.STRAYS ? "strays" : id);
        String name = usual;
        for (int copy = 2; store.readCatalogue(DestinationDefinition.KEY_PREFIX + name) != null; copy++) {
            name = usual + "." + copy;
        }
        return name;
    }
}
