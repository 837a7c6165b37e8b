package dev.waybill.tests.samples.bank;

import java.util.concurrent.Semaphore;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A resource that holds up the second phase, so that a test can act between two commits. */
record Pause(String entry) implements XAResource {
    private static final Semaphore RESUMED = new Semaphore(0);

    static void resume() {
        RESUMED.release();
    }

    @Override
    public void commit(Xid xid, boolean onePhase) {
        System.out.println("paused in " + entry);
        RESUMED.acquireUninterruptibly();
    }

    @Override
    public int prepare(Xid xid) {
        return XA_OK;
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return false;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }
}
