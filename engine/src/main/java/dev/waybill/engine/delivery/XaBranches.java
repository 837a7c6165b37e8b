package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * The engine as one XA resource manager. Branches are keyed by xid, so any connection can join or finish any of them,
 * and those that were prepared before a restart are found in the store.
 */
public final class XaBranches {
    private final Map<BranchId, Branch> branches = new ConcurrentHashMap<>();
    private final Store store;
    private final Failures failures;
    private final String node;

    private static final class Branch {
        final Transaction work;
        volatile boolean failed;
        volatile boolean prepared;

        Branch(Transaction work) {
            this.work = work;
        }
    }

    public XaBranches(Store store, Failures failures, String node) {
        this.store = store;
        this.failures = failures;
        this.node = node;
    }

    public Transaction begin(Xid xid) throws XAException {
        var branch = new Branch(new Transaction(store));
        BranchId id = BranchId.of(xid);
        if (branches.putIfAbsent(id, branch) != null) {
            throw error(XAException.XAER_DUPID, "Branch " + id + " exists already");
        }
        return branch.work;
    }

    public Transaction join(Xid xid) throws XAException {
        return unprepared(BranchId.of(xid)).work;
    }

    /** After this the branch can only roll back. */
    public void fail(Xid xid) throws XAException {
        unprepared(BranchId.of(xid)).failed = true;
    }

    /** Returns {@code XA_OK}, or {@code XA_RDONLY} for a branch that did nothing and is now over. */
    public int prepare(Xid xid) throws XAException {
        BranchId id = BranchId.of(xid);
        Branch branch = unprepared(id);
        boolean readOnly = branch.work.isEmpty();
        try {
            finish(
                    branch,
                    readOnly ? branch.work::commit : () -> branch.work.prepare(new PreparedBranch(id.text(), node)));
            branch.prepared = !readOnly;
            return readOnly ? XAResource.XA_RDONLY : XAResource.XA_OK;
        } finally {
            if (!branch.prepared) {
                branches.remove(id);
            }
        }
    }

    public void commitOnePhase(Xid xid) throws XAException {
        BranchId id = BranchId.of(xid);
        Branch branch = unprepared(id);
        branches.remove(id);
        finish(branch, branch.work::commit);
    }

    public void commitPrepared(Xid xid) throws XAException {
        BranchId id = BranchId.of(xid);
        Branch branch = branches.get(id);
        if (branch != null && !branch.prepared) {
            throw error(XAException.XAER_PROTO, "Branch " + id + " is not prepared");
        }
        try {
            if (!store.commitPrepared(id.text())) {
                throw unknown(id);
            }
        } catch (WaybillException e) {
            throw error(XAException.XAER_RMFAIL, e);
        }
        if (branch != null) {
            branches.remove(id);
            branch.work.consumed();
        }
    }

    public void rollback(Xid xid) throws XAException {
        BranchId id = BranchId.of(xid);
        Branch branch = branches.remove(id);
        try {
            if (branch != null && !branch.prepared) {
                branch.work.rollback();
                return;
            }
            List<Claim> claims = store.rollbackPrepared(id.text());
            if (claims == null) {
                throw unknown(id);
            } else if (branch != null) {
                branch.work.released();
            } else {
                claims.forEach(claim -> failures.retryOrBury(claim, claim.entry(), Retry.AT_ONCE, null));
            }
        } catch (WaybillException e) {
            throw error(XAException.XAER_RMFAIL, e);
        }
    }

    /** Every prepared branch. A store that cannot answer is an error, never an empty list. */
    public List<Xid> inDoubt() throws XAException {
        try {
            return store.preparedBranches().stream()
                    .<Xid>map(branch -> new BranchId(branch.id()))
                    .toList();
        } catch (WaybillException e) {
            throw error(XAException.XAER_RMFAIL, e);
        }
    }

    public static XAException error(int code, String message) {
        var error = new XAException(message);
        error.errorCode = code;
        return error;
    }

    private static XAException error(int code, WaybillException cause) {
        XAException error = error(code, String.valueOf(cause.getMessage()));
        error.initCause(cause);
        return error;
    }

    private static XAException unknown(BranchId id) {
        return error(XAException.XAER_NOTA, "There is no branch " + id);
    }

    private static void finish(Branch branch, Runnable step) throws XAException {
        try {
            if (branch.failed) {
                branch.work.rollback();
                throw error(XAException.XA_RBROLLBACK, "The branch had failed, and was rolled back");
            }
            step.run();
        } catch (WaybillException e) {
            throw error(e.code() == ErrorCode.OUTCOME_UNKNOWN ? XAException.XAER_RMFAIL : XAException.XA_RBROLLBACK, e);
        }
    }

    private Branch unprepared(BranchId id) throws XAException {
        Branch branch = branches.get(id);
        if (branch == null) {
            throw unknown(id);
        }
        if (branch.prepared) {
            throw error(XAException.XAER_PROTO, "Branch " + id + " is prepared already");
        }
        return branch;
    }
}
