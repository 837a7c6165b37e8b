package dev.waybill.tests.samples;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Without its selector it would take every order. The descriptor of its WAR holds the misspelt name. */
@MessageDriven(
        activationConfig = {@ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "orders")})
public class MisspeltProperty implements MessageListener {
    @Override
    public void onMessage(Message message) {}
}
