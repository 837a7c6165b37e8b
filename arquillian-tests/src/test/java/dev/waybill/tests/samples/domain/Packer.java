package dev.waybill.tests.samples.domain;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/orders"))
public class Packer implements MessageListener {
    @Inject
    JMSContext jms;

    @Override
    public void onMessage(Message message) {
        jms.createProducer().send(jms.createQueue("packed"), message);
    }
}
