package dev.waybill.tests.samples.declared;

import dev.waybill.api.Waybill;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Notes whom it acts as, and always fails, so that it shows how many attempts its queue gives. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "parcels.EU"),
            @ActivationConfigProperty(propertyName = "identity", propertyValue = "courier")
        })
public class Courier implements MessageListener {
    @Inject
    Waybill waybill;

    @Inject
    Porter porter;

    @Override
    public void onMessage(Message message) {
        porter.seen().add(waybill.principal() + " " + porter.principal());
        throw new IllegalStateException("always fails");
    }
}
