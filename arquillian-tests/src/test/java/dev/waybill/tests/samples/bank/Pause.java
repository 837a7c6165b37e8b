package dev.waybill.tests.samples.bank;

import dev.waybill.tests.samples.IdleResource;
import java.util.concurrent.Semaphore;
import javax.transaction.xa.Xid;

/** A resource that holds up the second phase, so that a test can act between two commits. */
record Pause(String entry) implements IdleResource {
    private static final Semaphore RESUMED = new Semaphore(0);

    static void resume() {
        RESUMED.release();
    }

    @Override
    public void commit(Xid xid, boolean onePhase) {
        System.out.println("paused in " + entry);
        RESUMED.acquireUninterruptibly();
    }
}
