package dev.waybill.tests.samples;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Says whose message it got. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "greetings"))
public class Greeted implements MessageListener {
    @Override
    public void onMessage(Message message) {
        System.out.println("greeted through " + message.getClass().getPackageName());
    }
}
