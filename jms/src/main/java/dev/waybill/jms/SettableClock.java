package dev.waybill.jms;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** A clock for tests, which stands still until it is moved. The code under test may read it too. Thread-safe. */
public final class SettableClock implements InstantSource {
    private final List<Runnable> followers = new ArrayList<>();
    private volatile Instant now;

    public SettableClock(Instant start) {
        now = start;
    }

    @Override
    public Instant instant() {
        return now;
    }

    /**
     * Moves the time on. When this returns, every open {@link WaybillConnectionFactory} on this clock has caught up:
     * messages that are due can be received, and those that have expired are dead letters.
     */
    public synchronized void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A clock cannot advance by " + time);
        }
        now = now.plus(time);
        followers.forEach(Runnable::run);
    }

    /** Runs it now and after each advance, and returns what puts an end to that. */
    synchronized Runnable follow(Runnable catchUp) {
        catchUp.run();
        followers.add(catchUp);
        return () -> unfollow(catchUp);
    }

    private synchronized void unfollow(Runnable catchUp) {
        followers.remove(catchUp);
    }
}
