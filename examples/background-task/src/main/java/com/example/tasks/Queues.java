package com.example.tasks;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;

/** The application's queues. Every message is just a task's id. */
final class Queues {
    static final String WORK = "background-task.work";
    static final String FAILED = "background-task.failed";
    static final String EXPIRED = "background-task.expired";

    private Queues() {}

    static void declare(Waybill waybill) {
        // These two only write to the database, so they wait out its outages: a try each minute, for a week.
        QueueSettings patient = QueueSettings.defaults().withMaxAttempts(7 * 24 * 60);
        waybill.declareQueue(FAILED, patient);
        waybill.declareQueue(EXPIRED, patient);
        waybill.declareQueue(WORK, QueueSettings.defaults().withMaxAttempts(3).withDeadLetterQueue(FAILED));
    }

    static String taskId(Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException e) {
            // To log it and return would acknowledge the message.
            throw new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
        }
    }
}
