package dev.waybill.insurance.messaging;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Turns an order or an answer that has used all its attempts into a call-back, so that no change stays pending. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Destinations.DEAD_LETTERS),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "identity", propertyValue = Destinations.DEAD_LETTERS_BEAN),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "1")
        })
public class DeadLetterListener implements MessageListener {
    @Inject
    private AnswerRelay relay;

    @Override
    public void onMessage(Message message) {
        relay.relayDead(message);
    }
}
