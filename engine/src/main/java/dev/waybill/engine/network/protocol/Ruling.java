package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.List;

/** One verdict on consecutive messages of a run, up to and with the number {@code last}. */
public record Ruling(Position first, long last, Verdict verdict) {
    /** Adds to rulings that are in order, by stretching the last where that says the same. */
    static void add(List<Ruling> rulings, Position position, Verdict verdict) {
        Ruling previous = rulings.isEmpty() ? null : rulings.get(rulings.size() - 1);
        if (previous != null
                && previous.first.run() == position.run()
                && previous.last + 1 == position.number()
                && previous.verdict.equals(verdict)) {
            rulings.set(rulings.size() - 1, new Ruling(previous.first, position.number(), verdict));
        } else {
            rulings.add(new Ruling(position, position.number(), verdict));
        }
    }

    static Ruling decode(Decoder in) {
        Position first = Position.decode(in);
        var end = new Position(first.run(), in.getLong());
        return new Ruling(first, end.number(), Verdict.decode(in));
    }

    void encode(Encoder out) {
        first.encode(out);
        verdict.encode(out.putLong(last));
    }

    Position end() {
        return new Position(first.run(), last);
    }

    boolean covers(Position position) {
        return !first.isAfter(position) && !position.isAfter(end());
    }
}
