package dev.waybill.store.file;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is in memory of one queue: the head of each lane, its express messages, and whatever is held. */
final class QueueHead {
    private final Database database;
    private final long queue;
    private final Lane[] lanes = new Lane[Ids.LANES];
    private final TreeMap<Long, Slot> expressReady = new TreeMap<>();
    private final TreeMap<Long, Slot> expressDelayed = new TreeMap<>();
    private final Map<Long, Slot> held = new HashMap<>();
    private long onDisk;
    private long inMemory;

    QueueHead(Database database, long queue, long onDisk) {
        this.database = database;
        this.queue = queue;
        this.onDisk = onDisk;
        Arrays.setAll(lanes, lane -> new Lane(queue, lane));
    }

    long depth() {
        return onDisk + inMemory;
    }

    void count(Changes changes, Slot slot, int difference) {
        if (!slot.isOnDisk()) {
            inMemory += difference;
            return;
        }
        onDisk += difference;
        if (onDisk == 0) {
            changes.delete(Keys.DEPTH.of(queue));
        } else {
            changes.put(
                    Keys.DEPTH.of(queue),
                    new Encoder(Long.BYTES).putLong(onDisk).toBytes());
        }
    }

    @Nullable
    Slot firstReady() {
        Slot express = expressReady.isEmpty() ? null : expressReady.firstEntry().getValue();
        for (int lane = 0; onDisk > 0 && lane < lanes.length; lane++) {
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
            lanes[Ids.lane(slot.id())].remove(slot.id());
        } else {
            expressSlots(slot).remove(slot.id());
        }
    }

    void letGo(Slot slot) {
        held.remove(slot.id());
        if (!slot.isOnDisk()) {
            expressSlots(slot).put(slot.id(), slot);
        } else if (slot.entry.state() == Entry.State.READY) {
            lanes[Ids.lane(slot.id())].offer(slot);
        }
    }

    /** Forgets a held slot whose entry is removed. */
    void forget(Slot slot) {
        held.remove(slot.id());
    }

    /** Leaves out entries whose put is not yet durable. */
    List<Entry> scan(long fromId, int limit) {
        List<Slot> found = new ArrayList<>();
        for (Keys kind : List.of(Keys.READY, Keys.WAITING)) {
            int enough = found.size() + limit;
            database.scan(kind.of(queue, fromId), kind.of(queue, Long.MAX_VALUE), (key, value) -> {
                Slot known = held.get(Keys.number(key, 1));
                if (known == null || known.accepted) {
                    found.add(Slot.decode(key, value));
                }
                return found.size() < enough;
            });
        }
        for (TreeMap<Long, Slot> express : List.of(expressReady, expressDelayed)) {
            express.tailMap(fromId).values().stream().limit(limit).forEach(found::add);
        }
        held.values().stream()
                .filter(slot -> !slot.isOnDisk() && slot.accepted && slot.id() >= fromId)
                .forEach(found::add);
        return found.stream()
                .map(slot -> slot.entry)
                .sorted(Comparator.comparingLong(Entry::id))
                .limit(limit)
                .toList();
    }

    private Map<Long, Slot> expressSlots(Slot slot) {
        return slot.entry.state() == Entry.State.READY ? expressReady : expressDelayed;
    }
}
