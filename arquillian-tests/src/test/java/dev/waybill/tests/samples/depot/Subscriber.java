package dev.waybill.tests.samples.depot;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "prices"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "connectionFactoryLookup", propertyValue = "java:app/jms/billing"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "rises"),
            @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "change > 0")
        })
public class Subscriber extends Worker implements MessageListener {
    @Override
    void work(String body, int count, Message message) {
        report(body);
    }
}
