package dev.waybill.engine.network.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A stream's sending end. It keeps nothing that a crash would miss. Its times are milliseconds that only rise. Thread-safe. */
public final class Dispatcher<T> {
    public static final long FIRST_PATIENCE = 10_000;
    private static final long LONGEST_PATIENCE = 300_000;

    /** While the destination is known to be away, a routing node has the messages. */
    private static final long PATIENCE_WHILE_AWAY = 3_600_000;

    private static final long FIRST_REST = 250;
    private static final long LONGEST_REST = 5_000;
    private static final long FAILURES_LAST = 60_000;

    private final Backlog<T> backlog;
    private final LongUnaryOperator runAbove;

    /** Rulings that wait for those on earlier messages, by their first position. */
    private final NavigableMap<Position, Ruling> rulings = new TreeMap<>();

    private Position issued = Position.NONE;
    private long usedRuns;
    private Position shipped = Position.NONE;
    private long round;
    private long waitingSince;
    private long patience = FIRST_PATIENCE;
    /** How many times slower than a call its route is. */
    private double slowness = 1;

    private long rest;
    private long failedCalls;
    private long failedAt = Long.MIN_VALUE / 2;
    private long restingUntil = Long.MIN_VALUE;

    /** Whether one message goes ahead, and the others wait for its answer. */
    private boolean probing;

    private boolean checkDue = true;

    /** @param runAbove gives a run's number, above the one given and unlike any that this node has used before a restore */
    public Dispatcher(Backlog<T> backlog, LongUnaryOperator runAbove) {
        this.backlog = backlog;
        this.runAbove = runAbove;
        round = runAbove.applyAsLong(0);
    }

    /** Null if nothing is to go now. */
    public synchronized @Nullable Shipment<T> next(long now, boolean reachable) {
        if (!shipped.isNone()
                && now - waitingSince >= Math.max((long) (slowness * patience), reachable ? 0 : PATIENCE_WHILE_AWAY)) {
            rewind(reachable && !backlog.front(1).isEmpty());
            patience = probing ? Math.min(2 * patience, LONGEST_PATIENCE) : patience;
        }
        if (!shipped.isNone() && !backlog.holds(shipped)) {
            // It has expired, or the store has been changed by another server or a failover.
            rewind(probing);
        }
        // No answer can come while the destination is away, and a routing node should have all that it will take.
        probing &= reachable || isHeldUp();
        if (now < restingUntil || (probing && !shipped.isNone())) {
            return null;
        }
        int most = probing ? 1 : Shipment.MOST_ITEMS;
        List<Shipment.Item<T>> items = backlog.after(shipped, most);
        if (items.isEmpty() && dispatch()) {
            items = backlog.after(shipped, most);
        }
        if (items.isEmpty() && !checkDue) {
            return null;
        }
        checkDue = false;
        Backlog.Progress progress = backlog.progress();
        if (items.isEmpty()) {
            return progress.settled().isNone()
                    ? null
                    : new Shipment<>(round, progress.settled(), progress.knownGap(), Position.NONE, items);
        }
        var shipment = new Shipment<>(round, progress.settled(), progress.knownGap(), shipped, items);
        waitingSince = shipped.isNone() ? now : waitingSince;
        shipped = items.get(items.size() - 1).position();
        return shipment;
    }

    /** Returns whether any message was settled. */
    public synchronized boolean onAnswer(Answer answer, long now) {
        usedRuns = Math.max(usedRuns, answer.forgottenThrough());
        Backlog.Progress progress = backlog.progress();
        Loss loss = answer.loss();
        if (loss != null && loss.end().isAfter(progress.knownGap())) {
            backlog.report(new Backlog.Progress(progress.last(), progress.settled(), loss.end()), loss);
        }
        for (Ruling ruling : answer.rulings()) {
            if (!ruling.end().isAfter(progress.last())) {
                rulings.merge(ruling.first(), ruling, (old, other) -> old.last() >= other.last() ? old : other);
            }
        }
        boolean any = false;
        while (settleFront()) {
            any = true;
        }
        if (any) {
            patience = probing ? patience : Math.max(FIRST_PATIENCE, patience / 2);
            probing = false;
            waitingSince = now;
            rest = 0;
            failedAt = Long.MIN_VALUE / 2;
        }
        if (answer.obstacle() != null) {
            holdUp(answer.round(), now);
        } else if (answer.early() && answer.round() == round) {
            rewind(false);
        }
        return any;
    }

    /** A shipment of this round found no room, at the destination or on the way. */
    public synchronized void holdUp(long itsRound, long now) {
        if (itsRound == round) {
            rewind(true);
            rest = Math.min(Math.max(FIRST_REST, 2 * rest), LONGEST_REST);
            restingUntil = now + (long) (slowness * rest);
        }
    }

    /** Stretches its waits, for a route on which an answer may take this long. */
    public synchronized void setFirstPatience(long millis) {
        slowness = (double) millis / FIRST_PATIENCE;
    }

    /** What is on its way may be lost. */
    public synchronized void startOver() {
        rewind(false);
        checkDue = true;
    }

    /**
     * A call that carried a shipment has failed. If that repeats, the shipment may be the cause, as one too large for a proxy is. So
     * it rests, unevenly, which leaves other streams some calls without it.
     */
    public synchronized void onFailedCall(long now) {
        startOver();
        failedCalls = now - failedAt > FAILURES_LAST ? 0 : failedCalls + 1;
        failedAt = now;
        long least = Math.min(failedCalls * FIRST_REST, LONGEST_REST);
        restingUntil = Math.max(restingUntil, now + least + new SplittableRandom(round).nextLong(least + 1));
    }

    /** The destination could not open a parcel, so one message asks whether it now can. */
    public synchronized void askAgain() {
        rewind(true);
        checkDue = true;
    }

    /** The destination can be reached again, or has started anew. What routing nodes hold for it gets time to arrive. */
    public synchronized void expectAnswers(long now) {
        waitingSince = now;
        patience = FIRST_PATIENCE;
        checkDue = true;
    }

    public synchronized boolean isHeldUp() {
        return rest > 0;
    }

    /** Whether it has something to send even with an empty backlog. */
    public synchronized boolean isCheckDue() {
        return checkDue;
    }

    private void rewind(boolean probe) {
        shipped = Position.NONE;
        probing = probe;
        round++;
    }

    private boolean dispatch() {
        Backlog.Progress progress = backlog.progress();
        Position last = progress.last();
        boolean continues = last.equals(issued) && last.run() > usedRuns;
        var first = new Position(
                continues ? last.run() : runAbove.applyAsLong(Math.max(usedRuns, Math.max(last.run(), issued.run()))),
                last.number() + 1);
        // A commit that fails may have happened, so its run is over.
        long before = usedRuns;
        usedRuns = first.run();
        int count = backlog.dispatch(progress, first);
        usedRuns = before;
        issued = count == 0 ? issued : first.plus(count - 1);
        return count > 0;
    }

    /** Only from the front, so that one position says how far the source has settled. */
    private boolean settleFront() {
        Backlog.Progress progress = backlog.progress();
        List<Position> front = backlog.front(Shipment.MOST_ITEMS);
        rulings.values().removeIf(ruling -> front.isEmpty() || front.get(0).isAfter(ruling.end()));
        List<Verdict> verdicts = new ArrayList<>();
        for (Position position : front) {
            Verdict verdict = verdictOn(position);
            if (verdict == null) {
                break;
            }
            verdicts.add(verdict);
        }
        return !verdicts.isEmpty()
                && backlog.settle(
                        new Backlog.Progress(progress.last(), front.get(verdicts.size() - 1), progress.knownGap()),
                        verdicts);
    }

    private @Nullable Verdict verdictOn(Position position) {
        for (Ruling ruling : rulings.headMap(position, true).descendingMap().values()) {
            if (ruling.covers(position)) {
                return ruling.verdict();
            }
        }
        return null;
    }
}
