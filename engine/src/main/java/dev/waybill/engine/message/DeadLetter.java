package dev.waybill.engine.message;

import dev.waybill.api.DeadLetters;
import org.jspecify.annotations.Nullable;

/**
 * Why a message was moved to a dead-letter queue.
 *
 * @param origin the queue or topic that it died in
 * @param subscription the subscription's name, if the origin is a topic
 */
public record DeadLetter(
        DeadLetters.Reason reason,
        String detail,
        String origin,
        @Nullable String subscription,
        long at,
        int attempts) {}
