package dev.waybill.store.file;

import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds a queue's entries by their correlation key, so that a reply is quick to find behind any backlog. */
final class Correlations {
    private static final byte[] NO_VALUE = {};
    private static final int ID_FIELD = 3;

    private final Database database;
    private final TreeSet<byte[]> inMemory = new TreeSet<>(Arrays::compareUnsigned);

    Correlations(Database database) {
        this.database = database;
    }

    void add(Changes changes, Slot slot, OpaqueKey correlation) {
        byte[] key = key(slot.entry.queue(), correlation, slot.id());
        if (slot.isOnDisk()) {
            changes.put(key, NO_VALUE);
        } else {
            inMemory.add(key);
        }
    }

    void remove(Changes changes, Slot slot, OpaqueKey correlation) {
        byte[] key = key(slot.entry.queue(), correlation, slot.id());
        if (slot.isOnDisk()) {
            changes.delete(key);
        } else {
            inMemory.remove(key);
        }
    }

    /** The lowest ids in this range, in order, of those that pass the test. */
    List<Long> ids(long queue, OpaqueKey correlation, long fromId, long endId, int limit, Predicate<Long> test) {
        byte[] from = key(queue, correlation, fromId);
        byte[] to = key(queue, correlation, endId);
        List<Long> ids = new ArrayList<>();
        database.scan(from, to, (key, value) -> {
            Optional.of(Keys.number(key, ID_FIELD)).filter(test).ifPresent(ids::add);
            return ids.size() < limit;
        });
        inMemory.subSet(from, to).stream()
                .map(key -> Keys.number(key, ID_FIELD))
                .filter(test)
                .limit(limit)
                .forEach(ids::add);
        return ids.stream().sorted().limit(limit).toList();
    }

    private static byte[] key(long queue, OpaqueKey correlation, long id) {
        return Keys.CORRELATION.of(queue, correlation.high(), correlation.low(), id);
    }
}
