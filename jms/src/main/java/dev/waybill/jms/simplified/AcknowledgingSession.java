package dev.waybill.jms.simplified;

import jakarta.jms.JMSException;

/** What a {@code Session} adds so that a context can acknowledge without a message in hand. */
public interface AcknowledgingSession {
    /** Does what {@code Message.acknowledge} does. */
    void acknowledge() throws JMSException;
}
