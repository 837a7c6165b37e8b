package dev.waybill.engine.network.protocol;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.time.Duration;
import java.util.Comparator;
import java.util.random.RandomGenerator;

/**
 * A message's place in its stream.
 *
 * <p>A run is a stretch of numbering by one process, which no later process continues. So a position never stands for two
 * messages, even if the source's store is put back to an earlier day without its knowing.
 *
 * @param number counts on from run to run
 */
public record Position(long run, long number) implements Comparable<Position> {
    public static final Position NONE = new Position(0, 0);

    /** Leaves room to count on. */
    private static final long HIGHEST = Long.MAX_VALUE / 4 * 3;

    private static final int CHANCE_BITS = 20;
    private static final long LATEST_MILLIS = 1L << 42;
    private static final Comparator<Position> ORDER =
            Comparator.comparingLong(Position::run).thenComparingLong(Position::number);

    public Position {
        if (run < 0 || number < 0 || run > HIGHEST || number > HIGHEST) {
            throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A position in a stream is out of range");
        }
    }

    /** A new run. The time sets it above those that a restore has wiped out, and chance sets it apart if the clock is wrong. */
    public static long runAbove(long last, long nowMillis, RandomGenerator chance) {
        return Math.max(last + 1, Math.min(nowMillis, LATEST_MILLIS) << CHANCE_BITS) + chance.nextInt(1 << CHANCE_BITS);
    }

    /** About the number of a run that began so much earlier. */
    static long runBefore(long run, Duration time) {
        return run - (time.toMillis() << CHANCE_BITS);
    }

    public static Position decode(Decoder in) {
        return new Position(in.getLong(), in.getLong());
    }

    public void encode(Encoder out) {
        out.putLong(run).putLong(number);
    }

    public boolean isNone() {
        return equals(NONE);
    }

    boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    public Position plus(long count) {
        return new Position(run, number + count);
    }

    @Override
    public int compareTo(Position other) {
        return ORDER.compare(this, other);
    }
}
