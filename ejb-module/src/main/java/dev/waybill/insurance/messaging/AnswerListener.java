package dev.waybill.insurance.messaging;

import dev.waybill.insurance.service.Answers;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Records the hosts' answers. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Destinations.ANSWERS),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "4")
        })
public class AnswerListener implements MessageListener {
    @Inject
    private Answers answers;

    @Inject
    private Outbox outbox;

    @Override
    public void onMessage(Message message) {
        try {
            if (!answers.record(Messages.answer(message))) {
                outbox.setAside(message);
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
