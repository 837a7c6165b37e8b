package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A stream's receiving end: what the destination remembers of one node's messages for one queue. It must commit with the messages
 * that it lets in, and before its answer leaves.
 */
public final class Intake {
    private static final int FORMAT = 1;
    private static final int KEPT_RUNS = 64;

    /** A restored source whose clock is behind by less than this begins no run that looks forgotten. */
    private static final Duration KEPT_FOR = Duration.ofDays(30);

    private static final int MOST_RUNS = 1024;
    private static final int MOST_REFUSALS = 200;
    private static final Verdict PASSED_OVER = new Verdict(Verdict.Outcome.UNKNOWN, "A later message got there first");
    private static final Verdict FORGOTTEN =
            new Verdict(Verdict.Outcome.UNKNOWN, "It was answered before, and the answer is no longer known");

    /** The highest number that has been ruled on, in each run. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    /** All that is after {@link #confirmed}, has been ruled on, and was not delivered. */
    private final List<Ruling> refusals = new ArrayList<>();

    private Position confirmed = Position.NONE;
    private long forgottenThrough;
    private long latestNumber;
    private long latestMillis;
    private @Nullable Loss loss;

    /** Where messages are put. */
    public interface Dock<T> {
        /** Whether this very send was delivered lately, under whatever position. */
        boolean hasDelivered(T load);

        Verdict unload(T load) throws NotYet;

        void report(Loss loss);
    }

    /** The message may be taken later. */
    public static final class NotYet extends Exception {
        private static final long serialVersionUID = 1;

        public NotYet(String why) {
            super(why, null, false, false);
        }
    }

    public static Intake decode(byte[] stored) {
        return new Decoder(stored).expectVersion(FORMAT, "stream's intake").checked(Intake::read);
    }

    private static Intake read(Decoder in) {
        var intake = new Intake();
        in.getAll(Position::decode).forEach(last -> intake.runs.put(last.run(), last.number()));
        intake.refusals.addAll(in.getAll(Ruling::decode));
        intake.confirmed = Position.decode(in);
        var marks = Position.decode(in);
        intake.forgottenThrough = marks.run();
        intake.latestNumber = marks.number();
        intake.latestMillis = in.getLong();
        intake.loss = Loss.decode(in);
        return intake;
    }

    public byte[] encode() {
        var out = new Encoder()
                .putByte(FORMAT)
                .putAll(runs.entrySet(), (run, to) -> new Position(run.getKey(), run.getValue()).encode(to))
                .putAll(refusals, Ruling::encode);
        confirmed.encode(out);
        Loss.encode(loss, out.putLong(forgottenThrough).putLong(latestNumber).putLong(latestMillis));
        return out.toBytes();
    }

    public <T> Answer take(Shipment<T> shipment, Dock<T> dock, long now) {
        if (loss != null && loss.end().equals(shipment.knownGap())) {
            loss = null;
        }
        if (!hasRuledOn(shipment.settled())) {
            dock.report(noteLoss(shipment.settled()));
        }
        confirm(shipment.settled());
        boolean early = !hasRuledOn(shipment.after());
        List<Ruling> rulings = new ArrayList<>();
        String obstacle = null;
        try {
            for (Shipment.Item<T> item : early ? List.<Shipment.Item<T>>of() : shipment.items()) {
                boolean oldestHeld = shipment.after().isNone() && rulings.isEmpty();
                Ruling.add(
                        rulings,
                        item.position(),
                        hasRuledOn(item.position()) ? repeat(item, dock) : rule(item, dock, oldestHeld, now));
            }
        } catch (NotYet why) {
            obstacle = why.getMessage();
        }
        forgetOldRuns();
        return new Answer(shipment.round(), rulings, early, obstacle, loss, forgottenThrough);
    }

    private boolean hasRuledOn(Position position) {
        return position.run() <= forgottenThrough || runs.getOrDefault(position.run(), 0L) >= position.number();
    }

    private <T> Verdict repeat(Shipment.Item<T> item, Dock<T> dock) {
        if (dock.hasDelivered(item.load())) {
            return Verdict.DELIVERED;
        }
        // A restored source asks again after what it had confirmed. That may have been a refusal.
        boolean known = item.position().isAfter(confirmed) && item.position().run() > forgottenThrough;
        return refusals.stream()
                .filter(ruling -> ruling.covers(item.position()))
                .map(Ruling::verdict)
                .findFirst()
                .orElse(known ? Verdict.DELIVERED : FORGOTTEN);
    }

    private <T> Verdict rule(Shipment.Item<T> item, Dock<T> dock, boolean oldestHeld, long now) throws NotYet {
        if (refusals.size() >= MOST_REFUSALS && !oldestHeld) {
            throw new NotYet("It waits to hear that its refusals have arrived");
        } else if (refusals.size() >= MOST_REFUSALS) {
            List.copyOf(refusals).forEach(ruling -> confirm(ruling.end()));
        }
        Position position = item.position();
        Verdict verdict = dock.hasDelivered(item.load()) ? Verdict.DELIVERED : dock.unload(item.load());
        long expected = runs.getOrDefault(position.run(), 0L) + 1;
        if (expected < position.number()) {
            refusals.add(new Ruling(new Position(position.run(), expected), position.number() - 1, PASSED_OVER));
        }
        if (!verdict.equals(Verdict.DELIVERED)) {
            Ruling.add(refusals, position, verdict);
        }
        runs.put(position.run(), position.number());
        latestNumber = position.number();
        latestMillis = now;
        return verdict;
    }

    private Loss noteLoss(Position settled) {
        long known = runs.getOrDefault(settled.run(), latestNumber < settled.number() ? latestNumber : 0);
        var found = new Loss(known + 1, settled, latestMillis);
        loss = found;
        runs.put(settled.run(), settled.number());
        latestNumber = settled.number();
        return found;
    }

    private void confirm(Position position) {
        if (position.isAfter(confirmed)) {
            confirmed = position;
        }
        refusals.removeIf(ruling -> !ruling.end().isAfter(confirmed));
    }

    private void forgetOldRuns() {
        while (runs.size() > MOST_RUNS
                || (runs.size() > KEPT_RUNS && runs.firstKey() < Position.runBefore(confirmed.run(), KEPT_FOR))) {
            forgottenThrough = runs.firstKey();
            runs.remove(forgottenThrough);
        }
    }
}
