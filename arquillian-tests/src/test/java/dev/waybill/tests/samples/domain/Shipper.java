package dev.waybill.tests.samples.domain;

import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(mappedName = "java:app/jms/packed")
public class Shipper implements MessageListener {
    @Inject
    @JMSConnectionFactory("java:app/jms/shop")
    JMSContext jms;

    @Override
    public void onMessage(Message message) {
        jms.createProducer().send(jms.createQueue("shipped"), message);
    }
}
