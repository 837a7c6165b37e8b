package dev.waybill.door;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells a door's threads when to stop, and lets them rest until then. */
public final class Shift {
    private final CountDownLatch ended = new CountDownLatch(1);

    public boolean isOn() {
        return ended.getCount() > 0;
    }

    /** Returns whether to go on. */
    public boolean rest(long millis) {
        try {
            return !ended.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException ignored) {
            // Only closing a door ends its work.
            return isOn();
        }
    }

    public void end() {
        ended.countDown();
    }
}
