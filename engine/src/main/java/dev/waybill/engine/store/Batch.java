package dev.waybill.engine.store;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one commit does. Built by one thread. Its arrays are shared with the store, so nobody may change them. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are too large to copy.
public final class Batch {
    private final List<Put> puts = new ArrayList<>();
    private final List<Claim> removes = new ArrayList<>();
    private final List<CatalogueChange> catalogueChanges = new ArrayList<>();
    private final Map<Long, Quota> quotas = new HashMap<>();
    private final Map<Long, Long> forcedBytes = new HashMap<>();
    private final Map<OpaqueKey, Long> uniqueKeys = new HashMap<>();
    private Set<OpaqueKey> keysTakenBefore = Set.of();
    private boolean willBeAwaited;

    /** Stands for the sum of all queues but the reserved ones, in {@link #limit}. */
    public static final long ALL_QUEUES = -1;

    /** The text says what has the quota, for the error. */
    public record Quota(long maxBytes, String of) {
        /** What takes no more than it frees always fits. */
        public void requireRoom(long usedBytes, long neededBytes) {
            if (neededBytes > 0 && usedBytes + neededBytes > maxBytes) {
                throw new WaybillException(
                        ErrorCode.FULL,
                        "The quota of %s is %d bytes; %d are in use, and this needs %d more"
                                .formatted(of, maxBytes, usedBytes, neededBytes));
            }
        }
    }

    /** A put that is {@code moved} never lacks room: it replaces an entry that the batch removes, or is small and vital. */
    public record Put(byte[] payload, Envelope envelope, List<Long> queues, boolean moved) {}

    /** A null value deletes the entry. */
    public record CatalogueChange(String key, long expectedVersion, byte @Nullable [] value) {}

    /** Adds an entry to each queue. The payload is stored once. */
    public Batch put(byte[] payload, Envelope envelope, List<Long> queues) {
        if (!queues.isEmpty()) {
            puts.add(new Put(payload, envelope, queues, false));
        }
        return this;
    }

    /** For the engine's own small records, without which a full store could not be drained or administered. */
    public Batch putEvenIfFull(byte[] payload, Envelope envelope, long queue) {
        forcedBytes.merge(queue, (long) payload.length, Long::sum);
        forcedBytes.merge(ALL_QUEUES, (long) payload.length, Long::sum);
        puts.add(new Put(payload, envelope, List.of(queue), true));
        return this;
    }

    public Batch remove(Claim claim) {
        removes.add(claim);
        return this;
    }

    /** Removes an entry and puts its successor in another queue. */
    public Batch move(Claim claim, byte[] payload, Envelope envelope, long queue) {
        puts.add(new Put(payload, envelope, List.of(queue), true));
        return remove(claim);
    }

    /** Writes or deletes a catalogue entry, provided that it is still at the expected version. */
    public Batch change(String key, long expectedVersion, byte @Nullable [] value) {
        catalogueChanges.add(new CatalogueChange(key, expectedVersion, value));
        return this;
    }

    /** Has the batch fail if it makes the queue grow, and to more than this. */
    public Batch limit(long queue, Quota quota) {
        quotas.put(queue, quota);
        return this;
    }

    /** Takes a key until this time, or has the batch fail if it is taken. */
    public Batch takeKey(OpaqueKey key, long until) {
        uniqueKeys.put(key, until);
        return this;
    }

    /** Names keys that the transaction which it will join sees as taken, though the store's own connections may not. */
    public Batch after(Set<OpaqueKey> takenKeys) {
        keysTakenBefore = takenKeys;
        return this;
    }

    /** Says that nothing relies on it until its {@link Commit} has been awaited, so that a store may put its write off. */
    public Batch toBeAwaited() {
        willBeAwaited = true;
        return this;
    }

    public boolean willBeAwaited() {
        return willBeAwaited;
    }

    /** Whether it takes this key, or comes {@link #after} it. */
    public boolean hasKey(OpaqueKey key) {
        return uniqueKeys.containsKey(key) || keysTakenBefore.contains(key);
    }

    /** What {@link #putEvenIfFull} has added for a queue, or for {@link #ALL_QUEUES}. */
    public long forcedBytes(long queue) {
        return forcedBytes.getOrDefault(queue, 0L);
    }

    /** By how many bytes it makes each queue grow that it has a quota for. Those that do not grow are left out. */
    public Map<Long, Long> growthUnderQuotas() {
        if (quotas.isEmpty()) {
            return Map.of();
        }
        Map<Long, Long> growth = new HashMap<>();
        for (Put put : puts) {
            put.queues().forEach(queue -> grow(growth, queue, put.envelope(), put.payload().length));
        }
        for (Claim claim : removes) {
            Entry entry = claim.entry();
            grow(growth, entry.queue(), entry.envelope(), -entry.sizeBytes());
        }
        growth.entrySet().removeIf(grown -> grown.getValue() <= 0 || !quotas.containsKey(grown.getKey()));
        return growth;
    }

    public Map<Long, Quota> quotas() {
        return quotas;
    }

    public Map<OpaqueKey, Long> uniqueKeys() {
        return uniqueKeys;
    }

    public List<Put> puts() {
        return puts;
    }

    public List<Claim> removes() {
        return removes;
    }

    public List<CatalogueChange> catalogueChanges() {
        return catalogueChanges;
    }

    public boolean isEmpty() {
        return puts.isEmpty() && removes.isEmpty() && catalogueChanges.isEmpty() && uniqueKeys.isEmpty();
    }

    public boolean isLoneRemoval() {
        return removes.size() == 1 && puts.isEmpty() && catalogueChanges.isEmpty() && uniqueKeys.isEmpty();
    }

    private static void grow(Map<Long, Long> growth, long queue, Envelope envelope, long bytes) {
        if (!ReservedQueues.contains(queue)) {
            growth.merge(queue, bytes, Long::sum);
            growth.merge(ALL_QUEUES, bytes, Long::sum);
        }
        if (envelope.chargedTo() != 0) {
            growth.merge(envelope.chargedTo(), bytes, Long::sum);
        }
    }
}
