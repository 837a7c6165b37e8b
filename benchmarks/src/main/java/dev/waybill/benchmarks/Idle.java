package dev.waybill.benchmarks;

import java.time.Duration;
import java.util.function.Supplier;

/** What a process costs while it has no work. */
public final class Idle {
    private Idle() {}

    /** Lets it settle for one period, and gives the share of one core that it uses in the next. */
    public static double percent(Duration period, Supplier<Duration> processorTime) throws InterruptedException {
        Thread.sleep(period.toMillis());
        Duration before = processorTime.get();
        Thread.sleep(period.toMillis());
        return 100.0 * processorTime.get().minus(before).toNanos() / period.toNanos();
    }
}
