package dev.waybill.adapter.inbound;

import dev.waybill.api.QueueSettings;
import jakarta.resource.spi.InvalidPropertyException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An MDB's own rules for its failures. What it leaves out stays as the queue has it. */
record RetryProperties(
        Optional<Integer> maxAttempts,
        Optional<Duration> firstDelay,
        Optional<Duration> maxDelay,
        String deadLetterQueue)
        implements UnaryOperator<QueueSettings> {

    static RetryProperties read(ActivationProperties properties) throws InvalidPropertyException {
        var own = new RetryProperties(
                properties.count("maxAttempts", Integer.MAX_VALUE),
                properties.duration("retryDelay"),
                properties.duration("maxRetryDelay"),
                properties.text("deadLetterQueue"));
        try {
            own.withDelays(QueueSettings.defaults());
        } catch (IllegalArgumentException e) {
            throw properties.invalid("retryDelay or maxRetryDelay", "is wrong. " + e.getMessage());
        }
        return own;
    }

    @Override
    public QueueSettings apply(QueueSettings queue) {
        return withDelays(queue)
                .withMaxAttempts(maxAttempts.orElse(queue.maxAttempts()))
                .withDeadLetterQueue(deadLetterQueue.isEmpty() ? queue.deadLetterQueue() : deadLetterQueue);
    }

    /** Where only one end is given, the other gives way to it. */
    private QueueSettings withDelays(QueueSettings queue) {
        Duration first = firstDelay.orElse(
                Collections.min(List.of(queue.firstRetryDelay(), maxDelay.orElse(queue.maxRetryDelay()))));
        return queue.withRetryDelay(first, maxDelay.orElse(Collections.max(List.of(first, queue.maxRetryDelay()))));
    }
}
