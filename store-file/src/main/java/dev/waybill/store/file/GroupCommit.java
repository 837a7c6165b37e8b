package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares syncs among all who wait. There is no timer and no thread: a waiter who finds no sync running starts one for
 * everything written so far, and those who arrive meanwhile share the next.
 */
final class GroupCommit {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition syncEnded = lock.newCondition();
    private final LongSupplier sync;
    private volatile long synced;
    private boolean syncing;
    private @Nullable RuntimeException failure;

    /** @param sync makes all writes so far durable, and returns the last one's sequence */
    GroupCommit(LongSupplier sync) {
        this.sync = sync;
    }

    /** Returns once the write with this sequence is durable. */
    void await(long sequence) {
        while (synced < sequence && becomeLeader(sequence)) {
            lead();
        }
    }

    private boolean becomeLeader(long sequence) {
        lock.lock();
        try {
            while (syncing && synced < sequence) {
                syncEnded.awaitUninterruptibly();
            }
            if (synced >= sequence) {
                return false;
            }
            // A second sync could report success for pages that the first one lost.
            if (failure != null) {
                throw new WaybillException(
                        ErrorCode.OUTCOME_UNKNOWN,
                        "The commit may or may not have reached the disk. " + failure.getMessage(),
                        failure);
            }
            syncing = true;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void lead() {
        RuntimeException failed = null;
        try {
            synced = sync.getAsLong();
        } catch (RuntimeException e) {
            failed = e;
        } finally {
            lock.lock();
            try {
                failure = failed;
                syncing = false;
                syncEnded.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }
}
