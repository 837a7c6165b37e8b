package com.example.commands;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.Objects;

/** The application's queues. */
final class Queues {
    static final String COMMANDS = "queued-commands.commands";
    static final String FAILED = "queued-commands.failed";
    static final String ANSWERS = "queued-commands.answers";

    private Queues() {}

    static void declare(Waybill waybill) {
        waybill.declareQueue(ANSWERS, QueueSettings.defaults());
        waybill.declareQueue(FAILED, QueueSettings.defaults());
        waybill.declareQueue(
                COMMANDS,
                QueueSettings.defaults()
                        .withMaxAttempts(3)
                        .withDeadLetterQueue(FAILED)
                        .withDuplicateWindow(Duration.ofDays(1)));
    }

    /** Sends in the caller's transaction. A command that names no response queue is answered on the application's. */
    static void answer(JMSContext jms, Message command, Answer answer) throws JMSException {
        Destination responseQueue = Objects.requireNonNullElse(command.getJMSReplyTo(), jms.createQueue(ANSWERS));
        jms.createProducer()
                .setJMSCorrelationID(
                        Objects.requireNonNullElse(command.getJMSCorrelationID(), command.getJMSMessageID()))
                .send(responseQueue, Answer.JSON.write(jms, answer));
    }
}
