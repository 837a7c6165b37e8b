package dev.waybill.engine.catalogue;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Where a queue's idle consumers wait. One message wakes one of them. */
public final class Arrivals {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final AtomicLong count = new AtomicLong();

    /** Read this before looking in the queue, so that no arrival falls between the look and the wait. */
    public long count() {
        return count.get();
    }

    /** Waits for an arrival after the one that was seen. It may return early. */
    @SuppressWarnings("WaitNotInLoop") // The caller's loop looks in the queue again.
    public void await(long seen, long timeoutNanos) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (count.get() == seen) {
                arrived.awaitNanos(timeoutNanos);
            }
        } finally {
            lock.unlock();
        }
    }

    public void wakeOne() {
        wake(arrived::signal);
    }

    public void wakeAll() {
        wake(arrived::signalAll);
    }

    boolean hasWaiters() {
        lock.lock();
        try {
            return lock.hasWaiters(arrived);
        } finally {
            lock.unlock();
        }
    }

    private void wake(Runnable signal) {
        lock.lock();
        try {
            count.incrementAndGet();
            signal.run();
        } finally {
            lock.unlock();
        }
    }
}
