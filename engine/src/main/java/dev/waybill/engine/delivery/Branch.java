package dev.waybill.engine.delivery;

import static dev.waybill.engine.delivery.XaBranches.error;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.PreparedBranch;
import java.time.Instant;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** One XA branch, and which steps its state allows. Each step holds its monitor: a time-out's rollback can meet a prepare that is still syncing. */
final class Branch {
    final BranchId id;
    final Transaction work;
    State state;
    int participants;
    int suspended;
    boolean hasOwnTimeout;
    volatile @Nullable PreparedBranch recovered;

    @Nullable
    Outcome owed;

    volatile @Nullable Instant preparedAt;
    volatile long dueAt = Long.MAX_VALUE;

    enum State {
        ACTIVE,
        FAILED,
        /** Rolled back by its time-out, and kept a while to tell the transaction manager so. */
        TIMED_OUT,
        PREPARED,
        /** Prepared before the restart, or with no answer, so the store alone knows what it holds. */
        RECOVERED,
        /** Committed after its transaction manager was told to retry, and kept a while for that retry. */
        COMMITTED,
        OVER
    }

    enum Outcome {
        COMMIT,
        ROLLBACK
    }

    Branch(BranchId id, Transaction work, State state) {
        this.id = id;
        this.work = work;
        this.state = state;
    }

    boolean isPrepared() {
        return state == State.PREPARED || state == State.RECOVERED;
    }

    void enter(int resuming) throws XAException {
        requirePrepared(false);
        refuseIfTimedOut();
        if (state == State.FAILED) {
            throw error(XAException.XA_RBROLLBACK, "Branch " + id + " has failed, and can only roll back");
        }
        if (suspended < resuming) {
            throw error(XAException.XAER_PROTO, "Branch " + id + " is not suspended");
        }
        suspended -= resuming;
        participants++;
        if (!hasOwnTimeout) {
            dueAt = Long.MAX_VALUE;
        }
    }

    /** Commits or prepares the work, and leaves the branch over. */
    void finishWork(Runnable finish) throws XAException {
        requirePrepared(false);
        State before = state;
        if (before == State.ACTIVE && participants + suspended > 0) {
            throw error(XAException.XAER_PROTO, "Work in branch " + id + " has not ended");
        }
        state = State.OVER;
        try {
            if (before == State.TIMED_OUT) {
                throw timedOut();
            }
            if (before == State.FAILED) {
                work.rollback();
                throw error(XAException.XA_RBROLLBACK, "The branch had failed, and was rolled back");
            }
            finish.run();
        } catch (WaybillException e) {
            throw error(e.code() == ErrorCode.OUTCOME_UNKNOWN ? XAException.XAER_RMFAIL : XAException.XA_RBROLLBACK, e);
        }
    }

    void refuseIfTimedOut() throws XAException {
        if (state == State.TIMED_OUT) {
            throw timedOut();
        }
    }

    void requirePrepared(boolean prepared) throws XAException {
        if (isPrepared() != prepared || state == State.COMMITTED) {
            throw error(
                    XAException.XAER_PROTO, "Branch " + id + (prepared ? " is not prepared" : " is prepared already"));
        }
    }

    private XAException timedOut() {
        return error(XAException.XA_RBTIMEOUT, "Branch " + id + " timed out, and was rolled back");
    }
}
