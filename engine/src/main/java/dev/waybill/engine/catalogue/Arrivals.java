package dev.waybill.engine.catalogue;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Where a queue's idle consumers wait. One message wakes one thread, and calls back one of those who hold none. */
public final class Arrivals {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final AtomicLong count = new AtomicLong();
    private final Set<Runnable> callbacks = new LinkedHashSet<>();

    /** Those who wait, or are about to. Each is counted before it reads the count, and a waker counts before it reads this. */
    private final AtomicInteger waiters = new AtomicInteger();

    /** Read this before looking in the queue, so that no arrival falls between the look and the wait. */
    public long count() {
        return count.get();
    }

    /** Waits for an arrival after the one that was seen. It may return early. */
    @SuppressWarnings("WaitNotInLoop") // The caller's loop looks in the queue again.
    public void await(long seen, long timeoutNanos) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            waiters.incrementAndGet();
            if (count.get() == seen) {
                arrived.awaitNanos(timeoutNanos);
            }
        } finally {
            waiters.decrementAndGet();
            lock.unlock();
        }
    }

    /** Calls back once, at an arrival after the one that was seen. The callback must not block or call the store. */
    public void callBack(long seen, Runnable callback) {
        lock.lock();
        try {
            if (callbacks.add(callback)) {
                waiters.incrementAndGet();
            }
            if (count.get() == seen) {
                return;
            }
            forget(callback);
        } finally {
            lock.unlock();
        }
        callback.run();
    }

    public void cancel(Runnable callback) {
        lock.lock();
        try {
            forget(callback);
        } finally {
            lock.unlock();
        }
    }

    public void wakeOne() {
        wake(arrived::signal, 1);
    }

    /** Wakes as many as there are messages. */
    void wake(long messages) {
        if (messages > 0) {
            wake(() -> signal(messages), messages);
        }
    }

    public void wakeAll() {
        wake(arrived::signalAll, Long.MAX_VALUE);
    }

    boolean hasWaiters() {
        return waiters.get() > 0;
    }

    private void forget(Runnable callback) {
        if (callbacks.remove(callback)) {
            waiters.decrementAndGet();
        }
    }

    private void signal(long threads) {
        for (long left = threads; left > 0 && lock.hasWaiters(arrived); left--) {
            arrived.signal();
        }
    }

    private void wake(Runnable signal, long most) {
        count.incrementAndGet();
        if (!hasWaiters()) {
            return;
        }
        List<Runnable> due;
        lock.lock();
        try {
            signal.run();
            due = callbacks.isEmpty()
                    ? List.of()
                    : callbacks.stream().limit(most).toList();
            due.forEach(this::forget);
        } finally {
            lock.unlock();
        }
        due.forEach(Runnable::run);
    }
}
