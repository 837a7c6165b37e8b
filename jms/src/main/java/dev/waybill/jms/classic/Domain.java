package dev.waybill.jms.classic;

import jakarta.jms.JMSException;

/** Which of JMS's interfaces a session was asked for. The older two refuse each other's methods. */
enum Domain {
    ANY,
    QUEUES,
    TOPICS;

    void require(Domain needed) throws JMSException {
        if (this != ANY && this != needed) {
            throw new jakarta.jms.IllegalStateException(
                    this == QUEUES ? "A QueueSession cannot use topics" : "A TopicSession cannot use queues");
        }
    }
}
