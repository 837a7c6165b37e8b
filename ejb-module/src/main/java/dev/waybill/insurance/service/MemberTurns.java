package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.Denied;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Lines up this server's transactions on one member, first come first served.
 *
 * <p>The row lock alone ends when the database commits, which can be before the queue does, and then the member's next
 * order could be queued first. A turn lasts until both have committed. A transaction takes at most one.
 */
@ApplicationScoped
public class MemberTurns {
    private static final int LONGEST_WAIT_SECONDS = 15;

    // Members share a fixed number of lines, so memory does not grow with them.
    private final List<Semaphore> lines =
            Stream.generate(() -> new Semaphore(1, true)).limit(1024).toList();

    @Resource
    private TransactionSynchronizationRegistry transaction;

    /** Waits for the member's turn, and keeps it until the caller's transaction has ended. */
    public void take(String memberId) {
        Semaphore line = lines.get(Math.floorMod(memberId.hashCode(), lines.size()));
        try {
            if (!line.tryAcquire(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw busy();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw busy();
        }
        try {
            transaction.registerInterposedSynchronization(new Release(line));
        } catch (RuntimeException e) {
            line.release();
            throw e;
        }
    }

    static Denied busy() {
        return new Denied(Denied.Why.BUSY, "The member's record is in use, and nothing was saved. Try again.");
    }

    private record Release(Semaphore line) implements Synchronization {
        @Override
        public void beforeCompletion() {}

        @Override
        public void afterCompletion(int status) {
            line.release();
        }
    }
}
