package dev.waybill.api;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a queue, or each subscription of a topic, protects messages and treats those that fail. Immutable.
 *
 * <p>A protection that a declaration does not mention stays as it is, so a redeployment cannot switch one off.
 */
public final class QueueSettings {
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofDays(365);
    private static final QueueSettings DEFAULTS = new QueueSettings(
            10,
            Duration.ofSeconds(1),
            Duration.ofMinutes(1),
            Waybill.DEAD_LETTER_QUEUE,
            new Protection(null, null, null, null));

    private final int maxAttempts;
    private final Duration firstRetryDelay;
    private final Duration maxRetryDelay;
    private final String deadLetterQueue;
    private final Protection protection;

    /** Null is 'not mentioned'. */
    private record Protection(
            @Nullable Boolean encrypted,
            @Nullable Boolean signed,
            @Nullable Boolean audited,
            @Nullable Set<String> recipients) {
        Protection over(Protection old) {
            return new Protection(
                    encrypted != null ? encrypted : old.encrypted,
                    signed != null ? signed : old.signed,
                    audited != null ? audited : old.audited,
                    recipients != null ? recipients : old.recipients);
        }
    }

    private QueueSettings(
            int maxAttempts,
            Duration firstRetryDelay,
            Duration maxRetryDelay,
            String deadLetterQueue,
            Protection protection) {
        this.protection = protection;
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
        return new QueueSettings(attempts, firstRetryDelay, maxRetryDelay, deadLetterQueue, protection);
    }

    /** An MDB's first retry waits {@code first}; each later one waits twice as long, up to {@code max}. */
    public QueueSettings withRetryDelay(Duration first, Duration max) {
        if (first.isNegative() || max.compareTo(first) < 0 || max.compareTo(LONGEST_RETRY_DELAY) > 0) {
            throw new IllegalArgumentException(
                    "Retry delays must satisfy 0 <= first <= max <= 365 days, not " + first + " and " + max);
        }
        return new QueueSettings(maxAttempts, first, max, deadLetterQueue, protection);
    }

    /** Dead letters go to this queue, which is created if it is absent. */
    public QueueSettings withDeadLetterQueue(String name) {
        return new QueueSettings(maxAttempts, firstRetryDelay, maxRetryDelay, name.strip(), protection);
    }

    /** Bodies and properties that are sent from now on are encrypted in the store, and so are their dead letters. */
    public QueueSettings withEncryption(boolean encrypted) {
        return with(new Protection(encrypted, null, null, null).over(protection));
    }

    /** A message that is not signed is refused. Waybill signs for a sender whose key it holds. */
    public QueueSettings withRequiredSignature(boolean required) {
        return with(new Protection(null, required, null, null).over(protection));
    }

    /** Each send and receive is in the audit trail. */
    public QueueSettings withAudit(boolean audited) {
        return with(new Protection(null, null, audited, null).over(protection));
    }

    /** Bodies are encrypted to these principals' certificates, and nobody else can read them. None switches that off. */
    public QueueSettings withRecipients(Set<String> principals) {
        return with(new Protection(null, null, null, Set.copyOf(principals)).over(protection));
    }

    /** These settings, with the other's value for each protection that they do not mention. */
    public QueueSettings over(QueueSettings other) {
        return with(protection.over(other.protection));
    }

    public boolean encrypted() {
        return Boolean.TRUE.equals(protection.encrypted);
    }

    public boolean requiresSignature() {
        return Boolean.TRUE.equals(protection.signed);
    }

    public boolean audited() {
        return Boolean.TRUE.equals(protection.audited);
    }

    public Set<String> recipients() {
        return Objects.requireNonNullElse(protection.recipients, Set.of());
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

    /** A protection that is not mentioned equals one that is off. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueSettings that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return "maxAttempts=%d, retryDelay=%s..%s, deadLetterQueue=%s, encrypted=%s, requireSignature=%s, audited=%s, recipients=%s"
                .formatted(values().toArray());
    }

    private List<Object> values() {
        return List.of(
                maxAttempts,
                firstRetryDelay,
                maxRetryDelay,
                deadLetterQueue,
                encrypted(),
                requiresSignature(),
                audited(),
                recipients());
    }

    private QueueSettings with(Protection changed) {
        return new QueueSettings(maxAttempts, firstRetryDelay, maxRetryDelay, deadLetterQueue, changed);
    }
}
