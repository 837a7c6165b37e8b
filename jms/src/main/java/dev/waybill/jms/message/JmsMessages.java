package dev.waybill.jms.message;

import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.StoredMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes JMS messages, and converts them to and from the engine's. */
public final class JmsMessages {
    private JmsMessages() {}

    public static Message plain() {
        return new JmsMessage();
    }

    public static TextMessage text() {
        return new JmsTextMessage();
    }

    public static BytesMessage bytes() {
        return new JmsBytesMessage();
    }

    public static MapMessage map() {
        return new JmsMapMessage();
    }

    public static StreamMessage stream() {
        return new JmsStreamMessage();
    }

    public static ObjectMessage object() {
        return new JmsObjectMessage();
    }

    /**
     * Takes a snapshot of a message, Waybill's or another provider's, and sets the headers on it as a send must. Later
     * changes to the message do not reach the snapshot. Properties that only the engine may set are left out.
     */
    public static dev.waybill.engine.message.Message toEngine(@Nullable Message message, SendHeaders headers)
            throws JMSException {
        if (message == null) {
            throw Values.malformed("The message is null");
        }
        JmsMessage ours = message instanceof JmsMessage same ? same : ForeignMessages.copy(message);
        var snapshot = ours.snapshot(headers);
        headers.applyTo(message);
        return snapshot;
    }

    /** About how large the body is, without encoding it. 0 for another provider's message. */
    public static long roughBodyBytes(@Nullable Message message) {
        return message instanceof JmsMessage ours ? ours.roughBodyBytes() : 0;
    }

    /** A message that is only looked at, with the delivery count that a receive would give it. */
    public static Message browsed(Browser.Seen seen) {
        StoredMessage stored = seen.stored();
        return fromEngine(
                stored.message(), seen.entry().deliveries() + 1, stored.engineProperties(seen.entry()), Receipt.NONE);
    }

    /** Returns a read-only message. It shares the arguments' arrays and maps, and never changes them. */
    public static Message fromEngine(
            dev.waybill.engine.message.Message message,
            int deliveryCount,
            Map<String, Object> engineProperties,
            Receipt receipt) {
        Body body = message.body();
        JmsMessage received =
                switch (body.type()) {
                    case NONE -> new JmsMessage();
                    case TEXT -> new JmsTextMessage(body);
                    case BYTES -> new JmsBytesMessage(body);
                    case MAP -> new JmsMapMessage(body);
                    case STREAM -> new JmsStreamMessage(body);
                    case OBJECT -> new JmsObjectMessage(body);
                };
        received.markReceived(message.withoutSendOptions(), deliveryCount, engineProperties, receipt);
        return received;
    }
}
