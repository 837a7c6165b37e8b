package dev.waybill.store.file;

import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Usage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is in memory of one queue: the head of each lane, its express messages, and whatever is held. */
final class QueueHead {
    private static final int LOOKED_AT = 128;

    private final Database database;
    private final long queue;
    private final Lane[] lanes = new Lane[Ids.LANES];
    private final TreeMap<Long, Slot> expressReady = new TreeMap<>();
    private final TreeMap<Long, Slot> expressDelayed = new TreeMap<>();
    private final Map<Long, Slot> held = new HashMap<>();
    private final Counts inMemory = new Counts();
    private Counts onDisk = new Counts();

    /** No entry of the queue has a sequence number below the floor. */
    QueueHead(Database database, HeadMemory memory, long queue, long sequenceFloor) {
        this.database = database;
        this.queue = queue;
        Arrays.setAll(lanes, lane -> new Lane(memory, queue, lane, sequenceFloor));
    }

    static QueueHead decode(Database database, HeadMemory memory, byte[] key, byte[] value) {
        var head = new QueueHead(database, memory, Keys.number(key, 0), 0);
        head.onDisk = Counts.decode(value);
        return head;
    }

    long depth() {
        return onDisk.entries + inMemory.entries;
    }

    Usage usage(long otherQuotaBytes) {
        long bytes = onDisk.bytes + inMemory.bytes;
        return new Usage(bytes, ExpressMemory.cost(inMemory.entries, inMemory.bytes), bytes + otherQuotaBytes);
    }

    /** False for an entry whose put is not yet durable. */
    boolean isAccepted(long id) {
        Slot known = held.get(id);
        return known == null || known.accepted;
    }

    void count(Changes changes, Slot slot, int difference) {
        if (!slot.isOnDisk()) {
            inMemory.add(slot.entry, difference);
            return;
        }
        onDisk.add(slot.entry, difference);
        if (onDisk.entries == 0) {
            changes.delete(Keys.DEPTH.of(queue));
        } else {
            changes.put(Keys.DEPTH.of(queue), onDisk.encode());
        }
    }

    Census census(long charged) {
        var claimed = new Counts();
        held.values().stream().filter(slot -> slot.claim != null).forEach(slot -> claimed.add(slot.entry, 1));
        return new Census(
                depth(),
                claimed.entries,
                onDisk.scheduled + inMemory.scheduled - claimed.scheduled,
                onDisk.retrying + inMemory.retrying - claimed.retrying,
                onDisk.blocked + inMemory.blocked - claimed.blocked,
                onDisk.charging + inMemory.charging,
                charged,
                earliest().stream()
                        .filter(slot -> !slot.entry.isScheduled() && slot.entry.state() != Entry.State.BLOCKED)
                        .mapToLong(Slot::waitingSince)
                        .min());
    }

    /** A bounded number of slots, among which the oldest is but for a retry behind many that are scheduled. */
    private List<Slot> earliest() {
        List<Slot> slots = new ArrayList<>(held.values());
        for (int lane = 0; lane < lanes.length; lane++) {
            if (onDisk.entries > 0 && lanes[lane].first(database, held.keySet()) != null) {
                lanes[lane].loaded().stream().limit(LOOKED_AT).forEach(slots::add);
            }
            var express = expressReady.ceilingEntry(Ids.firstInLane(lane));
            if (express != null) {
                slots.add(express.getValue());
            }
        }
        expressDelayed.values().stream().limit(LOOKED_AT).forEach(slots::add);
        if (onDisk.retrying > 0) {
            int enough = slots.size() + LOOKED_AT;
            database.scan(Keys.WAITING.of(queue), Keys.WAITING.of(queue, Long.MAX_VALUE), (key, value) -> {
                slots.add(Slot.decode(key, value));
                return slots.size() < enough;
            });
        }
        return slots;
    }

    @Nullable
    Slot firstReady() {
        Slot express = expressReady.isEmpty() ? null : expressReady.firstEntry().getValue();
        for (int lane = 0; onDisk.entries > 0 && lane < lanes.length; lane++) {
            Slot stored = lanes[lane].first(database, held.keySet());
            if (stored != null) {
                return express != null && express.id() < stored.id() ? express : stored;
            }
        }
        return express;
    }

    @Nullable
    Slot find(long id) {
        for (Map<Long, Slot> slots : List.of(held, expressReady, expressDelayed)) {
            Slot slot = slots.get(id);
            if (slot != null) {
                return slot;
            }
        }
        Slot loaded = Ids.lane(id) < lanes.length ? lanes[Ids.lane(id)].find(id) : null;
        if (loaded != null) {
            return loaded;
        }
        for (Keys kind : List.of(Keys.WAITING, Keys.READY)) {
            byte[] key = kind.of(queue, id);
            byte[] value = database.get(key);
            if (value != null) {
                return Slot.decode(key, value);
            }
        }
        return null;
    }

    /** Takes a slot out of reach of claims. Its state may change only while it is held. */
    void hold(Slot slot) {
        if (held.put(slot.id(), slot) != null) {
            return;
        }
        if (slot.isOnDisk()) {
            laneOf(slot).remove(slot.id());
        } else {
            expressSlots(slot).remove(slot.id());
        }
    }

    void letGo(Slot slot) {
        held.remove(slot.id());
        if (!slot.isOnDisk()) {
            expressSlots(slot).put(slot.id(), slot);
        } else if (slot.entry.state() == Entry.State.READY) {
            laneOf(slot).offer(slot);
        }
    }

    Lane laneOf(Slot slot) {
        return lanes[Ids.lane(slot.id())];
    }

    void emptyIdleLanes() {
        for (Lane lane : lanes) {
            lane.emptyIfIdle();
        }
    }

    /** Forgets a held slot whose entry is removed. */
    void forget(Slot slot) {
        held.remove(slot.id());
    }

    /** Leaves out entries whose put is not yet durable. Reads as little of the disk as it can: deleted keys cost too. */
    List<Entry> scan(long fromId, long endId, int limit) {
        var page = new Page(fromId, endId, limit);
        held.values().stream().filter(slot -> slot.accepted).forEach(page::add);
        page.addAll(expressReady);
        page.addAll(expressDelayed);
        if (onDisk.entries > 0) {
            for (int lane = Ids.lane(fromId); Ids.firstInLane(lane) < page.endId(); lane++) {
                lanes[lane].fill(page, database, held.keySet());
            }
            page.addStored(database, Keys.WAITING, queue, fromId, endId, held.keySet());
        }
        return page.entries();
    }

    private Map<Long, Slot> expressSlots(Slot slot) {
        return slot.entry.state() == Entry.State.READY ? expressReady : expressDelayed;
    }
}
