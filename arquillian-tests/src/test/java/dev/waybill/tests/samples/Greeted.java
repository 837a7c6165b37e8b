package dev.waybill.tests.samples;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Says whose message it got. */
@JMSDestinationDefinition(
        name = "java:app/jms/greetings",
        interfaceName = "jakarta.jms.Queue",
        resourceAdapter = "#waybill",
        className = "dev.waybill.jms.WaybillQueue",
        properties = "name=greetings")
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/greetings"))
public class Greeted implements MessageListener {
    @Override
    public void onMessage(Message message) {
        System.out.println("greeted through " + message.getClass().getPackageName());
    }
}
