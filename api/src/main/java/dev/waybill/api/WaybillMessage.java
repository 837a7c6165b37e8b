package dev.waybill.api;

import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Every message that Waybill delivers is one of these. */
public interface WaybillMessage extends Message {
    /** The property that says when the message entered its queue, as a {@code long} of milliseconds since the epoch. */
    String ARRIVED_TIME = "JMS_Waybill_ArrivedTime";

    /** In a journal, the property that says when the copy was made, likewise. */
    String JOURNAL_TIME = "JMS_Waybill_JournalTime";

    /** In a queue's or a topic's journal, the property that names the principal who consumed the message. */
    String JOURNAL_CONSUMER = "JMS_Waybill_JournalConsumer";

    /** In a topic's journal, the property that names the subscription that it was consumed from. */
    String JOURNAL_SUBSCRIPTION = "JMS_Waybill_JournalSubscription";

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

    /**
     * Says that no further attempt can help. When the delivery is committed or acknowledged, the message becomes a dead
     * letter that quotes the reason, and the rest of the transaction commits. A rollback undoes this.
     *
     * @throws jakarta.jms.IllegalStateException if the message was not received, is acknowledged already, or is from a
     *     journal or one of the system's queues
     */
    void reject(String reason) throws JMSException;
}
