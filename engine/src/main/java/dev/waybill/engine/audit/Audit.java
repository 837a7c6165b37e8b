package dev.waybill.engine.audit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.protection.Purposes;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.audit.Fact;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.audit.Tally;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Where the engine says what was done and tried. Thread-safe. */
public final class Audit {
    private static final Logger LOG = System.getLogger(Audit.class.getName());

    /** What records that stand alone may take of the room that a full disk keeps for consumers. */
    private static final long FULL_DISK_BYTES = 2 << 20;

    private final Store store;
    private final InstantSource clock;
    private final Pending pending;
    private final Sealer sealer;
    private final Tally tally;
    private final String node;
    private final Fact start;
    private final AtomicLong bytesSinceFull = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Object starting = new Object();

    /** Counted records that the store has not taken yet. Guarded by itself. */
    private final List<Fact> unwritten = new ArrayList<>();

    private volatile boolean started;
    private final Warnings warnings = new Warnings(Audit.class);

    /** It opens no key, so that a start is quick. The start is recorded before anything else is. */
    public Audit(
            Store store, StoreIdentity identity, KeyRing keys, InstantSource clock, String node, Retention settings) {
        this.store = store;
        this.clock = clock;
        this.node = node;
        pending = new Pending(() -> keys.secret(Purposes.AUDIT), store.peers().isShared() ? node : "");
        sealer = new Sealer(store, identity, keys, clock, pending, settings);
        tally = new Tally(clock.millis());
        start = Fact.of(new AuditEvent(Principal.OWNER, Actions.START, node, true, ""), clock.millis());
    }

    /** The record commits with the batch, and is never the reason that a full disk refuses it. */
    public void add(Batch batch, AuditEvent event) {
        pending.putEvenIfFull(batch, fact(event));
    }

    /** The record commits with the batch, and needs room as a message does. */
    void addIfRoom(Batch batch, AuditEvent event) {
        pending.put(batch, fact(event));
    }

    /** Durable on return. If it throws, the operation must be refused. */
    public void commit(AuditEvent event) {
        write(List.of(fact(event)), event.who().isAdministrator()).await();
    }

    /** For what can come in floods. It never throws or waits. */
    public void count(AuditEvent event) {
        tally.count(event, clock.millis());
    }

    /** The trail as one reader sees it. The check runs before each call, and throws to refuse it. */
    public AuditTrail trail(Principal reader, Runnable check) {
        return new StoredTrail(this, sealer, clock, reader, check);
    }

    /** A shared store has word of records that wait, or may have missed it. It does not block. */
    public void onNews() {
        pending.mayHaveGrown();
    }

    /** Does a bounded amount of housekeeping, and returns whether there may be more. A failure holds up nothing else. */
    public boolean step() {
        try {
            writeCounted();
            return sealer.step();
        } catch (RuntimeException e) {
            warnings.error(
                    "Audit records are kept, but not chained and signed, while this fault lasts. Check the store's disk and the keys folder, and then run: waybill audit verify",
                    e);
            return false;
        }
    }

    /** Records the stop, and signs the trail. */
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            Fact stop = fact(new AuditEvent(Principal.OWNER, Actions.STOP, node, true, ""));
            synchronized (unwritten) {
                unwritten.addAll(tally.takeAll(clock.millis()));
                unwritten.add(stop);
                write(unwritten, true).await();
            }
            sealer.catchUp(true);
        } catch (WaybillException e) {
            LOG.log(
                    Level.WARNING,
                    "The audit trail could not be signed at this stop: " + e.getMessage()
                            + ". After the next start, run: waybill audit verify");
        }
    }

    /** Hands the store what was counted, all in one batch that nobody waits for. */
    void writeCounted() {
        recordStart();
        synchronized (unwritten) {
            if (unwritten.isEmpty()) {
                unwritten.addAll(tally.takeDue(clock.millis()));
            }
            try {
                if (!unwritten.isEmpty()) {
                    write(unwritten, false);
                    unwritten.clear();
                }
            } catch (WaybillException e) {
                if (e.code() != ErrorCode.FULL) {
                    throw e;
                }
            }
        }
    }

    private Fact fact(AuditEvent event) {
        recordStart();
        return Fact.of(event, clock.millis());
    }

    private void recordStart() {
        if (!started) {
            // Outside the lock, because it may need the key ring's.
            Batch batch = pending.putEvenIfFull(new Batch(), start);
            synchronized (starting) {
                if (!started) {
                    store.commit(batch);
                    started = true;
                }
            }
        }
    }

    private Commit write(List<Fact> facts, boolean always) {
        var batch = new Batch();
        facts.forEach(fact -> pending.put(batch, fact));
        try {
            Commit commit = store.commit(batch);
            bytesSinceFull.set(0);
            return commit;
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.FULL || !(always || bytesSinceFull.get() < FULL_DISK_BYTES)) {
                throw e;
            }
            var forced = new Batch();
            facts.forEach(fact -> pending.putEvenIfFull(forced, fact));
            forced.puts().forEach(put -> bytesSinceFull.addAndGet(put.payload().length));
            return store.commit(forced);
        }
    }
}
