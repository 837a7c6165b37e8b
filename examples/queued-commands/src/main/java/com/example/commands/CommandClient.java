package com.example.commands;

import dev.waybill.api.Options;
import dev.waybill.api.Selectors;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.Optional;

/** The client's side. It needs only queues, so it works while the database is down. */
@Dependent
class CommandClient {
    @Inject
    private JMSContext jms;

    /** Durable on return. Calling it again with the same id queues nothing, so a caller that is unsure just retries. */
    void queue(String id, Command command) {
        jms.createProducer()
                .setProperty(Options.DUPLICATE_KEY, id)
                // One group, so that this client's commands run in the order in which it queued them.
                .setProperty("JMSXGroupID", "http")
                .setJMSCorrelationID(id)
                .setJMSReplyTo(responseQueue())
                .send(jms.createQueue(Queues.COMMANDS), Command.JSON.write(jms, command));
    }

    /** Leaves the answer on the response queue, so that it is not lost with a response that never arrives. */
    Optional<Answer> answerTo(String id) throws JMSException {
        try (QueueBrowser browser = jms.createBrowser(responseQueue(), Selectors.byCorrelationId(id))) {
            Enumeration<?> answers = browser.getEnumeration();
            return answers.hasMoreElements()
                    ? Optional.of(Answer.JSON.read((Message) answers.nextElement()))
                    : Optional.empty();
        }
    }

    /** Returns false if there is no answer. */
    boolean discardAnswerTo(String id) {
        try (JMSConsumer consumer = jms.createConsumer(responseQueue(), Selectors.byCorrelationId(id))) {
            return consumer.receiveNoWait() != null;
        }
    }

    private Queue responseQueue() {
        return jms.createQueue(Queues.ANSWERS);
    }
}
