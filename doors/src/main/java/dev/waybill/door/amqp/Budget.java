package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;

/** Bounds the heap that all clients' unfinished messages and open transactions take. Thread-safe. */
final class Budget {
    private final long mostBytes;
    private long usedBytes;

    Budget(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    synchronized void take(long bytes) {
        if (usedBytes + bytes > mostBytes) {
            throw new WaybillException(
                    ErrorCode.BUSY,
                    ("Messages that are arriving, or in open transactions, fill the %d MiB that the listener has for them:"
                                    + " a quarter of the heap. Send it again shortly, commit sooner, or give the server more heap")
                            .formatted(mostBytes >> 20));
        }
        usedBytes += bytes;
    }

    synchronized void giveBack(long bytes) {
        usedBytes -= bytes;
    }
}
