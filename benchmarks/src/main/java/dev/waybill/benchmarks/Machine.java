package dev.waybill.benchmarks;

/** What a benchmark runs on, for the head of its report. */
public final class Machine {
    private Machine() {}

    public static String describe() {
        return "Java %s, %d cores (%s)"
                .formatted(
                        Runtime.version(), Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
    }
}
