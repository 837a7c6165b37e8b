package dev.waybill.insurance.messaging;

import dev.waybill.insurance.domain.Host;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Keeps the retirement host up to date. It has its own subscription, so an outage there delays nothing else. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Destinations.ORDERS),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(
                    propertyName = "subscriptionName",
                    propertyValue = Destinations.RETIREMENT_SUBSCRIPTION),
            @ActivationConfigProperty(propertyName = "identity", propertyValue = Destinations.RETIREMENT_BEAN),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "16")
        })
public class RetirementHostListener implements MessageListener {
    @Inject
    private HostRelay relay;

    @Override
    public void onMessage(Message message) {
        relay.relay(Host.RETIREMENT, message);
    }
}
