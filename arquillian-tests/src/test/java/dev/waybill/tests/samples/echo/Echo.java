package dev.waybill.tests.samples.echo;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageListener;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Map;

/** Answers with a new message of the same type and content, so that it has really read the body. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "echo"))
public class Echo implements MessageListener {
    @Inject
    JMSContext jms;

    @Override
    public void onMessage(Message request) {
        try {
            jms.createProducer()
                    .setJMSCorrelationID(request.getJMSMessageID())
                    .setProperty("sender", request.getStringProperty("JMSXUserID"))
                    .setProperty(
                            "doubled", request.propertyExists("number") ? 2 * request.getLongProperty("number") : 0)
                    .send(request.getJMSReplyTo(), copyOf(request));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }

    private Message copyOf(Message request) throws JMSException {
        Message copy;
        if (request instanceof TextMessage text) {
            copy = jms.createTextMessage(text.getText());
            copy.setJMSType("text");
        } else if (request instanceof BytesMessage) {
            copy = jms.createBytesMessage();
            ((BytesMessage) copy).writeBytes(request.getBody(byte[].class));
            copy.setJMSType("bytes");
        } else if (request instanceof MapMessage map) {
            copy = jms.createMapMessage();
            for (Object name : map.getBody(Map.class).keySet()) {
                ((MapMessage) copy).setObject((String) name, map.getObject((String) name));
            }
            copy.setJMSType("map");
        } else if (request instanceof StreamMessage stream) {
            copy = copyOfValues(stream);
            copy.setJMSType("stream");
        } else if (request instanceof ObjectMessage object) {
            copy = jms.createObjectMessage(object.getObject());
            copy.setJMSType("object");
        } else {
            copy = jms.createMessage();
            copy.setJMSType("none");
        }
        return copy;
    }

    private Message copyOfValues(StreamMessage stream) throws JMSException {
        StreamMessage copy = jms.createStreamMessage();
        try {
            while (true) {
                copy.writeObject(stream.readObject());
            }
        } catch (MessageEOFException end) {
            return copy;
        }
    }
}
