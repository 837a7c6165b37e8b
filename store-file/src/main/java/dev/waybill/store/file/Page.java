package dev.waybill.store.file;

import dev.waybill.engine.store.Entry;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The lowest ids in a range, gathered from several places. Once it is full, the range shrinks to what could matter. */
final class Page {
    private final TreeMap<Long, Entry> entries = new TreeMap<>();
    private final long fromId;
    private final int limit;
    private long endId;

    Page(long fromId, long endId, int limit) {
        this.fromId = fromId;
        this.endId = endId;
        this.limit = limit;
    }

    long endId() {
        return endId;
    }

    void add(Slot slot) {
        if (slot.id() >= fromId && slot.id() < endId) {
            entries.put(slot.id(), slot.entry);
            if (entries.size() > limit) {
                entries.pollLastEntry();
            }
            if (entries.size() == limit) {
                endId = entries.lastKey();
            }
        }
    }

    void addAll(NavigableMap<Long, Slot> slots) {
        for (Slot slot : slots.tailMap(fromId, true).values()) {
            if (slot.id() >= endId) {
                return;
            }
            add(slot);
        }
    }

    void addStored(Database database, Keys kind, long queue, long from, long to, Set<Long> skipped) {
        long first = Math.max(from, fromId);
        long end = Math.min(to, endId);
        if (first < end) {
            database.scan(kind.of(queue, first), kind.of(queue, end), (key, value) -> {
                long id = Keys.number(key, 1);
                if (!skipped.contains(id)) {
                    add(Slot.decode(key, value));
                }
                return id < endId;
            });
        }
    }

    List<Entry> entries() {
        return List.copyOf(entries.values());
    }
}
