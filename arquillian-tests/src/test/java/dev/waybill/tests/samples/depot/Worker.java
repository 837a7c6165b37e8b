package dev.waybill.tests.samples.depot;

import jakarta.ejb.EJBException;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;

/** What the depot's MDBs share. They report by sending, so a report that rolled back is never seen. */
public abstract class Worker {
    @Inject
    JMSContext jms;

    abstract void work(String body, int count, Message message) throws Exception;

    public void onMessage(Message message) {
        try {
            work(message.getBody(String.class), message.getIntProperty("JMSXDeliveryCount"), message);
        } catch (Exception e) {
            throw new EJBException(e);
        }
    }

    void report(String text) {
        jms.createProducer().send(jms.createQueue(Reports.QUEUE), text);
    }
}
