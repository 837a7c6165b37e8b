package dev.waybill.engine.backup;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SalvagedQueues;
import dev.waybill.engine.catalogue.StoredQueues;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.KeysAtHand;
import dev.waybill.engine.protection.Purposes;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.security.keys.KeySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What was rescued from a damaged store.
 *
 * @param damage a sentence for each damaged part
 * @param missing by queue, how many fewer entries were found than the store had counted. More may be lost: the counts may be
 *     damaged too, and each consumed message that is back makes up for a lost one
 * @param newQueues hold the messages whose own queue is no longer known
 * @param inDoubt the branches that now wait for an operator
 */
public record Salvage(List<String> damage, Map<String, Long> missing, List<String> newQueues, List<String> inDoubt) {
    private static final int PAGE = 1000;

    /** Makes a new store in a folder that has none, and changes nothing in the damaged one. It may write in the scratch folder. */
    public static Salvage run(String url, KeySettings keys, Path into, Path scratch, InstantSource clock)
            throws IOException {
        StoreProvider.Place place = StoreProvider.placeOfUrl(url);
        if (!(place.provider() instanceof Salvaging provider)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "Only a file store can be salvaged. A database has tools of its own");
        }
        requireApart(Path.of(place.location()), into);
        var result = new Salvage(new ArrayList<>(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
        // Only the store's own checks can tell that a file, or the end of one, is gone.
        Inspector.ofStore(url, keys, scratch).faults().forEach(fault -> result.damage.add(fault.message()));
        Map<Long, Long> missing = new TreeMap<>();
        var observer = new Salvaging.Observer() {
            @Override
            public void damage(String sentence) {
                result.damage.add(sentence);
            }

            @Override
            public void missing(long queue, long entries) {
                missing.put(queue, entries);
            }
        };
        provider.salvage(place.location(), into, observer, store -> {
            KeysAtHand atHand = KeysAtHand.of(store, keys);
            requireAuditKey(store, atHand);
            long dropped = dropStraysThatAreNoMessages(store);
            if (dropped > 0) {
                result.damage.add("Left out, since they are no whole messages and their queues are unknown: " + dropped
                        + " records.");
            }
            result.newQueues.addAll(SalvagedQueues.define(store, result.damage::add));
            var queues = new StoredQueues(store);
            reportStrandedInTransit(store, queues, result.damage);
            missing.forEach((queue, entries) -> result.missing.merge(queues.describe(queue), entries, Long::sum));
            result.inDoubt.addAll(Restore.record(store, atHand, "a salvage of its damaged files", clock));
        });
        return result;
    }

    /** Making a store clears its folder of what looks like another's, and a failure deletes what was made. */
    private static void requireApart(Path damaged, Path into) throws IOException {
        Path source = real(damaged);
        Path target = real(into);
        if (target.startsWith(source) || source.startsWith(target)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The new folder %s must lie apart from the damaged store in %s. Name one beside it"
                            .formatted(into, damaged));
        }
    }

    /** Follows the links in as much of it as exists. */
    private static Path real(Path path) throws IOException {
        Path whole = path.toAbsolutePath().normalize();
        Path parent = whole.getParent();
        return parent == null || Files.exists(whole)
                ? whole.toRealPath()
                : real(parent).resolve(whole.getFileName());
    }

    /** Under any other key, the record of the salvage would count as forged, and the trail would never verify again. */
    private static void requireAuditKey(Store store, KeysAtHand keys) {
        String name = KeysAtHand.neededBy(store).get(Purposes.AUDIT);
        if (name != null && keys.secret(name) == null && !keys.isGivenUp(name)) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE,
                    ("A salvage needs the key '%s', which is not in %s. Nothing was changed. Set WAYBILL_KEYS to the keys"
                                    + " folder or, if that is lost for good, set WAYBILL_KEYS_LOST=%s.")
                            .formatted(name, keys.places(), name));
        }
    }

    /** Only their outgoing queue could send them or give them up, and no reader sees them. */
    private static void reportStrandedInTransit(Store store, StoredQueues queues, List<String> damage) {
        for (long number : store.occupiedQueues()) {
            StoredQueues.Queue queue = queues.find(number);
            if (queue != null
                    && queue.role() == LiveQueue.Role.IN_TRANSIT
                    && !queue.destination().address().isRemote()) {
                damage.add("Messages that were on their way to another node, and whose outgoing queue is lost: "
                        + store.depth(number) + ". They are not sent again, and may not have arrived.");
            }
        }
    }

    /** They are the engine's own records, or have lost a piece, and would stop every reader of their queue. */
    private static long dropStraysThatAreNoMessages(Store store) {
        long before = store.depth(Salvaging.STRAYS);
        Scan scan = Scan.of(Salvaging.STRAYS);
        List<Entry> page = store.scan(scan, PAGE);
        while (!page.isEmpty()) {
            Settlement.some(
                    store,
                    store.claimAll(page),
                    (batch, claim) -> {
                        if (!isMessage(claim.payload())) {
                            batch.remove(claim);
                        }
                    },
                    batch -> {});
            page = store.scan(scan.after(page.get(page.size() - 1)), PAGE);
        }
        return before - store.depth(Salvaging.STRAYS);
    }

    private static boolean isMessage(byte[] payload) {
        try {
            return (payload.length > 0 && payload[0] == StoredMessage.SEALED_FORMAT)
                    || !StoredMessage.decode(payload).message().id().isEmpty();
        } catch (WaybillException malformed) {
            return false;
        }
    }
}
