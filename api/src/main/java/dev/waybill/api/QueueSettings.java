package dev.waybill.api;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a queue, or each subscription of a topic, treats messages that fail. Immutable. */
public final class QueueSettings {
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofDays(365);
    private static final QueueSettings DEFAULTS =
            new QueueSettings(10, Duration.ofSeconds(1), Duration.ofMinutes(1), Waybill.DEAD_LETTER_QUEUE);

    private final int maxAttempts;
    private final Duration firstRetryDelay;
    private final Duration maxRetryDelay;
    private final String deadLetterQueue;

    private QueueSettings(int maxAttempts, Duration firstRetryDelay, Duration maxRetryDelay, String deadLetterQueue) {
        this.maxAttempts = maxAttempts;
        this.firstRetryDelay = firstRetryDelay;
        this.maxRetryDelay = maxRetryDelay;
        this.deadLetterQueue = deadLetterQueue;
    }

    /** Ten attempts, an MDB's retries backing off from a second to a minute, and the system's dead-letter queue. */
    public static QueueSettings defaults() {
        return DEFAULTS;
    }

    /** A message that has failed this many deliveries becomes a dead letter. */
    public QueueSettings withMaxAttempts(int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("maxAttempts must be at least 1, not " + attempts);
        }
        return new QueueSettings(attempts, firstRetryDelay, maxRetryDelay, deadLetterQueue);
    }

    /** An MDB's first retry waits {@code first}; each later one waits twice as long, up to {@code max}. */
    public QueueSettings withRetryDelay(Duration first, Duration max) {
        if (first.isNegative() || max.compareTo(first) < 0 || max.compareTo(LONGEST_RETRY_DELAY) > 0) {
            throw new IllegalArgumentException(
                    "Retry delays must satisfy 0 <= first <= max <= 365 days, not " + first + " and " + max);
        }
        return new QueueSettings(maxAttempts, first, max, deadLetterQueue);
    }

    /** Dead letters go to this queue, which is created if it is absent. */
    public QueueSettings withDeadLetterQueue(String name) {
        return new QueueSettings(maxAttempts, firstRetryDelay, maxRetryDelay, name.strip());
    }

    public int maxAttempts() {
        return maxAttempts;
    }

    public Duration firstRetryDelay() {
        return firstRetryDelay;
    }

    public Duration maxRetryDelay() {
        return maxRetryDelay;
    }

    public String deadLetterQueue() {
        return deadLetterQueue;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueSettings that
                && maxAttempts == that.maxAttempts
                && firstRetryDelay.equals(that.firstRetryDelay)
                && maxRetryDelay.equals(that.maxRetryDelay)
                && deadLetterQueue.equals(that.deadLetterQueue);
    }

    @Override
    public int hashCode() {
        return Objects.hash(maxAttempts, firstRetryDelay, maxRetryDelay, deadLetterQueue);
    }

    @Override
    public String toString() {
        return "QueueSettings[maxAttempts=%d, retryDelay=%s..%s, deadLetterQueue=%s]"
                .formatted(maxAttempts, firstRetryDelay, maxRetryDelay, deadLetterQueue);
    }
}
