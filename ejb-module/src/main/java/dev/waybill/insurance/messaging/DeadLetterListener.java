package dev.waybill.insurance.messaging;

import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.service.Answers;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.lang.System.Logger.Level;
import java.util.Optional;

/** Turns an order or an answer that has used all its attempts into a call-back, so that no change stays pending. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Destinations.DEAD_LETTERS),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "1")
        })
public class DeadLetterListener implements MessageListener {
    private static final System.Logger LOG = System.getLogger(DeadLetterListener.class.getName());

    @Inject
    private Answers answers;

    @Inject
    private Outbox outbox;

    @Override
    public void onMessage(Message message) {
        try {
            Optional<Answer> failure = Messages.failure(message);
            if (failure.isPresent() && answers.record(failure.get())) {
                LOG.log(
                        Level.WARNING,
                        "Change " + failure.get().reference() + ": "
                                + failure.get().verdict().reason());
            } else {
                outbox.setAside(message);
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
