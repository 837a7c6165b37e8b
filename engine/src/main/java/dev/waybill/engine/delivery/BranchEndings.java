package dev.waybill.engine.delivery;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Branch.Outcome;
import dev.waybill.engine.delivery.Branch.State;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stores the outcomes of XA branches, and ends those that nobody comes back to.
 *
 * <p>A transaction manager may never come back to a branch whose store did not answer. So an outcome that could not be stored
 * stays owed, and is stored here once the store is back. Whoever passes a branch holds its monitor.
 */
final class BranchEndings {
    /** For a branch with no time-out of its own. A transaction manager may rightly leave one idle for long. */
    static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);
    private static final Duration LATE_ARRIVALS_EVERY = Duration.ofSeconds(10);

    /** Prepares that lost their answer, and until when each may still arrive over a network that has mended. */
    private final Map<BranchId, Long> unanswered = new ConcurrentHashMap<>();

    private final Warnings warnings = new Warnings(XaBranches.class);
    private final Map<BranchId, Branch> branches;
    private final Store store;
    private final InstantSource clock;
    private final BranchOwner owner;
    private long reclaimAt;
    private long lateArrivalsAt;

    BranchEndings(Map<BranchId, Branch> branches, Store store, InstantSource clock, BranchOwner owner) {
        this.branches = branches;
        this.store = store;
        this.clock = clock;
        this.owner = owner;
    }

    /** For a prepare that lost its answer. It gave no vote, so it will never be told to commit. */
    void oweRollbackOfUnanswered(Branch branch) {
        branch.state = State.RECOVERED;
        owe(branch, Outcome.ROLLBACK);
        unanswered.put(branch.id, clock.millis() + ABANDONED_AFTER.toMillis());
    }

    /** The id is in use again, so a prepare that bears it is no late arrival. */
    void begun(BranchId id) {
        unanswered.remove(id);
    }

    void owe(Branch branch, Outcome outcome) {
        branch.owed = outcome;
        branch.dueAt = clock.millis() + RETRY_AFTER.toMillis();
    }

    /** False if the store has no such branch. */
    boolean storeOutcome(Branch branch, Outcome outcome) {
        if (outcome == Outcome.COMMIT) {
            boolean found = store.commitPrepared(branch.id.text());
            branch.work.consumed();
            return found;
        }
        List<Claim> claims = store.rollbackPrepared(branch.id.text());
        if (claims != null && branch.state == State.PREPARED) {
            branch.work.released();
        } else {
            branch.work.abandon();
            giveBack(claims);
        }
        return claims != null;
    }

    /** Called often, by one thread at a time. */
    void finishOverdue() {
        long now = clock.millis();
        for (Branch branch : List.copyOf(branches.values())) {
            if (branch.dueAt <= now) {
                try {
                    finishIfOverdue(branch, now);
                } catch (WaybillException e) {
                    branch.dueAt = Math.max(branch.dueAt, now + RETRY_AFTER.toMillis());
                    warnings.warn(
                            "An XA branch cannot be finished, and is tried again every second. See: waybill status", e);
                }
            }
        }
        if (!unanswered.isEmpty() && now >= lateArrivalsAt) {
            lateArrivalsAt = now + LATE_ARRIVALS_EVERY.toMillis();
            rollBackLateArrivals(now);
        }
        if (owner.hasLapsed() && now >= reclaimAt) {
            reclaimAt = now + RETRY_AFTER.toMillis();
            try {
                owner.claim();
            } catch (WaybillException e) {
                warnings.warn(
                        "This server cannot prepare XA transactions until it holds its id again: " + e.getMessage());
            }
        }
    }

    private void rollBackLateArrivals(long now) {
        for (PreparedBranch prepared : store.preparedBranches()) {
            if (unanswered.containsKey(new BranchId(prepared.id()))) {
                giveBack(store.rollbackPrepared(prepared.id()));
            }
        }
        unanswered.values().removeIf(until -> until < now);
    }

    private void finishIfOverdue(Branch branch, long now) {
        synchronized (branch) {
            if (branch.dueAt > now || branch.state == State.OVER) {
                return;
            }
            if (branch.owed != null) {
                storeOutcome(branch, branch.owed);
                branch.state = branch.owed == Outcome.COMMIT ? State.COMMITTED : State.TIMED_OUT;
                branch.owed = null;
                branch.dueAt = now + ABANDONED_AFTER.toMillis();
            } else if (branch.isPrepared()) {
                branch.dueAt = Long.MAX_VALUE;
            } else if (branch.state == State.TIMED_OUT || branch.state == State.COMMITTED) {
                branch.state = State.OVER;
                branches.remove(branch.id);
            } else {
                branch.state = State.TIMED_OUT;
                branch.dueAt = now + ABANDONED_AFTER.toMillis();
                branch.work.rollback();
            }
        }
    }

    /** Whether their attempts are used up is for the next consumer to say, by its own rules. */
    private void giveBack(@Nullable List<Claim> claims) {
        if (claims != null) {
            claims.forEach(claim -> store.release(claim, 0, false));
        }
    }
}
