package dev.waybill.api;

import java.time.Instant;

/**
 * One line of a message's waybill.
 *
 * @param destination the queue or topic that kept the line
 * @param subscription empty unless it concerns one of a topic's subscriptions
 * @param principal who did it; {@code system:owner} is Waybill itself
 * @param attempt which delivery it was, from 1, or 0 if it concerns none
 * @param detail a failure's text is left out for a caller who may not read content
 */
public record MessageEvent(
        Kind kind, Instant at, String destination, String subscription, String principal, int attempt, String detail) {
    public enum Kind {
        SENT,
        /** It was not stored, because its duplicate key had been used. */
        DUPLICATE,
        ATTEMPT_FAILED,
        EXPIRED,
        DEAD_LETTERED,
        REPLAYED,
        CONSUMED,
        PURGED,
        /** To another queue or a topic, by an operator. */
        MOVED,
        /** The node that it was sent to has it. */
        TRANSFERRED
    }
}
