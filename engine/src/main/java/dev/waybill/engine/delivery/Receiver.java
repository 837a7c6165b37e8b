package dev.waybill.engine.delivery;

import dev.waybill.api.WaybillException;
import dev.waybill.api.operate.Diagnosis;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Activity;
import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A consumer of one queue or subscription. It holds nothing in advance, so a slow one keeps no message from an idle
 * one. Several threads may share it; a 'not now' then pauses them all.
 */
public final class Receiver implements Activity.Reader, AutoCloseable {
    private static final Logger LOG = System.getLogger(Receiver.class.getName());
    private static final Warnings WARNINGS = new Warnings(Receiver.class);

    /** How soon a consumer that is stopped or paused learns that the engine has closed. */
    private static final long RECHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Each look in a shared store is a query, and consumers may be idle by the hundred. */
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

    final Store store;
    final Machinery machinery;
    final ConsumerKind kind;
    final Principal consumer;
    final LiveQueue queue;
    private final Payloads payloads;
    private final InstantSource clock;
    private final Lease lease;
    private final Valve valve;
    private final Selector selector;
    private final Instant openedAt;
    private volatile Source source;
    private volatile @Nullable String pauseReason;

    /** The consumer's standing with the engine. */
    public interface Lease {
        /** Throws if the consumer may not go on. It runs before each delivery, so that a revocation takes effect. */
        void check();

        /** Whether the other nodes may have given its place away since {@link #check}. */
        boolean hasLapsed();

        /** False for a dead letter from a queue that the consumer may not read. */
        boolean shows(StoredMessage stored);

        Traffic.Receipt receipt(StoredMessage stored);

        void end();
    }

    public Receiver(
            Machinery machinery,
            Principal consumer,
            LiveQueue queue,
            Selector selector,
            ConsumerKind kind,
            Lease lease) {
        this(
                machinery,
                consumer,
                queue,
                selector,
                kind,
                lease,
                selector.isAll()
                        ? Source.whole(machinery.store(), queue)
                        : Source.selective(machinery.store(), machinery.payloads(), queue, selector, lease::shows));
    }

    /** One that gives these entries, and then no more. */
    public Receiver(Machinery machinery, Principal consumer, LiveQueue queue, Front front, Lease lease) {
        this(machinery, consumer, queue, Selector.ALL, ConsumerKind.SESSION, lease, front);
    }

    private Receiver(
            Machinery machinery,
            Principal consumer,
            LiveQueue queue,
            Selector selector,
            ConsumerKind kind,
            Lease lease,
            Source source) {
        this.machinery = machinery;
        this.store = machinery.store();
        this.payloads = machinery.payloads();
        this.consumer = consumer;
        this.queue = queue;
        this.clock = machinery.clock();
        queue.noteActivity(clock.millis());
        this.source = source;
        this.kind = kind;
        this.lease = lease;
        this.valve = new Valve(clock, kind);
        this.selector = selector;
        this.openedAt = clock.instant();
        queue.activity().readers.add(this);
    }

    /** Claims the next message, or returns null once the time is up or this is closed. 0 does not wait. */
    public @Nullable Delivery receive(long timeoutNanos) throws InterruptedException {
        long start = System.nanoTime();
        for (long leftNanos = timeoutNanos; ; leftNanos = timeoutNanos - (System.nanoTime() - start)) {
            Arrivals arrivals = source.arrivals();
            long seen = arrivals.count();
            Valve.Turn turn = valve.awaitTurn(Math.min(RECHECK_NANOS, leftNanos));
            if (turn == Valve.Turn.NONE) {
                if (valve.isClosed() || System.nanoTime() - start >= timeoutNanos) {
                    return null;
                }
                lease.check();
                continue;
            }
            Delivery delivery;
            try {
                delivery = take(turn);
            } catch (WaybillException e) {
                // Closing a non-durable subscriber deletes its subscription under a receive that has just begun.
                if (valve.isClosed()) {
                    return null;
                }
                passOnWakeUp();
                throw e;
            }
            long waitNanos = delivery == null ? timeoutNanos - (System.nanoTime() - start) : 0;
            if (waitNanos <= 0) {
                return delivery;
            }
            awaitOpenArrival(arrivals, seen, waitNanos);
        }
    }

    /** For a caller that waits and claims in two steps. Read it before {@code receive(0)}. */
    public long arrivalCount() {
        return source.arrivals().count();
    }

    /** Waits, claiming nothing, until there may be a message that was not there at this count. It may return early. */
    public void awaitArrival(long seen) throws InterruptedException {
        if (valve.isOpen()) {
            awaitOpenArrival(source.arrivals(), seen, store.peers().isShared() ? IDLE_NANOS : RECHECK_NANOS);
        } else if (valve.awaitTurn(RECHECK_NANOS) == Valve.Turn.PROBE) {
            valve.endProbe(false);
        }
        if (!valve.isClosed()) {
            lease.check();
        }
    }

    /**
     * Takes the place of {@link #awaitArrival} for a caller with no thread to spare. A pause ends with no call.
     *
     * @param callback runs once. It must not block or call the store
     * @return what cancels it
     */
    public Runnable callBack(long seen, Runnable callback) {
        Arrivals arrivals = source.arrivals();
        arrivals.callBack(seen, callback);
        return () -> arrivals.cancel(callback);
    }

    /** Ends every {@link #awaitArrival} on this queue. */
    public void wakeAll() {
        source.arrivals().wakeAll();
    }

    /** For a caller that was woken but will not receive now: the message may suit another consumer. */
    public void passOnWakeUp() {
        source.arrivals().wakeOne();
    }

    public boolean isClosed() {
        return valve.isClosed();
    }

    /** Why it gives nothing until its next probe, or null. */
    public @Nullable String whyPaused() {
        return valve.isOpen() || valve.isShut() ? null : pauseReason;
    }

    @Override
    public Diagnosis.OpenConsumer describe() {
        return new Diagnosis.OpenConsumer(consumer.name(), openedAt, selector.toString(), valve.isPaused(), null);
    }

    public boolean isDeleted() {
        return queue.isDeleted();
    }

    /** While stopped, {@link #receive} waits. */
    public void setStopped(boolean stopped) {
        if (valve.setStopped(stopped)) {
            source.arrivals().wakeAll();
        }
    }

    /** Ends the waits. Deliveries in hand can still be settled. */
    @Override
    public synchronized void close() {
        if (valve.close()) {
            queue.activity().readers.remove(this);
            source.close();
            source.arrivals().wakeAll();
            lease.end();
        }
    }

    @Override
    public String toString() {
        return queue.toString();
    }

    Arrivals arrivals() {
        return source.arrivals();
    }

    /** False while it is closed, stopped or paused. */
    boolean isOpen() {
        return valve.isOpen();
    }

    /** The message is null if the reason is the engine's own. */
    void pause(Valve.Turn turn, String reason, @Nullable Summary message) {
        queue.activity().lastNotNow = remark(message, reason);
        pauseReason = reason;
        if (valve.pause(turn)) {
            WARNINGS.warn(
                    "A consumer of %s is paused, and will probe until it can go on: %s. Mend that and it resumes; to watch it: waybill queue why %s"
                            .formatted(
                                    queue,
                                    reason.substring(0, Math.min(reason.length(), 200)),
                                    Names.shellWord(nameForOperators())));
        }
    }

    Activity.Remark remark(@Nullable Summary message, @Nullable String text) {
        return message == null
                ? new Activity.Remark(clock.millis(), consumer.name(), null, String.valueOf(text))
                : new Activity.Remark(clock.millis(), consumer.name(), message.stored(), message.storable(text));
    }

    void ended(Valve.Turn turn, boolean succeeded) {
        if (turn == Valve.Turn.PROBE) {
            valve.endProbe(succeeded);
            if (succeeded) {
                LOG.log(Level.INFO, () -> "A consumer of " + queue + " has resumed");
            }
        }
    }

    private void awaitOpenArrival(Arrivals arrivals, long seen, long timeoutNanos) throws InterruptedException {
        arrivals.await(seen, timeoutNanos);
        if (!valve.isOpen()) {
            passOnWakeUp();
        }
    }

    private @Nullable Delivery take(Valve.Turn turn) {
        Delivery delivery = null;
        try {
            lease.check();
            queue.noteActivity(clock.millis());
            while (delivery == null && queue.isReceiveEnabled()) {
                Claim claim = source.claimNext();
                if (claim == null) {
                    break;
                }
                Payloads.Opened opened = payloads.read(queue, claim);
                if (opened == null) {
                    continue;
                }
                try {
                    if (valve.isShut()) {
                        // A long search can outlast a stop.
                        store.release(claim, 0, false);
                        break;
                    } else if (lease.hasLapsed()) {
                        store.release(claim, 0, false);
                        lease.check();
                    } else if (!lease.shows(opened.stored())) {
                        store.release(claim, 0, false);
                        passOverWhatIsHidden();
                    } else if (!machinery.failures().buryIfDead(queue, claim, kind)) {
                        if (pauseForJournal(turn, claim)) {
                            break;
                        }
                        delivery = deliveryOf(turn, claim, opened);
                    }
                } catch (RuntimeException | Error e) {
                    // Any of those steps may ask a shared store, which may be away.
                    Settlement.giveBack(store, List.of(claim), e);
                    throw e;
                }
            }
            return delivery;
        } finally {
            if (delivery == null) {
                ended(turn, false);
            }
        }
    }

    /** Returns whether the journal is full, and the message was given back. */
    private boolean pauseForJournal(Valve.Turn turn, Claim claim) {
        String obstacle = machinery.effects().journals().obstacleTo(queue, claim.entry());
        if (obstacle != null) {
            pause(turn, obstacle, null);
            store.release(claim, 0, false);
        }
        return obstacle != null;
    }

    private @Nullable Delivery deliveryOf(Valve.Turn turn, Claim claim, Payloads.Opened opened) {
        StoredMessage revealed = payloads.revealTo(consumer, queue, claim, opened.stored());
        return revealed == null
                ? null
                : new Delivery(this, turn, claim, revealed, Summary.of(opened), lease.receipt(opened.stored()));
    }

    /** The store would offer the same message for ever, so from now on this consumer picks its own. */
    private synchronized void passOverWhatIsHidden() {
        Source whole = source;
        if (!(whole instanceof Selection) && !valve.isClosed()) {
            source = Source.selective(store, payloads, queue, Selector.ALL, lease::shows);
            whole.arrivals().wakeAll();
        }
    }

    private String nameForOperators() {
        String origin = queue.origin().name();
        String subscriber = queue.subscriptionName();
        return subscriber == null || queue.isTemporary() ? origin : origin + ";subscriber;" + subscriber;
    }
}
