package dev.waybill.door.gateway;

import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.Shift;
import dev.waybill.door.Tally;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.store.Standing;
import dev.waybill.log.Warnings;
import jakarta.jms.JMSException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Keeps one route at work, on one server of a store, through any outage of either side. */
final class Lane {
    /** What one transaction carries at most. The last message may pass the bytes. */
    static final int BATCH_MESSAGES = 100;

    static final int BATCH_BYTES = 4 << 20;

    /** How long a look for messages waits, and so how soon a stop is seen. */
    static final long WAIT_MILLIS = 500;

    private static final long STUCK_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long FIRST_REST_MILLIS = 250;
    private static final long LONGEST_REST_MILLIS = 10_000;

    final Doorway doorway;
    final GatewaySettings settings;
    final Route route;
    final Tally tally;

    private final Warnings warnings = new Warnings(Lane.class);
    private final Shift shift;
    private final String key;
    private final Standing post;
    private volatile Report report;
    private volatile long reportedAt = System.nanoTime();
    private volatile @Nullable Line line;
    private long restMillis = FIRST_REST_MILLIS;

    record Report(DoorStatus.State state, String detail) {}

    /** Moves messages one way. */
    interface Mover {
        /** Fails while Waybill's side is not ready, so that the provider is not asked for messages in vain. */
        void check();

        /** Goes on while {@link Lane#goesOn}. Without XA there are no branches. */
        void move(Line line, @Nullable Branches branches) throws JMSException, XAException, InterruptedException;
    }

    Lane(Doorway doorway, GatewaySettings settings, Route route, Tally tally, Shift shift) {
        this.doorway = doorway;
        this.settings = settings;
        this.route = route;
        this.tally = tally;
        this.shift = shift;
        key = BranchXid.partFor(settings.name() + " " + route);
        post = Branches.postOf(doorway, key);
        report = new Report(DoorStatus.State.STANDBY, route + ": connecting");
    }

    Report report() {
        Report last = report;
        return last.state() == DoorStatus.State.WORKING && System.nanoTime() - reportedAt > STUCK_NANOS
                ? new Report(
                        DoorStatus.State.FAILING, route + ": a call has not returned, as when the provider is full")
                : last;
    }

    /** Frees a thread that the provider keeps, as when it is full. Any thread may call it, and it may block. */
    void hangUp() {
        post.end();
        Line open = line;
        if (open != null) {
            open.close();
        }
    }

    void run(Callable<Object> factory, Mover mover) {
        do {
            try {
                if (post.take()) {
                    work(factory, mover);
                } else {
                    report = new Report(DoorStatus.State.STANDBY, route + ": on another server");
                }
            } catch (Exception | Error e) {
                failing(e);
            }
        } while (rest());
        post.end();
    }

    boolean goesOn() {
        return shift.isOn() && post.isHeld();
    }

    /** A batch has crossed, or there was none. */
    void working(boolean xa) {
        reportedAt = System.nanoTime();
        restMillis = FIRST_REST_MILLIS;
        report = new Report(DoorStatus.State.WORKING, route + (xa ? ": exactly once" : ": at least once"));
    }

    void failing(Throwable cause) {
        if (shift.isOn()) {
            report = new Report(DoorStatus.State.FAILING, route + ": messages wait");
            note((cause instanceof XAException xa ? "XA error " + xa.errorCode + ": " : "") + Tally.describe(cause));
        }
    }

    void note(String trouble) {
        String text = route + ": " + settings.withoutSecrets(trouble);
        tally.error(text);
        warnings.warn("The gateway " + settings.name() + ", " + text + ". See: waybill door list");
    }

    /** Longer each time, until it works again. Returns whether to go on. */
    boolean rest() {
        long millis = restMillis;
        restMillis = Math.min(2 * restMillis, LONGEST_REST_MILLIS);
        return shift.rest(millis);
    }

    /** What is prepared at the provider is finished even if Waybill's side is not ready for more. */
    private void work(Callable<Object> factory, Mover mover) throws Exception {
        try (Line open = Line.open(factory.call(), settings, !route.outbound())) {
            line = open;
            XAResource xa = open.xa();
            Branches branches = xa == null ? null : new Branches(doorway, xa, key);
            if (branches != null) {
                branches.recoverIfDue();
            }
            mover.check();
            mover.move(open, branches);
        } finally {
            line = null;
        }
    }
}
