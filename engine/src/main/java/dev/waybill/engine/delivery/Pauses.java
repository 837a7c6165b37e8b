package dev.waybill.engine.delivery;

/** How long a consumer, a trigger or a subscriber's moves wait between probes, while something is in their way. */
public final class Pauses {
    public static final long LONGEST_MILLIS = 10_000;
    private static final long FIRST_MILLIS = 1_000;

    private Pauses() {}

    /** The pause that follows one of this length, which is 0 if there was none. */
    public static long after(long millis) {
        return Math.min(Math.max(2 * millis, FIRST_MILLIS), LONGEST_MILLIS);
    }
}
