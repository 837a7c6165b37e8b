package dev.waybill.tests.samples.shop;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** An MDB that names its queue and its adapter in GlassFish's way, and stores each order. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/onAnEjb")
@MessageDriven(
        mappedName = "jms/Orders",
        activationConfig = @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "jmsra"))
public class Till implements MessageListener {
    @PersistenceContext
    EntityManager database;

    @Override
    public void onMessage(Message message) {
        try {
            database.persist(new Receipt(message.getBody(String.class)));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
