package dev.waybill.jms.simplified;

import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** What a {@code MessageConsumer} adds so that {@code JMSConsumer.receiveBody} never loses a message. */
public interface BodyReceiver {
    /**
     * Receives a message and returns its body, or null if none came.
     *
     * @param timeoutMillis 0 waits for ever, and a negative number does not wait
     * @throws jakarta.jms.MessageFormatException if the message has no body of this type. A session that acknowledges by
     *     itself then delivers the same message next, with its count unchanged; in any other it counts as received
     */
    <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) throws JMSException;
}
