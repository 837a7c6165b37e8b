package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Changes on their way to RocksDB, in order. Whoever needs one written writes all that wait, as one. So sessions share
 * writes as they do syncs, and a counter that each of them changed is written once.
 */
final class Outbox {
    /** More gains nothing from a shared write, and is better written while other threads still work. */
    private static final long MAX_WAITING_WEIGHT = 48 << 10;

    private final Object writing = new Object();
    private final Consumer<Changes> writer;
    private List<Changes> waiting = new ArrayList<>();
    private long weight;
    private final AtomicLong added = new AtomicLong();
    private volatile long lastOverweight;
    private volatile long written;
    private @Nullable Throwable failure;

    /** The writer is called by one thread at a time. */
    Outbox(Consumer<Changes> writer) {
        this.writer = writer;
    }

    /** Returns the changes' ticket. Tickets rise from 1. */
    synchronized long add(Changes changes) {
        waiting.add(changes);
        weight += changes.weight();
        long ticket = added.incrementAndGet();
        if (weight > MAX_WAITING_WEIGHT) {
            lastOverweight = ticket;
        }
        return ticket;
    }

    /** Whether its committer should see it written before going on, also if another thread has begun to write it. */
    boolean isPressing(long ticket) {
        return ticket <= lastOverweight;
    }

    /** Returns the last ticket that is written. */
    long writeAll() {
        writeUpTo(added.get());
        return written;
    }

    /** After a failure nothing more is written, since it would follow a gap. */
    void writeUpTo(long ticket) {
        if (written >= ticket) {
            return;
        }
        synchronized (writing) {
            if (failure != null) {
                throw new WaybillException(
                        ErrorCode.STORE_UNAVAILABLE, "An earlier write failed: " + failure.getMessage(), failure);
            }
            if (written < ticket) {
                try {
                    write();
                } catch (RuntimeException | Error e) {
                    failure = e;
                    throw e;
                }
            }
        }
    }

    private void write() {
        List<Changes> taken;
        long last;
        synchronized (this) {
            taken = waiting;
            last = added.get();
            waiting = new ArrayList<>();
            weight = 0;
        }
        Changes all = taken.get(0);
        taken.subList(1, taken.size()).forEach(all::addAll);
        writer.accept(all);
        written = last;
    }
}
