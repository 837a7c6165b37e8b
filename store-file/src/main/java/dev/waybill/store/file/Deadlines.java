package dev.waybill.store.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Entries in order of a time, such as when they are due. Each is reported once, unless it is revisited. */
final class Deadlines {
    private static final byte[] NO_VALUE = {};

    private final Database database;
    private final Keys kind;
    private final TreeSet<byte[]> inMemory = new TreeSet<>(Arrays::compareUnsigned);

    /** Every key on disk below this has been reported. */
    private byte[] floor;

    record Reached(long queue, long id) {}

    Deadlines(Database database, Keys kind) {
        this.database = database;
        this.kind = kind;
        this.floor = kind.of();
    }

    void add(Changes changes, Slot slot, long time) {
        if (slot.isOnDisk()) {
            changes.put(key(slot, time), NO_VALUE);
        }
        revisit(slot, time);
    }

    void remove(Changes changes, Slot slot, long time) {
        if (slot.isOnDisk()) {
            changes.delete(key(slot, time));
        } else {
            inMemory.remove(key(slot, time));
        }
    }

    void revisit(Slot slot, long time) {
        byte[] key = key(slot, time);
        if (!slot.isOnDisk()) {
            inMemory.add(key);
        } else if (Arrays.compareUnsigned(key, floor) < 0) {
            floor = key;
        }
    }

    /** Returns fewer than the limit only when no more have been reached. */
    List<Reached> takeReached(long now, int limit) {
        byte[] end = kind.of(now + 1);
        List<byte[]> keys = new ArrayList<>();
        if (Arrays.compareUnsigned(floor, end) < 0) {
            database.scan(floor, end, (key, value) -> keys.add(key) && keys.size() < limit);
            floor = keys.size() < limit ? end : successor(keys.get(limit - 1));
        }
        SortedSet<byte[]> reached = inMemory.headSet(end);
        while (keys.size() < limit && !reached.isEmpty()) {
            keys.add(inMemory.pollFirst());
        }
        return keys.stream()
                .map(key -> new Reached(Keys.number(key, 1), Keys.number(key, 2)))
                .toList();
    }

    private byte[] key(Slot slot, long time) {
        return kind.of(time, slot.entry.queue(), slot.id());
    }

    private static byte[] successor(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }
}
