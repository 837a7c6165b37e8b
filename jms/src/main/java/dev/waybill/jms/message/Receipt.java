package dev.waybill.jms.message;

import jakarta.jms.JMSException;

/** A message's link to the delivery that brought it. */
public interface Receipt {
    /** For a message that is new or browsed. */
    Receipt NONE = new Receipt() {
        @Override
        public void acknowledge() {}

        @Override
        public void notNow(String reason) throws JMSException {
            throw new jakarta.jms.IllegalStateException("Only a message that a consumer received can be put off");
        }
    };

    void acknowledge() throws JMSException;

    void notNow(String reason) throws JMSException;

    default void reject(String reason) throws JMSException {
        throw new jakarta.jms.IllegalStateException("Only a message that a consumer received can be rejected");
    }
}
