package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Does what time alone brings about: ends delays and retries, expires messages and branches, sweeps, and seals audit records. */
final class Housekeeper {
    private static final Logger LOG = System.getLogger(Housekeeper.class.getName());

    /** Looking at the clock often is cheap, and unlike a timer it is right after the clock steps. */
    private static final long TICK_MILLIS = 50;

    private final List<Chore> chores;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private boolean failing;
    private boolean more;

    interface Chore {
        /** Does a bounded amount, so that a large sweep makes no delay late, and returns whether there may be more. */
        boolean step();
    }

    Housekeeper(List<Chore> chores) {
        this.chores = chores;
    }

    /** A chore that leaves nothing over. */
    static Chore brief(Runnable tick) {
        return () -> {
            tick.run();
            return false;
        };
    }

    /** Takes a step of each chore in turn, and returns whether any may have more. One that fails is thrown after the rest. */
    synchronized boolean step() {
        more = false;
        RuntimeException failure = null;
        for (Chore chore : chores) {
            try {
                more |= chore.step();
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
                if (isOutage(e)) {
                    more = false;
                    break;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
        return more;
    }

    /** Steps until {@link #stop}. */
    void run() {
        boolean busy = false;
        while (!awaitStop(busy ? 0 : TICK_MILLIS)) {
            busy = stepUnlessStopped();
        }
    }

    /** Returns once no step is under way. */
    void stop() {
        stopping.countDown();
        stepUnlessStopped();
    }

    private synchronized boolean stepUnlessStopped() {
        try {
            boolean busy = stopping.getCount() > 0 && step();
            failing = false;
            return busy;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!failing) {
                LOG.log(
                        Level.ERROR,
                        "Delays, retries or expiry are held up by this fault, and go on once it is gone. Check the store's disk or database, and the heap, and see: waybill status",
                        e);
            }
            failing = true;
            return more;
        }
    }

    /** Each of the rest would wait for the store in its turn. */
    private static boolean isOutage(RuntimeException failure) {
        return failure instanceof WaybillException known
                && (known.code() == ErrorCode.STORE_UNAVAILABLE || known.code() == ErrorCode.OUTCOME_UNKNOWN);
    }

    private boolean awaitStop(long millis) {
        try {
            return stopping.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException ignored) {
            // Only closing the engine ends this loop: without it, every retry would wait for ever.
            return false;
        }
    }
}
