package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Batch;
import java.util.List;

/** Bounds the heap that express messages take. */
final class ExpressMemory {
    /** About what an entry's own objects take. */
    private static final int ENTRY_OVERHEAD_BYTES = 256;

    private final long limitBytes;
    private long usedBytes;

    ExpressMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** What the batch removes counts in its favour, or a consumer that also sends could never drain a full memory. */
    void requireRoom(List<Batch.Put> puts, List<FileClaim> removes) {
        long needed = 0;
        for (FileClaim claim : removes) {
            needed -= claim.slot.isOnDisk() ? 0 : cost(claim.entry().sizeBytes());
        }
        for (Batch.Put put : puts) {
            if (Payloads.fitsMemory(put) && !put.moved()) {
                needed += put.queues().size() * cost(put.payload().length);
            }
        }
        // A forwarded message may be a little larger than its original, so those who consume get some slack.
        long allowedBytes = removes.isEmpty() ? limitBytes : limitBytes + limitBytes / 4;
        if (needed > 0 && usedBytes + needed > allowedBytes) {
            throw new WaybillException(
                    ErrorCode.FULL,
                    ("Express messages may take %d bytes of memory; they take %d, and this needs %d more. "
                                    + "Let consumers catch up, or send it as persistent.")
                            .formatted(limitBytes, usedBytes, needed));
        }
    }

    void count(Content content, int difference) {
        usedBytes += difference * cost(content.sizeBytes());
    }

    void add(long bytes) {
        usedBytes += bytes;
    }

    /** What this many entries take, given the sum of their payloads' sizes. */
    static long cost(long entries, long payloadBytes) {
        return payloadBytes + entries * ENTRY_OVERHEAD_BYTES;
    }

    private static long cost(int payloadBytes) {
        return cost(1, payloadBytes);
    }
}
