package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new store of a damaged one's {@link Remains}. It believes only the entries, payloads, definitions, duplicate keys and
 * branches, and puts those in afresh, so that every index and count is new.
 */
final class Rescue {
    // Notes of its own, among the remains.
    private static final byte IN_COMMIT_ORDER = 'o';
    private static final byte PAYLOAD_IS_CLAIMED = 'u';

    private static final int COMMIT_BYTES = 1024;

    private final Map<Long, Long> rescued = new TreeMap<>();
    private final Map<StoredBranch.Remove, Long> newIds = new HashMap<>();
    private final Set<OpaqueKey> heldKeys = new HashSet<>();
    private final Database remains;
    private final Payloads payloads;
    private final Store store;
    private final Salvaging.Observer observer;
    private long unsyncedBytes;

    private Rescue(Database remains, Store store, Salvaging.Observer observer) {
        this.remains = remains;
        this.store = store;
        this.observer = observer;
        payloads = new Payloads(remains, new Totals(remains));
    }

    /** Changes nothing in the damaged folder. */
    static void run(Path damaged, Path into, Salvaging.Observer observer) throws IOException {
        Path scratch = StoreFolder.createForOwner(into).resolve("remains");
        try (StoreFolder folder = StoreFolder.open(scratch);
                Database remains = Database.open(folder);
                Store store = FileStore.open(into)) {
            // Nobody would be told to free some space, and it writes while it scans.
            remains.handle().stopAwaitingRoom();
            new Remains(remains, observer::damage).gatherFrom(StoreFolder.databaseIn(damaged));
            new Rescue(remains, store, observer).copy(DeliveryLog.read(damaged.resolve(StoreFolder.DELIVERY_LOG)));
        }
        StoreFolder.deleteTree(scratch);
    }

    private void copy(List<DeliveryLog.Line> deliveries) {
        new StoredCatalogue(remains, new Totals(remains))
                .list("")
                .forEach(one -> commit(new Batch().change(one.key(), CatalogueEntry.ABSENT, one.value())));
        remains.forEach(
                Keys.BRANCH,
                (key, value) -> StoredBranch.decode(value).removes().forEach(held -> newIds.put(held, -1L)));
        copyEntries(deliveries.stream()
                .collect(Collectors.groupingBy(line -> List.of(line.queue(), line.id(), line.arrivedAt()))));
        remains.forEach(Keys.BRANCH, this::copyBranch);
        remains.forEach(
                Keys.UNIQUE, (key, until) -> copyKey(new OpaqueKey(Keys.number(key, 0), Keys.number(key, 1)), until));
        remains.forEach(Keys.PAYLOAD, (key, first) -> copyIfUnclaimed(Keys.number(key, 0), Keys.number(key, 1)));
        compareWithDepths();
    }

    private void compareWithDepths() {
        Map<Long, Long> surplus = new TreeMap<>(rescued);
        remains.forEach(
                Keys.DEPTH,
                (key, counts) -> surplus.merge(Keys.number(key, 0), -Counts.decode(counts).entries, Long::sum));
        surplus.forEach((queue, entries) -> {
            if (entries < 0) {
                observer.missing(queue, -entries);
            }
        });
        long uncounted = surplus.values().stream()
                .mapToLong(entries -> Math.max(0, entries))
                .sum();
        if (uncounted > 0) {
            observer.damage(
                    "Entries that their queues did not count, and that may have been consumed: " + uncounted + ".");
        }
    }

    private void copyEntries(Map<List<Long>, List<DeliveryLog.Line>> deliveries) {
        for (Keys kind : List.of(Keys.READY, Keys.WAITING)) {
            remains.forEach(kind, (key, value) -> note(IN_COMMIT_ORDER, Ids.sequence(Keys.number(key, 1)), key));
        }
        remains.scan(new byte[] {IN_COMMIT_ORDER}, new byte[] {IN_COMMIT_ORDER + 1}, (order, key) -> {
            Slot slot = Slot.decode(key, requireNonNull(remains.get(key)));
            Entry entry = slot.entry;
            byte[] payload = claimPayload(slot.content);
            if (payload != null) {
                rescued.merge(entry.queue(), 1L, Long::sum);
                List<DeliveryLog.Line> logged =
                        deliveries.getOrDefault(List.of(entry.queue(), entry.id(), entry.arrivedAt()), List.of());
                for (DeliveryLog.Line line : logged) {
                    if (line.deliveries() > entry.deliveries()) {
                        entry = entry.withCounts(line.deliveries(), line.attempts());
                    }
                }
                if (logged.stream().noneMatch(DeliveryLog.Line::removed)) {
                    copyEntry(entry, payload);
                }
            }
            return true;
        });
    }

    private void copyEntry(Entry entry, byte[] payload) {
        store.setClock(InstantSource.fixed(Instant.ofEpochMilli(entry.arrivedAt())));
        Commit commit = commit(new Batch().put(payload, entry.envelope(), List.of(entry.queue())));
        // The entry has taken the last number.
        long id = store.nextId(entry.envelope().priority()) - 1;
        newIds.replace(new StoredBranch.Remove(entry.queue(), entry.id()), id);
        if (entry.deliveries() > 0) {
            commit.await();
            Claim claim = requireNonNull(store.claim(entry.queue(), id));
            store.recount(claim, entry.deliveries(), entry.attempts());
            store.release(claim, 0, false);
        }
    }

    private void copyBranch(byte[] key, byte[] value) {
        var stored = StoredBranch.decode(value);
        var batch = new Batch();
        for (StoredBranch.Put put : stored.puts()) {
            byte[] payload = claimPayload(put.content());
            if (payload == null) {
                observer.damage("A message that the branch " + Keys.text(key) + " would send is lost.");
            } else {
                batch.put(payload, put.content().envelope(), put.queues());
            }
        }
        // Only what is durable can be claimed.
        store.maintain(0);
        for (StoredBranch.Remove held : stored.removes()) {
            long id = newIds.getOrDefault(held, -1L);
            Claim claim = id < 0 ? null : store.claim(held.queue(), id);
            if (claim != null) {
                batch.remove(claim);
            }
        }
        UniqueKeys.decode(remains.get(Keys.BRANCH_KEYS.of(Keys.text(key)))).forEach((unique, until) -> {
            if (heldKeys.add(unique)) {
                batch.takeKey(unique, until);
            }
        });
        store.prepare(new PreparedBranch(Keys.text(key), stored.owner()), batch);
    }

    private void copyKey(OpaqueKey key, byte[] until) {
        // A branch may hold a key that had lapsed, and was not yet deleted.
        if (!heldKeys.contains(key)) {
            commit(new Batch().takeKey(key, new Decoder(until).getLong()));
        }
    }

    /** One block holds hundreds of entries, whose messages may all be whole elsewhere. */
    private void copyIfUnclaimed(long payloadId, long offset) {
        if (offset == 0 && remains.get(noteKey(PAYLOAD_IS_CLAIMED, payloadId)) == null) {
            var payload = new ByteArrayOutputStream();
            remains.scan(Keys.PAYLOAD.of(payloadId), Keys.PAYLOAD.of(payloadId + 1), (key, piece) -> {
                payload.writeBytes(piece);
                return true;
            });
            commit(new Batch()
                    .put(payload.toByteArray(), new Envelope(0, 0, 0, false, null, null), List.of(Salvaging.STRAYS)));
        }
    }

    /** Null unless it is whole. */
    private byte @Nullable [] claimPayload(Content content) {
        note(PAYLOAD_IS_CLAIMED, content.payloadId(), new byte[0]);
        return payloads.read(content);
    }

    /** Now and then it waits, or all that is not yet durable would stay in the heap. */
    private Commit commit(Batch batch) {
        Commit commit = store.commit(batch);
        unsyncedBytes += COMMIT_BYTES
                + batch.puts().stream().mapToLong(put -> put.payload().length).sum();
        if (unsyncedBytes > Settlement.BATCH_BYTES) {
            unsyncedBytes = 0;
            commit.await();
        }
        return commit;
    }

    private void note(byte kind, long number, byte[] value) {
        var changes = new Changes();
        changes.put(noteKey(kind, number), value);
        remains.write(changes);
    }

    private static byte[] noteKey(byte kind, long number) {
        return new Encoder().putByte(kind).putLong(number).toBytes();
    }
}
