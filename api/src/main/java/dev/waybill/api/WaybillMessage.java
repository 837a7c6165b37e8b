package dev.waybill.api;

import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Every message that Waybill delivers is one of these. */
public interface WaybillMessage extends Message {
    static WaybillMessage of(Message message) {
        if (message instanceof WaybillMessage ours) {
            return ours;
        }
        throw new IllegalArgumentException(message.getClass().getName() + " is not a Waybill message");
    }

    /**
     * Says that the message is fine but cannot be handled yet, because something that the consumer needs is down.
     *
     * <p>The delivery's transaction can then only roll back; an MDB just returns. The message goes back to its place
     * and uses no attempt. The consumer pauses, then probes with one message at a time until one succeeds.
     *
     * @throws jakarta.jms.IllegalStateException if the message was not received, or is acknowledged already
     */
    void notNow(String reason) throws JMSException;
}
