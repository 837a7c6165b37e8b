package dev.waybill.tests.samples.depot;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Collects what the other beans report, in order. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "reports"),
            @ActivationConfigProperty(propertyName = "concurrency", propertyValue = "1")
        })
public class Reports extends Worker implements MessageListener {
    static final String QUEUE = "reports";
    static final List<String> SEEN = new CopyOnWriteArrayList<>();

    @Override
    void work(String body, int count, Message message) throws JMSException {
        SEEN.add(
                message.propertyExists("JMS_Waybill_DeadLetterAttempts")
                        ? body + " is dead after " + message.getIntProperty("JMS_Waybill_DeadLetterAttempts")
                        : body);
    }
}
