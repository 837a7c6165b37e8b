package dev.waybill.api;

/** The message properties that say why a dead letter died. Only the engine can set them. */
public final class DeadLetters {
    /** The name of a {@link Reason}. */
    public static final String REASON = "JMS_Waybill_DeadLetterReason";

    /** The reason in words, with the last exception where there was one. */
    public static final String DETAIL = "JMS_Waybill_DeadLetterDetail";

    /** The queue or topic that the message was sent to. */
    public static final String ORIGIN = "JMS_Waybill_DeadLetterOrigin";

    /** The name of the subscription that held it; absent if the origin is a queue. */
    public static final String SUBSCRIPTION = "JMS_Waybill_DeadLetterSubscription";

    /** When it died, as a {@code long} of milliseconds since the epoch. */
    public static final String TIME = "JMS_Waybill_DeadLetterTime";

    /** How many attempts it had used, as an {@code int}. */
    public static final String ATTEMPTS = "JMS_Waybill_DeadLetterAttempts";

    /** Its failed attempts, each from a new line: its number, its time and its error. Of more than 20, the first and the last 19. */
    public static final String FAILURES = "JMS_Waybill_DeadLetterFailures";

    public enum Reason {
        ATTEMPTS_EXHAUSTED,
        EXPIRED,
        /** By {@link WaybillMessage#reject}. */
        REJECTED,
        /** Its transaction committed after its {@link Options#TIME_TO_REACH_QUEUE}, or its time ended on the way to another node. */
        REACH_QUEUE_TIMEOUT,
        /** A receipt that its administration queue could not take, or a message from SQL that could not be routed. */
        UNDELIVERABLE,
        /** By the node that it was sent to. */
        REFUSED,
        /** It left for another node, and may or may not have arrived. */
        OUTCOME_UNKNOWN
    }

    private DeadLetters() {}
}
