package dev.waybill.api;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Optional;

/**
 * What MSMQ calls acknowledgments: messages that tell a sender what became of one of theirs. A receipt's correlation id is
 * the original's id, and its {@code JMSReplyTo} the original's destination. The flags and codes are MSMQ's.
 */
public final class Receipts {
    public static final int ARRIVED = 1;
    public static final int RECEIVED = 2;
    public static final int NOT_ARRIVED = 4;
    public static final int NOT_RECEIVED = 8;
    public static final int ALL = ARRIVED | RECEIVED | NOT_ARRIVED | NOT_RECEIVED;

    /** The property that holds the name of a receipt's {@link Kind}. */
    public static final String CLASS = "JMS_Waybill_ReceiptClass";

    /** The property that holds its {@link Kind#code}, as an {@code int}. */
    public static final String CODE = "JMS_Waybill_ReceiptCode";

    /** A receipt's class. A send that its own node refuses gets an exception, and no receipt. */
    public enum Kind {
        /** Of a traced message's hop. No flag asks for it. */
        REPORT(0x0001, 0),
        REACH_QUEUE(0x0002, ARRIVED),
        /** A consumer has committed it. */
        RECEIVE(0x4000, RECEIVED),
        /** Its time to reach the queue, or to live, ended before its transaction committed or its node answered. */
        REACH_QUEUE_TIMEOUT(0x8002, NOT_ARRIVED),
        /** It was sent from SQL or to another node, and its destination or a recipient is missing or will not take it. */
        BAD_DESTINATION_QUEUE(0x8000, NOT_ARRIVED),
        /** It was sent from SQL, and found its queue or a subscription full. Or it is more than another node's queue can ever hold. */
        QUEUE_EXCEED_QUOTA(0x8003, NOT_ARRIVED),
        /** An operator took it out of an outgoing queue. */
        PURGED(0x8001, NOT_ARRIVED),
        ACCESS_DENIED(0x8004, NOT_ARRIVED),
        BAD_SIGNATURE(0x8006, NOT_ARRIVED),
        BAD_ENCRYPTION(0x8007, NOT_ARRIVED),
        /** It is express, and its queue is transactional. */
        NOT_TRANSACTIONAL_MESSAGE(0x800A, NOT_ARRIVED),
        QUEUE_DELETED(0xC000, NOT_RECEIVED),
        QUEUE_PURGED(0xC001, NOT_RECEIVED),
        /** Its time to live ended in the queue. */
        RECEIVE_TIMEOUT(0xC002, NOT_RECEIVED),
        /** A consumer rejected it, or its attempts ran out. */
        RECEIVE_REJECTED(0xC004, NOT_RECEIVED);

        private final int code;
        private final int flag;

        Kind(int code, int flag) {
            this.code = code;
            this.flag = flag;
        }

        public int code() {
            return code;
        }

        /** The flag that asks for it. */
        public int flag() {
            return flag;
        }

        /** A negative receipt carries the original's body, unless that was encrypted. */
        public boolean isNegative() {
            return flag >= NOT_ARRIVED;
        }
    }

    private Receipts() {}

    /** Empty for a message that is no receipt. */
    public static Optional<Kind> kindOf(Message message) throws JMSException {
        return Optional.ofNullable(message.getStringProperty(CLASS)).map(Kind::valueOf);
    }
}
