package dev.waybill.engine.store;

/** Queue numbers that the engine uses for itself: far above those of stored queues, and below those of temporary ones. */
public final class ReservedQueues {
    public static final long AUDIT_PENDING = 1L << 61;
    public static final long AUDIT_BLOCKS = AUDIT_PENDING + 1;
    public static final long QUARANTINE = AUDIT_PENDING + 2;

    private ReservedQueues() {}

    public static boolean contains(long queue) {
        return queue == AUDIT_PENDING || queue == AUDIT_BLOCKS || queue == QUARANTINE;
    }
}
