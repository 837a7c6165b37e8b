package dev.waybill.tests.samples;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** A user's MDB, with no vendor descriptor, that takes its time to pass a message from "in" to "out". */
@JMSConnectionFactoryDefinition(name = "java:app/jms/relay", resourceAdapter = "waybill")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "in"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class SlowRelay implements MessageListener {
    @Inject
    @JMSConnectionFactory("java:app/jms/relay")
    JMSContext jms;

    @Override
    public void onMessage(Message message) {
        System.out.println("relay began");
        try {
            Thread.sleep(5000);
        } catch (InterruptedException e) {
            throw new EJBException(e);
        }
        jms.createProducer().send(jms.createQueue("out"), message);
        System.out.println("relay ended");
    }
}
