package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares syncs among all who wait. It has no thread: a waiter who finds no sync running, and nobody else about to
 * commit, starts one for everything so far. Those who arrive meanwhile share the next.
 */
final class GroupCommit {
    /** To sleep and be woken costs more than a sync as quick as this, so on such a disk waiters yield at first. */
    private static final long QUICK_SYNC_NANOS = 300_000;

    private static final long YIELD_NANOS = 500_000;
    private static final long UNTIL_WOKEN = Long.MAX_VALUE;

    private final LongSupplier sync;
    private final Committers committers;
    private List<Thread> waiters = new ArrayList<>();
    private volatile long synced;

    /** Changes whenever a waiter may have something to do. */
    private volatile Object turn = new Object();

    /** The waiter who starts the next sync if the others do not come. */
    private @Nullable Thread holder;

    private boolean syncing;
    private @Nullable RuntimeException failure;

    /** @param sync makes all commits so far durable, and returns the last one's ticket */
    GroupCommit(LongSupplier sync, Committers committers) {
        this.sync = sync;
        this.committers = committers;
    }

    /** The calling thread has made a commit. If it was the last that was expected, it or the holder starts the sync. */
    synchronized void committed(boolean willAwait) {
        if (committers.arrive(Thread.currentThread()) && !willAwait && holder != null) {
            turn = new Object();
            LockSupport.unpark(holder);
        }
    }

    boolean hasSynced(long ticket) {
        return synced >= ticket;
    }

    /** Returns once the commit with this ticket is durable. An interrupt is kept for later. */
    void await(long ticket) {
        boolean interrupted = false;
        try {
            while (!hasSynced(ticket)) {
                interrupted |= Thread.interrupted();
                nextStep(ticket).run();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Decides under the lock what the thread does without it. */
    private synchronized Runnable nextStep(long ticket) {
        if (hasSynced(ticket)) {
            return () -> {};
        }
        // A second sync could report success for pages that the first one lost.
        if (failure != null) {
            throw new WaybillException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "The commit may or may not have reached the disk. " + failure.getMessage(),
                    failure);
        }
        long holdNanos = syncing ? UNTIL_WOKEN : committers.holdNanos();
        if (holdNanos == 0) {
            syncing = true;
            holder = null;
            committers.syncBegins();
            return this::lead;
        }
        Thread self = Thread.currentThread();
        waiters.add(self);
        if (!syncing && holder == null) {
            holder = self;
        }
        Object seen = turn;
        long nanos = self.equals(holder) ? holdNanos : UNTIL_WOKEN;
        long yieldNanos = committers.syncNanos() < QUICK_SYNC_NANOS ? YIELD_NANOS : 0;
        return () -> pause(seen, nanos, yieldNanos);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on what the scheduler makes of a yield.
    private void pause(Object seen, long nanos, long yieldNanos) {
        long start = System.nanoTime();
        long spent = 0;
        while (seen.equals(turn) && spent < nanos && !Thread.currentThread().isInterrupted()) {
            if (spent < yieldNanos) {
                Thread.yield();
            } else if (nanos == UNTIL_WOKEN) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, nanos - spent);
            }
            spent = System.nanoTime() - start;
        }
    }

    private void lead() {
        RuntimeException failed = null;
        long reached = synced;
        try {
            reached = sync.getAsLong();
        } catch (RuntimeException e) {
            failed = e;
        } finally {
            endSync(reached, failed).forEach(LockSupport::unpark);
        }
    }

    /** Returns those to wake. */
    private synchronized List<Thread> endSync(long reached, @Nullable RuntimeException failed) {
        committers.syncEnded();
        failure = failed;
        syncing = false;
        synced = reached;
        turn = new Object();
        List<Thread> toWake = waiters;
        waiters = new ArrayList<>();
        return toWake;
    }
}
