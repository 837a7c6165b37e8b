package dev.waybill.tests.samples;

import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** An XA resource that holds nothing and agrees to everything. */
public interface IdleResource extends XAResource {
    @Override
    default int prepare(Xid xid) {
        return XA_OK;
    }

    @Override
    default void start(Xid xid, int flags) {}

    @Override
    default void end(Xid xid, int flags) {}

    @Override
    default void rollback(Xid xid) {}

    @Override
    default void forget(Xid xid) {}

    @Override
    default Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    default boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    default int getTransactionTimeout() {
        return 0;
    }

    @Override
    default boolean setTransactionTimeout(int seconds) {
        return false;
    }
}
