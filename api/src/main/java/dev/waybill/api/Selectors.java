package dev.waybill.api;

/** Selectors for one message, for any consumer, browser or peek. They quote the id, so it may be anybody's text. */
public final class Selectors {
    private Selectors() {}

    /** It reads the queue up to that message. */
    public static String byId(String messageId) {
        return "JMSMessageID = " + literal(messageId);
    }

    /** It uses an index, and reads no other message. */
    public static String byCorrelationId(String correlationId) {
        return "JMSCorrelationID = " + literal(correlationId);
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
