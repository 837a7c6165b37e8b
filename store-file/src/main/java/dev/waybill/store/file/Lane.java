package dev.waybill.store.file;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The first ready entries on disk of one priority in one queue. While there is room, new ones stay here with their
 * payloads, so a consumer that keeps up reads nothing back. The rest of a backlog stays on disk.
 */
final class Lane {
    private static final long ALL_LOADED = Long.MAX_VALUE;

    private final TreeMap<Long, Slot> head = new TreeMap<>();
    private final HeadMemory memory;
    private final long queue;
    private final long endId;
    private long headBytes;
    private boolean wasTakenFrom;

    /** Every ready entry with a lower id is in the head, or held. Reading on from here skips what was deleted. */
    private long cursor;

    /** No entry of the queue has a sequence number below the floor. */
    Lane(HeadMemory memory, long queue, int lane, long sequenceFloor) {
        this.memory = memory;
        this.queue = queue;
        this.cursor = Ids.firstInLane(lane) | sequenceFloor;
        this.endId = Ids.firstInLane(lane + 1);
    }

    @Nullable
    Slot first(Database database, Set<Long> heldIds) {
        if (head.isEmpty() && cursor != ALL_LOADED) {
            load(database, heldIds);
        }
        return head.isEmpty() ? null : head.firstEntry().getValue();
    }

    /** Adds the ready entries that nobody holds. */
    void fill(Page page, Database database, Set<Long> heldIds) {
        if (head.size() < memory.slotsOfALane() / 2 && cursor != ALL_LOADED) {
            load(database, heldIds);
        }
        page.addAll(head);
        page.addStored(database, Keys.READY, queue, cursor, endId, heldIds);
    }

    Collection<Slot> loaded() {
        return head.values();
    }

    @Nullable
    Slot find(long id) {
        return head.get(id);
    }

    /** The next few whose payloads are only on disk, if there is room for them. Each is given once. */
    ReadAhead toReadAhead() {
        var run = new ReadAhead(this);
        for (Slot slot : head.values()) {
            if (slot.payload != null || slot.isReadAhead || !memory.hasRoomForPayloads(headBytes) || !run.add(slot)) {
                break;
            }
            slot.isReadAhead = true;
        }
        return run;
    }

    /** Does nothing if the slot has left meanwhile. */
    void keep(Slot slot, byte[] payload) {
        if (slot.equals(head.get(slot.id()))) {
            slot.payload = payload;
            account(payload.length);
        }
    }

    void offer(Slot slot) {
        if (slot.id() >= cursor) {
            return;
        }
        boolean roomy = memory.hasRoomForPayloads(headBytes);
        if (!roomy) {
            slot.payload = null;
        }
        add(slot);
        if (!roomy && head.size() > memory.slotsOfALane()) {
            dropLast();
        }
    }

    void remove(long id) {
        Slot slot = head.remove(id);
        if (slot != null) {
            account(-HeadMemory.cost(slot));
            wasTakenFrom = true;
        }
    }

    /** Gives its memory back, unless an entry was claimed since the last call. */
    void emptyIfIdle() {
        while (!wasTakenFrom && !head.isEmpty()) {
            dropLast();
        }
        wasTakenFrom = false;
    }

    private void add(Slot slot) {
        head.put(slot.id(), slot);
        account(HeadMemory.cost(slot));
    }

    private void dropLast() {
        Slot last = head.pollLastEntry().getValue();
        account(-HeadMemory.cost(last));
        cursor = last.id();
    }

    private void account(int bytes) {
        headBytes += bytes;
        memory.add(bytes);
    }

    private void load(Database database, Set<Long> heldIds) {
        int room = memory.slotsOfALane() - head.size();
        List<Slot> found = new ArrayList<>();
        database.scan(Keys.READY.of(queue, cursor), Keys.READY.of(queue, endId), (key, value) -> {
            if (!heldIds.contains(Keys.number(key, 1))) {
                found.add(Slot.decode(key, value));
            }
            return found.size() < room;
        });
        found.forEach(this::add);
        cursor = found.size() < room ? ALL_LOADED : head.lastKey() + 1;
    }
}
