package dev.waybill.jms.classic;

import dev.waybill.jms.message.JmsMessages;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The part of a session that makes messages. */
abstract class MessageMaker implements Session {
    abstract void requireOpen() throws JMSException;

    @Override
    public Message createMessage() throws JMSException {
        requireOpen();
        return JmsMessages.plain();
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        requireOpen();
        return JmsMessages.bytes();
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        requireOpen();
        return JmsMessages.map();
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        requireOpen();
        return JmsMessages.stream();
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        return createObjectMessage(null);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        requireOpen();
        ObjectMessage message = JmsMessages.object();
        message.setObject(object);
        return message;
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) throws JMSException {
        requireOpen();
        TextMessage message = JmsMessages.text();
        message.setText(text);
        return message;
    }
}
