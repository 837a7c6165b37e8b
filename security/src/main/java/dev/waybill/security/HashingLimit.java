package dev.waybill.security;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Bounds the hashes that run and the callers that wait, so a flood of logins takes neither heap nor threads. */
final class HashingLimit {
    private static final int MAX_RUNNING = 4;
    private static final int MAX_WAITING = 32;
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private final Semaphore admitted;
    private final Semaphore running;
    private final Duration maxWait;

    HashingLimit() {
        this(Math.min(MAX_RUNNING, Runtime.getRuntime().availableProcessors()), MAX_WAITING, MAX_WAIT);
    }

    HashingLimit(int maxRunning, int maxWaiting, Duration maxWait) {
        this.admitted = new Semaphore(maxRunning + maxWaiting);
        this.running = new Semaphore(maxRunning, true);
        this.maxWait = maxWait;
    }

    /** Runs the work on the caller's thread, or fails with {@code BUSY}. */
    <T> T run(Supplier<T> work) {
        if (!admitted.tryAcquire()) {
            throw busy();
        }
        try {
            awaitTurn();
            try {
                return work.get();
            } finally {
                running.release();
            }
        } finally {
            admitted.release();
        }
    }

    private void awaitTurn() {
        try {
            if (!running.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw busy();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new WaybillException(ErrorCode.BUSY, "Interrupted while waiting to check a password", interrupted);
        }
    }

    private static WaybillException busy() {
        return new WaybillException(ErrorCode.BUSY, "Too many passwords are being checked. Try again shortly");
    }
}
