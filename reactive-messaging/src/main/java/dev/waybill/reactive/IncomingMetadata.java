package dev.waybill.reactive;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Instant;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The headers of a message from a {@code waybill} channel. An outgoing channel ignores them.
 *
 * @param deliveryCount 1 for the first delivery
 * @param properties the sender's, and those that Waybill adds, such as {@code JMSXUserID} and a dead letter's story
 */
public record IncomingMetadata(
        String messageId,
        Optional<String> correlationId,
        Optional<String> group,
        Optional<Destination> replyTo,
        int priority,
        int deliveryCount,
        Instant sentAt,
        Instant dueAt,
        Optional<Instant> expiresAt,
        Map<String, Object> properties) {

    public static IncomingMetadata of(Message message) throws JMSException {
        Map<String, Object> properties = new HashMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            properties.put(name, message.getObjectProperty(name));
        }
        return new IncomingMetadata(
                message.getJMSMessageID(),
                Optional.ofNullable(message.getJMSCorrelationID()),
                Optional.ofNullable(message.getStringProperty(OutgoingMetadata.GROUP)),
                Optional.ofNullable(message.getJMSReplyTo()),
                message.getJMSPriority(),
                message.getIntProperty("JMSXDeliveryCount"),
                Instant.ofEpochMilli(message.getJMSTimestamp()),
                Instant.ofEpochMilli(message.getJMSDeliveryTime()),
                Optional.of(message.getJMSExpiration())
                        .filter(time -> time != 0)
                        .map(Instant::ofEpochMilli),
                Collections.unmodifiableMap(properties));
    }

    /** Sends an outgoing message to this one's reply-to, if it has one, with its correlation id or else its id. */
    public OutgoingMetadata reply() {
        OutgoingMetadata reply = OutgoingMetadata.none().withCorrelationId(correlationId.orElse(messageId));
        return replyTo.map(reply::withDestination).orElse(reply);
    }
}
