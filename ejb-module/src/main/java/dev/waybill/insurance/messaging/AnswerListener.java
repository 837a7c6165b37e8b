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

    @Override
    public void onMessage(Message message) {
        try {
            Answer answer = Messages.answer(message);
            if (!answers.record(answer)) {
                throw new EJBException("Change " + answer.reference() + " is not in the database yet");
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
