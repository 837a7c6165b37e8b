package dev.waybill.insurance.messaging;

import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.domain.Order;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;

/** Sends in the caller's transaction. One member's messages form a group, so they are handled in order. */
@ApplicationScoped
public class Outbox {
    @Inject
    @JMSConnectionFactory(Destinations.CONNECTION_FACTORY)
    private JMSContext jms;

    /**
     * Enlists the queue in the transaction. Call it before locking a member: Payara commits resources in the order that
     * they joined, so the order is then queued before the lock lets the member's next one through.
     */
    public void join() {
        jms.createProducer();
    }

    public void publish(Order order) {
        Messages.send(jms, order);
    }

    public void reply(Answer answer) {
        Messages.send(jms, answer);
    }

    /** Keeps a message that the application can do nothing with, for an operator to look at. */
    public void setAside(Message stray) {
        jms.createProducer().send(jms.createQueue(Destinations.STRAYS), stray);
    }
}
