package dev.waybill.engine.message;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;

/** The sizes past which the engine refuses. {@code docs/queues.md} lists them. */
public final class Limits {
    public static final int NAME_CHARS = 255;
    public static final int BODY_BYTES = 64 << 20;
    public static final int END_TO_END_BYTES = 16 << 20;
    public static final int HEADER_BYTES = 256 << 10;
    public static final int TRANSACTION_MESSAGES = 100_000;
    public static final long TRANSACTION_BYTES = 256 << 20;

    /** A transaction's sends wait in the heap, and its commit copies them. One that holds this much takes no more. */
    public static final long TRANSACTION_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 4;

    /** What a store that keeps express messages in the heap gives to all of them. */
    public static final long EXPRESS_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 4, 256 << 20);

    public static final int QUEUES_AT_ONCE = 1000;
    public static final int ASYNCHRONOUS_RECEIVES = 10_000;
    public static final int SELECTOR_CHARS = 65_536;
    public static final int SELECTOR_DEPTH = 64;

    // A non-durable subscriber is closed with this much express backlog, or with this much of any kind once stalled.
    public static final int NON_DURABLE_BYTES = 32 << 20;
    public static final int NON_DURABLE_STALL_MILLIS = 60_000;

    private Limits() {}

    public static void require(String what, long size, long limit) {
        if (size > limit) {
            throw new WaybillException(
                    ErrorCode.TOO_LARGE, "%s: %d, past the limit of %d".formatted(what, size, limit));
        }
    }
}
