package dev.waybill.jms.message;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/**
 * The headers that a send fixes. Times are milliseconds since the epoch.
 *
 * @param id the whole {@code JMSMessageID}, with its {@code ID:} prefix
 * @param expiresAt 0 for never
 */
public record SendHeaders(
        String id,
        Destination destination,
        long sentAt,
        long deliverAt,
        long expiresAt,
        int priority,
        boolean persistent) {
    void applyTo(Message message) throws JMSException {
        message.setJMSMessageID(id);
        message.setJMSDestination(destination);
        message.setJMSTimestamp(sentAt);
        message.setJMSDeliveryTime(deliverAt);
        message.setJMSExpiration(expiresAt);
        message.setJMSPriority(priority);
        message.setJMSDeliveryMode(persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    }
}
