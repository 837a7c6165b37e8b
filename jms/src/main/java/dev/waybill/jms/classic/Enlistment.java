package dev.waybill.jms.classic;

import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.delivery.XaBranches.Leaving;
import java.time.Duration;
import java.util.Arrays;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** One participant's view of the engine as a resource manager: which branch its work goes to just now. */
public final class Enlistment implements XAResource {
    private final XaBranches branches;
    private volatile @Nullable Active active;
    private volatile @Nullable Active lastJoined;
    private volatile Duration timeout = Duration.ZERO;

    private record Active(Xid xid, Transaction work, Thread thread, boolean ended) {
        boolean is(Xid other) {
            return xid.getFormatId() == other.getFormatId()
                    && Arrays.equals(xid.getGlobalTransactionId(), other.getGlobalTransactionId())
                    && Arrays.equals(xid.getBranchQualifier(), other.getBranchQualifier());
        }
    }

    public Enlistment(XaBranches branches) {
        this.branches = branches;
    }

    /** Null outside a branch. */
    public @Nullable Transaction current() {
        Active now = active;
        return now == null ? null : now.work();
    }

    /** Forgets a branch that was ended by another thread. */
    public void reset() {
        active = null;
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        Active inside = active;
        if (inside != null && !inside.ended()) {
            throw XaBranches.error(XAException.XAER_PROTO, "This resource is in a branch: end or suspend that first");
        }
        Transaction work =
                switch (flags) {
                    case TMNOFLAGS -> branches.begin(xid, timeout);
                    case TMJOIN -> branches.join(xid);
                    case TMRESUME -> branches.resume(xid);
                    default -> throw XaBranches.error(XAException.XAER_INVAL, "start takes no flags " + flags);
                };
        active = new Active(xid, work, Thread.currentThread(), false);
        lastJoined = flags == TMJOIN ? active : null;
    }

    @Override
    public void end(@Nullable Xid xid, int flags) throws XAException {
        Leaving how =
                switch (flags) {
                    case TMSUCCESS -> Leaving.DONE;
                    case TMFAIL -> Leaving.FAILED;
                    case TMSUSPEND -> Leaving.SUSPENDED;
                    default -> throw XaBranches.error(XAException.XAER_INVAL, "end takes no flags " + flags);
                };
        if (xid == null) {
            throw XaBranches.error(XAException.XAER_INVAL, "end takes an xid");
        }
        Active ending = active;
        if (ending == null || ending.ended() || !ending.is(xid)) {
            // WildFly ends a resource that joined a branch twice: as it delists it, and with the first resource.
            Active joined = lastJoined;
            lastJoined = null;
            if (joined == null || !joined.is(xid) || how == Leaving.SUSPENDED) {
                branches.leave(xid, false, how);
            }
            return;
        }
        if (how == Leaving.SUSPENDED) {
            lastJoined = null;
        }
        // A time-out ends the branch from another thread. The worker's late sends must then be refused with the
        // branch, not commit by themselves.
        boolean byWorker = how == Leaving.SUSPENDED || ending.thread().equals(Thread.currentThread());
        active = byWorker ? null : new Active(xid, ending.work(), ending.thread(), true);
        branches.leave(xid, true, how);
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        return branches.prepare(xid);
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        if (onePhase) {
            branches.commitOnePhase(xid);
        } else {
            branches.commitPrepared(xid);
        }
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        branches.rollback(xid);
    }

    /** Lists every prepared branch, MDBs' too: Payara asks only the outbound resource. */
    @Override
    public Xid[] recover(int flags) throws XAException {
        if ((flags & ~(TMSTARTRSCAN | TMENDRSCAN)) != 0) {
            throw XaBranches.error(XAException.XAER_INVAL, "recover takes no flags " + flags);
        }
        return (flags & TMSTARTRSCAN) == 0 ? new Xid[0] : branches.inDoubt().toArray(Xid[]::new);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        throw XaBranches.error(XAException.XAER_NOTA, "Waybill never decides a branch by itself");
    }

    /** True across one engine, so that a receive and a send commit in one phase. */
    @Override
    public boolean isSameRM(XAResource other) {
        return other instanceof Enlistment that && that.branches == branches;
    }

    @Override
    public int getTransactionTimeout() {
        return (int) timeout.toSeconds();
    }

    @Override
    public boolean setTransactionTimeout(int seconds) throws XAException {
        if (seconds < 0) {
            throw XaBranches.error(XAException.XAER_INVAL, "A time-out cannot be negative");
        }
        timeout = Duration.ofSeconds(seconds);
        return true;
    }
}
