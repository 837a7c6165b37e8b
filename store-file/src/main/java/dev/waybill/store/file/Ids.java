package dev.waybill.store.file;

import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Scan;

/** An entry's id is its lane and then its sequence number, so ids sort in the order of delivery. */
final class Ids {
    static final int LANES = Envelope.MAX_PRIORITY + 1;

    private static final int SEQUENCE_BITS = 56;

    private Ids() {}

    static long of(int priority, long sequence) {
        return firstInLane(Envelope.MAX_PRIORITY - priority) | sequence;
    }

    static long firstInLane(int lane) {
        return (long) lane << SEQUENCE_BITS;
    }

    static long firstIn(Scan scan) {
        return Math.max(of(scan.priority(), 0), scan.afterId() + 1);
    }

    static long firstPast(Scan scan) {
        return of(scan.lowestPriority() - 1, 0);
    }

    static int lane(long id) {
        return (int) (id >>> SEQUENCE_BITS);
    }

    static long sequence(long id) {
        return id - firstInLane(lane(id));
    }
}
