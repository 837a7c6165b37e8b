package dev.waybill.tests.samples.doors;

import dev.waybill.api.Waybill;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** An MDB that does, as {@code app:doors/errands}, the operation that a message names. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "errands"),
            @ActivationConfigProperty(propertyName = "identity", propertyValue = "errands")
        })
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Errands implements MessageListener {
    static final BlockingQueue<String> OUTCOMES = new LinkedBlockingQueue<>();

    @Resource
    ConnectionFactory factory;

    @Override
    @SuppressWarnings("unchecked")
    public void onMessage(Message message) {
        try (JMSContext jms = factory.createContext()) {
            OUTCOMES.add(InJava.attempt(jms, Waybill.of(factory), message.getBody(Map.class)));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
