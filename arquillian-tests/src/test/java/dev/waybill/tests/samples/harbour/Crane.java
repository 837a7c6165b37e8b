package dev.waybill.tests.samples.harbour;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Lands each arrival, and says at which delivery. Only a first delivery stalls. */
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/arrivals"))
public class Crane implements MessageListener {
    @Inject
    JMSContext jms;

    @Override
    public void onMessage(Message message) {
        try {
            String text = message.getBody(String.class);
            jms.createProducer()
                    .send(jms.createQueue(Harbour.LANDED), text + "#" + message.getIntProperty("JMSXDeliveryCount"));
            if (!message.getJMSRedelivered()) {
                Stall.enlistAsTold(text);
            }
        } catch (Exception e) {
            throw new EJBException(e);
        }
    }
}
