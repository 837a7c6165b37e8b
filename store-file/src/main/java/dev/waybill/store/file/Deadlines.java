package dev.waybill.store.file;

import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Entries in order of a time, such as when they are due. Each is reported once, unless it is revisited. */
final class Deadlines {
    private static final byte[] NO_VALUE = {};

    private final Timeline onDisk;
    private final Keys kind;
    private final TreeSet<byte[]> inMemory = new TreeSet<>(Arrays::compareUnsigned);

    record Reached(long queue, long id) {}

    Deadlines(Database database, Keys kind) {
        this.onDisk = new Timeline(database, kind);
        this.kind = kind;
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
        if (slot.isOnDisk()) {
            onDisk.expect(key);
        } else {
            inMemory.add(key);
        }
    }

    /** Returns fewer than the limit only when no more have been reached. */
    List<Reached> takeReached(long now, int limit) {
        List<byte[]> keys = onDisk.takeReached(now, limit);
        SortedSet<byte[]> reached = inMemory.headSet(kind.of(now + 1));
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
}
