package dev.waybill.engine.store;

/** The queues in which a routing node keeps what it carries, one for each node that it is bound for. They count against its quota. */
public final class RelayQueues {
    private static final long BIT = 1L << 55;

    private RelayQueues() {}

    public static long of(OpaqueKey node) {
        return BIT | (node.low() & (BIT - 1));
    }

    public static boolean contains(long queue) {
        return Long.highestOneBit(queue) == BIT;
    }
}
