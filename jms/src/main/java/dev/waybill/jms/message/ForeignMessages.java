package dev.waybill.jms.message;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Enumeration;

/** Copies another provider's message, through the JMS interfaces alone. */
final class ForeignMessages {
    private ForeignMessages() {}

    static JmsMessage copy(Message foreign) throws JMSException {
        JmsMessage copy = withBodyOf(foreign);
        copy.setJMSCorrelationID(foreign.getJMSCorrelationID());
        copy.setJMSReplyTo(foreign.getJMSReplyTo());
        copy.setJMSType(foreign.getJMSType());
        for (Enumeration<?> names = foreign.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            // Some providers allow names, such as content-type, that JMS does not.
            copy.properties().setWithAnyName(name, foreign.getObjectProperty(name));
        }
        return copy;
    }

    private static JmsMessage withBodyOf(Message foreign) throws JMSException {
        if (foreign instanceof TextMessage text) {
            var copy = new JmsTextMessage();
            copy.setText(text.getText());
            return copy;
        } else if (foreign instanceof ObjectMessage object) {
            var copy = new JmsObjectMessage();
            copy.setObject(object.getObject());
            return copy;
        } else if (foreign instanceof BytesMessage bytes) {
            return copyBytes(bytes);
        } else if (foreign instanceof MapMessage map) {
            return copyMap(map);
        } else if (foreign instanceof StreamMessage stream) {
            return copyStream(stream);
        }
        return new JmsMessage();
    }

    private static JmsMessage copyBytes(BytesMessage foreign) throws JMSException {
        var copy = new JmsBytesMessage();
        byte[] chunk = new byte[8192];
        foreign.reset();
        for (int length = foreign.readBytes(chunk); length > 0; length = foreign.readBytes(chunk)) {
            copy.writeBytes(chunk, 0, length);
        }
        foreign.reset();
        return copy;
    }

    private static JmsMessage copyMap(MapMessage foreign) throws JMSException {
        var copy = new JmsMapMessage();
        for (Enumeration<?> names = foreign.getMapNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            copy.setObject(name, foreign.getObject(name));
        }
        return copy;
    }

    private static JmsMessage copyStream(StreamMessage foreign) throws JMSException {
        var copy = new JmsStreamMessage();
        foreign.reset();
        try {
            while (true) {
                copy.writeObject(foreign.readObject());
            }
        } catch (MessageEOFException end) {
            // A stream has no other way to say where it ends.
            foreign.reset();
            return copy;
        }
    }
}
