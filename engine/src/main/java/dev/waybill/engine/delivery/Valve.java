package dev.waybill.engine.delivery;

import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * Whether a consumer may take a message now. It shuts while its connection is stopped, and after a 'not now': then it
 * lets one probe through at a time, at growing intervals, until a probe succeeds.
 */
final class Valve {
    private final InstantSource clock;
    private final ConsumerKind kind;
    private boolean closed;
    private boolean stopped;
    private boolean probeOut;
    private long pauseMillis;
    private long pausedAt;

    enum Turn {
        NONE,
        NORMAL,
        PROBE
    }

    Valve(InstantSource clock, ConsumerKind kind) {
        this.kind = kind;
        this.clock = clock;
    }

    /** Gives {@code NONE} once the time is up or the consumer is closed. A probe must be ended. */
    synchronized Turn awaitTurn(long timeoutNanos) throws InterruptedException {
        long leftNanos = timeoutNanos;
        while (!closed && !isOpen()) {
            if (leftNanos <= 0) {
                return Turn.NONE;
            }
            long start = System.nanoTime();
            long untilProbe = stopped || probeOut ? leftNanos : TimeUnit.MILLISECONDS.toNanos(pauseLeftMillis());
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(leftNanos, untilProbe));
            leftNanos -= System.nanoTime() - start;
        }
        if (closed) {
            return Turn.NONE;
        }
        // A session may receive several messages before it commits, and must not wait for itself.
        probeOut = pauseMillis > 0 && kind.isBean();
        return pauseMillis > 0 ? Turn.PROBE : Turn.NORMAL;
    }

    /** From a 'not now' until a probe succeeds. */
    synchronized boolean isPaused() {
        return pauseMillis > 0;
    }

    synchronized boolean isShut() {
        return closed || stopped;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized boolean isOpen() {
        return !closed && !stopped && !probeOut && pauseLeftMillis() == 0;
    }

    /** Returns whether this began a pause. Deliveries that were already under way do not lengthen one. */
    synchronized boolean pause(Turn turn) {
        boolean begins = pauseMillis == 0;
        if (begins || turn == Turn.PROBE) {
            pauseMillis = Pauses.after(pauseMillis);
            pausedAt = clock.millis();
        }
        return begins;
    }

    synchronized void endProbe(boolean succeeded) {
        probeOut = false;
        if (succeeded) {
            pauseMillis = 0;
        }
        notifyAll();
    }

    /** Returns whether that was a change. */
    synchronized boolean setStopped(boolean value) {
        boolean changed = stopped != value;
        stopped = value;
        notifyAll();
        return changed;
    }

    /** Returns false if it was closed already. */
    synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        notifyAll();
        return wasOpen;
    }

    private long pauseLeftMillis() {
        if (pauseMillis == 0) {
            return 0;
        }
        long elapsed = clock.millis() - pausedAt;
        // A clock that stepped back ends the pause, rather than stretch it.
        return elapsed < 0 ? 0 : Math.max(0, pauseMillis - elapsed);
    }
}
