package dev.waybill.jms.classic;

import dev.waybill.jms.error.Unchecked;
import jakarta.jms.JMSException;
import java.util.concurrent.Semaphore;

/** Makes large sends wait their turn, so that together their copies of the body take at most half the heap. */
public final class LargeSends {
    private static final int MIB_SHIFT = 20;

    /** A body is held twice on its way to the store: encoded, and inside the payload. */
    private static final int COPIES = 2;

    private static final int BUDGET_MIB =
            (int) Math.min(Integer.MAX_VALUE, (Runtime.getRuntime().maxMemory() / 2) >> MIB_SHIFT);
    private static final Semaphore FREE_MIB = new Semaphore(BUDGET_MIB, true);

    private LargeSends() {}

    public static <T> T inTurn(long bodyBytes, Unchecked.Call<T> send) throws JMSException {
        // One that is larger than the budget goes alone.
        int mib = (int) Math.min(BUDGET_MIB, (bodyBytes >> MIB_SHIFT) * COPIES);
        if (mib == 0) {
            return send.call();
        }
        // The wait is short: no send holds its turn while it waits for a sync.
        FREE_MIB.acquireUninterruptibly(mib);
        try {
            return send.call();
        } finally {
            FREE_MIB.release(mib);
        }
    }
}
