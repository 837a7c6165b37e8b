package dev.waybill.engine.network.protocol;

import java.util.List;

/** What a stream's source keeps, durably: messages that wait, then those in transit, which have positions. */
public interface Backlog<T> {
    /**
     * How far the stream has come.
     *
     * @param last the latest position that was given out
     * @param settled and {@code knownGap} are as in {@link Shipment}
     */
    record Progress(Position last, Position settled, Position knownGap) {
        public static final Progress NONE = new Progress(Position.NONE, Position.NONE, Position.NONE);

        public Progress withLast(Position other) {
            return new Progress(other, settled, knownGap);
        }
    }

    /** A change fails if another process has made one since this was read. */
    Progress progress();

    /** Puts the next that wait in transit, at positions from this one on, and records the last. Returns how many. */
    int dispatch(Progress progress, Position first);

    /** Whether the message at this position is still in transit. */
    boolean holds(Position position);

    /** The next in transit, up to a shipment's worth. There are none after a position that it does not hold. */
    List<Shipment.Item<T>> after(Position position, int most);

    /** The oldest in transit. It may give fewer than there are, but at least one. */
    List<Position> front(int most);

    /** Gives up the first of those that {@link #front} last gave, one for each verdict. False if it cannot just now. */
    boolean settle(Progress next, List<Verdict> verdicts);

    void report(Progress next, Loss loss);
}
