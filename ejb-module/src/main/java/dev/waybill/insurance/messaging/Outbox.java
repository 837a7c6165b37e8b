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
