package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.delivery.Branch.Outcome;
import dev.waybill.engine.delivery.Branch.State;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * The engine as one XA resource manager. Branches are keyed by xid, so any connection can join or finish any of them,
 * those that were prepared before a restart too, but none of another server's.
 */
public final class XaBranches {
    private final Map<BranchId, Branch> branches = new ConcurrentHashMap<>();
    private final Store store;
    private final InstantSource clock;
    private final BranchOwner owner;
    private final StoreIdentity identity;
    private final BranchEndings endings;

    /** How a participant stops working in a branch. */
    public enum Leaving {
        DONE,
        /** The branch can then only roll back. */
        FAILED,
        SUSPENDED
    }

    private interface Step {
        void take(Branch branch) throws XAException;
    }

    public XaBranches(Store store, StoreIdentity identity, InstantSource clock, NodeSettings node) {
        this.clock = clock;
        this.store = store;
        this.owner = new BranchOwner(store.peers(), node);
        this.identity = identity;
        this.endings = new BranchEndings(branches, store, clock, owner);
        store.preparedBranches().forEach(this::recover);
    }

    public BranchOwner owner() {
        return owner;
    }

    /** Tells this resource manager from every other, across restarts. */
    public String storeName() {
        return identity.name();
    }

    /** With a time-out of zero, the branch rolls back only if it is left for an hour with nobody in it. */
    public Transaction begin(Xid xid, Duration timeout) throws XAException {
        var branch = new Branch(BranchId.of(xid), new Transaction(store), State.ACTIVE);
        branch.participants = 1;
        if (!timeout.isZero()) {
            branch.hasOwnTimeout = true;
            branch.dueAt = clock.millis() + timeout.toMillis();
        }
        if (branches.putIfAbsent(branch.id, branch) != null) {
            throw error(XAException.XAER_DUPID, "Branch " + branch.id + " exists already");
        }
        endings.begun(branch.id);
        return branch.work;
    }

    public Transaction join(Xid xid) throws XAException {
        return step(xid, branch -> branch.enter(0)).work;
    }

    public Transaction resume(Xid xid) throws XAException {
        return step(xid, branch -> branch.enter(1)).work;
    }

    /** Ends or suspends a participant's work. One that is not working in the branch can only end suspended work. */
    public void leave(Xid xid, boolean working, Leaving how) throws XAException {
        step(xid, branch -> {
            branch.requirePrepared(false);
            if (!working && (branch.suspended == 0 || how == Leaving.SUSPENDED)) {
                throw error(XAException.XAER_PROTO, "This resource is not working in branch " + branch.id);
            }
            branch.participants -= working ? 1 : 0;
            branch.suspended += how == Leaving.SUSPENDED ? 1 : working ? 0 : -1;
            branch.refuseIfTimedOut();
            branch.state = how == Leaving.FAILED ? State.FAILED : branch.state;
            if (!branch.hasOwnTimeout && branch.participants == 0) {
                branch.dueAt = clock.millis() + BranchEndings.ABANDONED_AFTER.toMillis();
            }
        });
    }

    /** Frees what unprepared branches hold past their time, and stores the outcomes that are owed. */
    public void finishOverdue() {
        endings.finishOverdue();
    }

    /** Returns {@code XA_OK}, or {@code XA_RDONLY} for a branch that did nothing and is now over. */
    public int prepare(Xid xid) throws XAException {
        var readOnly = new AtomicBoolean();
        step(xid, branch -> {
            // The store lists it from here on, and without a time it would pass for one from before the start.
            branch.preparedAt = branch.isPrepared() ? branch.preparedAt : clock.instant();
            branch.finishWork(() -> readOnly.set(!storePrepared(branch)));
            if (!readOnly.get()) {
                branch.state = State.PREPARED;
            }
        });
        return readOnly.get() ? XAResource.XA_RDONLY : XAResource.XA_OK;
    }

    public void commitOnePhase(Xid xid) throws XAException {
        step(xid, branch -> branch.finishWork(branch.work::commit));
    }

    public void commitPrepared(Xid xid) throws XAException {
        step(xid, branch -> {
            if (branch.state == State.COMMITTED) {
                branch.state = State.OVER;
                return;
            }
            branch.requirePrepared(true);
            try {
                decide(branch, Outcome.COMMIT);
            } catch (WaybillException e) {
                // After XAER_RMFAIL Payara forgets its decision, and the next recovery would roll the branch back.
                throw error(XAException.XA_RETRY, e);
            }
        });
    }

    public void rollback(Xid xid) throws XAException {
        step(xid, branch -> {
            if (branch.isPrepared()) {
                decide(branch, Outcome.ROLLBACK);
            } else {
                branch.requirePrepared(false);
                branch.state = State.OVER;
                branch.work.rollback();
            }
        });
    }

    /** Finishes any server's prepared branch at an operator's word. Nothing else finishes one that was restored. */
    public void resolve(PreparedBranch prepared, boolean commit) throws XAException {
        Branch branch = recover(prepared);
        synchronized (branch) {
            branch.requirePrepared(true);
            boolean found = endings.storeOutcome(branch, commit ? Outcome.COMMIT : Outcome.ROLLBACK);
            branch.state = State.OVER;
            branches.remove(branch.id);
            if (!found) {
                throw unknown(branch.id);
            }
        }
    }

    /** This server's prepared branches, but for restored ones. A store that cannot answer is an error, never an empty list. */
    public List<Xid> inDoubt() throws XAException {
        try {
            owner.claim();
            List<Branch> known = List.copyOf(branches.values());
            List<PreparedBranch> stored = store.preparedBranches();
            known.forEach(branch -> forgetIfEndedElsewhere(branch, stored));
            return stored.stream()
                    .filter(this::isRecoverable)
                    .<Xid>map(branch -> recover(branch).id)
                    .toList();
        } catch (WaybillException e) {
            throw error(XAException.XAER_RMFAIL, e);
        }
    }

    /** Every server's prepared branches, each with its time. That is empty for one of this server's from before the start. */
    public Map<PreparedBranch, Optional<Instant>> prepared() {
        Map<PreparedBranch, Optional<Instant>> all = new LinkedHashMap<>();
        List<PreparedBranch> stored = store.preparedBranches();
        Map<String, Instant> times = stored.isEmpty() ? Map.of() : store.preparedTimes();
        for (PreparedBranch prepared : stored) {
            Branch branch = branches.get(new BranchId(prepared.id()));
            // One that has just ended was in no doubt.
            all.put(
                    prepared,
                    branch == null || owner.isNeighbours(prepared)
                            ? Optional.of(times.getOrDefault(prepared.id(), clock.instant()))
                            : Optional.ofNullable(branch.preparedAt));
        }
        return all;
    }

    public static XAException error(int code, String message) {
        var error = new XAException(message);
        error.errorCode = code;
        return error;
    }

    private Branch recover(PreparedBranch prepared) {
        return branches.computeIfAbsent(new BranchId(prepared.id()), id -> {
            var branch = new Branch(id, new Transaction(store), State.RECOVERED);
            branch.recovered = prepared;
            return branch;
        });
    }

    private void forgetIfEndedElsewhere(Branch branch, List<PreparedBranch> stored) {
        if (branch.recovered != null && branch.dueAt == Long.MAX_VALUE && !stored.contains(branch.recovered)) {
            branches.remove(branch.id, branch);
        }
    }

    private boolean isRecoverable(PreparedBranch prepared) {
        return !prepared.restored() && owner.mayRecover(prepared);
    }

    /** False if there was nothing to store. */
    private boolean storePrepared(Branch branch) {
        try {
            return branch.work.prepare(() -> new PreparedBranch(branch.id.text(), owner.mark()));
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.OUTCOME_UNKNOWN) {
                endings.oweRollbackOfUnanswered(branch);
            }
            throw e;
        }
    }

    private void decide(Branch branch, Outcome outcome) throws XAException {
        // An earlier try may have taken effect, and lost its answer.
        boolean triedBefore = branch.owed == outcome;
        endings.owe(branch, outcome);
        boolean found = endings.storeOutcome(branch, outcome);
        branch.state = State.OVER;
        if (!found && !triedBefore) {
            throw unknown(branch.id);
        }
    }

    private Branch step(Xid xid, Step step) throws XAException {
        BranchId id = BranchId.of(xid);
        Branch branch = branches.get(id);
        if (branch == null) {
            throw unknown(id);
        }
        synchronized (branch) {
            try {
                if (branch.state == State.OVER || (branch.recovered != null && !isRecoverable(branch.recovered))) {
                    throw unknown(id);
                }
                if (branch.recovered != null && !owner.hasLapsed()) {
                    owner.claim();
                }
                step.take(branch);
                return branch;
            } catch (WaybillException e) {
                throw error(XAException.XAER_RMFAIL, e);
            } finally {
                if (branch.state == State.OVER) {
                    branches.remove(id);
                }
            }
        }
    }

    static XAException error(int code, WaybillException cause) {
        XAException error = error(code, String.valueOf(cause.getMessage()));
        error.initCause(cause);
        return error;
    }

    private static XAException unknown(BranchId id) {
        return error(XAException.XAER_NOTA, "There is no branch " + id);
    }
}
