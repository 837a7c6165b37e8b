package dev.waybill.engine;

import dev.waybill.engine.access.Gate;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Upkeep;
import dev.waybill.engine.database.WorkFinisher;
import dev.waybill.engine.delivery.AsyncReceives;
import dev.waybill.engine.delivery.Failures;
import dev.waybill.engine.delivery.Loans;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.door.Doors;
import dev.waybill.engine.network.NetworkService;
import dev.waybill.engine.operate.Statuses;
import dev.waybill.engine.propagation.Propagations;
import dev.waybill.engine.protection.Protection;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.trigger.TriggerService;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Does what time alone brings about: ends delays and retries, expires messages and branches, sweeps, and seals audit records. */
final class Housekeeper {
    private static final Logger LOG = System.getLogger(Housekeeper.class.getName());

    /** Looking at the clock often is cheap, and unlike a timer it is right after the clock steps. */
    private static final long TICK_MILLIS = 50;

    private final Store store;
    private final Upkeep catalogue;
    private final Failures failures;
    private final Orphans orphans;
    private final WorkFinisher work;
    private final XaBranches branches;
    private final Loans loans;
    private final AsyncReceives receives;
    private final TriggerService triggers;
    private final Propagations propagations;
    private final NetworkService network;
    private final Doors doors;
    private final Gate gate;
    private final Audit audit;
    private final Protection protection;
    private final Statuses statuses;
    private final InstantSource clock;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private boolean failing;

    Housekeeper(
            Store store,
            Upkeep catalogue,
            Failures failures,
            Orphans orphans,
            WorkFinisher work,
            XaBranches branches,
            Loans loans,
            AsyncReceives receives,
            TriggerService triggers,
            Propagations propagations,
            NetworkService network,
            Doors doors,
            Gate gate,
            Audit audit,
            Protection protection,
            Statuses statuses,
            InstantSource clock) {
        this.statuses = statuses;
        this.receives = receives;
        this.triggers = triggers;
        this.propagations = propagations;
        this.network = network;
        this.doors = doors;
        this.gate = gate;
        this.audit = audit;
        this.protection = protection;
        this.branches = branches;
        this.loans = loans;
        this.store = store;
        this.catalogue = catalogue;
        this.failures = failures;
        this.orphans = orphans;
        this.work = work;
        this.clock = clock;
    }

    /** Does a bounded amount, so that a large sweep makes no delay late, and returns whether there may be more. */
    synchronized boolean step() {
        receives.tick();
        store.maintain(clock.millis());
        gate.catchUp();
        catalogue.tick();
        loans.tick();
        triggers.tick();
        propagations.tick();
        network.tick();
        doors.tick();
        boolean moreAudit = audit.step();
        branches.finishOverdue();
        protection.tidy();
        statuses.sampleIfDue();
        boolean moreOrphans = orphans.sweep();
        boolean moreWork = work.step();
        return failures.sweepExpired() || moreOrphans || moreWork || moreAudit;
    }

    /** Steps until {@link #stop}. */
    void run() {
        boolean more = false;
        while (!awaitStop(more ? 0 : TICK_MILLIS)) {
            more = stepUnlessStopped();
        }
    }

    /** Returns once no step is under way. */
    void stop() {
        stopping.countDown();
        stepUnlessStopped();
    }

    private synchronized boolean stepUnlessStopped() {
        try {
            boolean more = stopping.getCount() > 0 && step();
            failing = false;
            return more;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!failing) {
                LOG.log(
                        Level.ERROR,
                        "Delays, retries or expiry are held up by this fault, and go on once it is gone. Check the store's disk or database, and the heap, and see: waybill status",
                        e);
            }
            failing = true;
            return false;
        }
    }

    private boolean awaitStop(long millis) {
        try {
            return stopping.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException ignored) {
            // Only closing the engine ends this loop: without it, every retry would wait for ever.
            return false;
        }
    }
}
