package dev.waybill.insurance.messaging;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Records the hosts' answers. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Destinations.ANSWERS),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "identity", propertyValue = Destinations.ANSWERS_BEAN),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "4")
        })
public class AnswerListener implements MessageListener {
    @Inject
    private AnswerRelay relay;

    @Override
    public void onMessage(Message message) {
        relay.relay(message);
    }
}
