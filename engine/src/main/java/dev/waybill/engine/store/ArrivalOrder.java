package dev.waybill.engine.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A queue's entries in the order that they were committed, whatever their priorities, because that is a group's order. It covers
 * those that were there when it was made.
 */
public final class ArrivalOrder {
    public static final int PRIORITIES = Envelope.MAX_PRIORITY + 1;

    private static final int PAGE = 200;

    private final Store store;
    private final Scan whole;
    private final long[] afterIds;
    private final long[] endIds;

    /** For each priority that has more, what has been read ahead. */
    private final List<Deque<Entry>> lanes = new ArrayList<>();

    public ArrivalOrder(Store store, Scan whole) {
        this(
                store,
                whole,
                LongStream.generate(() -> Scan.START).limit(PRIORITIES).toArray());
    }

    /** It begins, for each priority, after this id. */
    public ArrivalOrder(Store store, Scan whole, long[] afterIds) {
        this.store = store;
        this.whole = whole;
        this.afterIds = afterIds.clone();
        endIds = IntStream.range(0, PRIORITIES).mapToLong(store::nextId).toArray();
        refresh();
    }

    /** Reads anew what it had read ahead, whose states may have changed since. */
    public void refresh() {
        lanes.clear();
        IntStream.range(0, PRIORITIES).forEach(priority -> lanes.add(read(priority)));
    }

    public boolean hasNext() {
        lanes.removeIf(Deque::isEmpty);
        return !lanes.isEmpty();
    }

    /** Null at the end. */
    public @Nullable Entry next() {
        if (!hasNext()) {
            return null;
        }
        Deque<Entry> lane = Collections.min(lanes, Comparator.comparingLong(one -> store.commitOrder(one.getFirst())));
        Entry entry = lane.removeFirst();
        int priority = entry.envelope().priority();
        afterIds[priority] = entry.id();
        if (lane.isEmpty()) {
            lane.addAll(read(priority));
        }
        return entry;
    }

    /** Where another would go on from. */
    public long[] afterIds() {
        return afterIds.clone();
    }

    private Deque<Entry> read(int priority) {
        var scan = new Scan(whole.queue(), whole.correlation(), priority, afterIds[priority], priority);
        var page = new ArrayDeque<>(store.scan(scan, PAGE));
        page.removeIf(entry -> entry.id() >= endIds[priority]);
        return page;
    }
}
