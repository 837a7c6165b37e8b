package dev.waybill.store.file;

import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Keeps busy threads in step, so that one sync serves them all. Left alone they fall into two groups that take turns,
 * because the first to come back from a sync starts the next just before the others commit.
 *
 * <p>So a sync is held until as many threads have committed as did around the last one. A lone thread is never held.
 * Not thread-safe.
 */
final class Committers {
    private static final long MIN_HOLD_NANOS = 200_000;
    private static final long MAX_HOLD_NANOS = 1_000_000;
    private static final int MAX_MISSES = 7;

    private final LongSupplier nanoTime;
    private Set<Thread> inSync = new HashSet<>();
    private Set<Thread> arrived = new HashSet<>();
    private int expected;
    private long syncBegan;
    private long syncNanos;
    private long holdUntil;

    /** How many had arrived when this sync was first held, or 0. */
    private int heldAt;

    /** Holds in a row that did not pay. Each doubles the syncs that go unheld. */
    private int misses;

    private int unheldSyncs;

    Committers(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Returns whether all who are expected have now come. */
    boolean arrive(Thread thread) {
        arrived.add(thread);
        return arrived.size() >= expected;
    }

    /** How long the last sync took. */
    long syncNanos() {
        return syncNanos;
    }

    /** How much longer to hold the next sync. It counts from the end of the last, so after a quiet spell it is 0. */
    long holdNanos() {
        long left = arrived.size() >= expected || unheldSyncs > 0 ? 0 : Math.max(0, holdUntil - nanoTime.getAsLong());
        if (left > 0 && heldAt == 0) {
            heldAt = arrived.size();
        }
        return left;
    }

    void syncBegins() {
        if (heldAt > 0) {
            boolean paid = 2 * (arrived.size() - heldAt) >= expected - heldAt;
            misses = paid ? 0 : Math.min(MAX_MISSES, misses + 1);
            unheldSyncs = (1 << misses) / 4;
        } else if (unheldSyncs > 0) {
            unheldSyncs--;
        }
        heldAt = 0;
        Set<Thread> empty = inSync;
        inSync = arrived;
        arrived = empty;
        syncBegan = nanoTime.getAsLong();
    }

    void syncEnded() {
        inSync.addAll(arrived);
        expected = inSync.size();
        inSync.clear();
        long now = nanoTime.getAsLong();
        syncNanos = now - syncBegan;
        holdUntil = now + Math.max(MIN_HOLD_NANOS, Math.min(MAX_HOLD_NANOS, syncNanos));
    }
}
