package dev.waybill.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * What a scan covers: from after this id among the entries of this priority, down through the lowest priority.
 *
 * @param correlation if present, only entries with this key are listed, at a cost that the others do not raise
 */
public record Scan(long queue, @Nullable OpaqueKey correlation, int priority, long afterId, int lowestPriority) {
    /** Below every id. */
    public static final long START = -1;

    public static Scan of(long queue) {
        return of(queue, null);
    }

    public static Scan of(long queue, @Nullable OpaqueKey correlation) {
        return new Scan(queue, correlation, Envelope.MAX_PRIORITY, START, 0);
    }

    public Scan after(Entry entry) {
        return new Scan(queue, correlation, entry.envelope().priority(), entry.id(), lowestPriority);
    }
}
