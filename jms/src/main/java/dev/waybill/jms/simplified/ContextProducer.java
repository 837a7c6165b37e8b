package dev.waybill.jms.simplified;

import static dev.waybill.jms.error.Unchecked.call;
import static dev.waybill.jms.error.Unchecked.run;

import dev.waybill.api.ErrorCode;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageProducer;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options, headers and properties that a run of sends has in common. */
final class ContextProducer implements JMSProducer {
    private final SessionContext context;
    private final Set<String> propertyNames = new LinkedHashSet<>();

    /** A message keeps the properties, so that they follow a message's rules for names and conversions. */
    private @Nullable Message template;

    private boolean disableMessageId;
    private boolean disableTimestamp;
    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLive = Message.DEFAULT_TIME_TO_LIVE;
    private long deliveryDelay = Message.DEFAULT_DELIVERY_DELAY;
    private @Nullable CompletionListener completionListener;

    ContextProducer(SessionContext context) {
        this.context = context;
    }

    @Override
    public JMSProducer send(@Nullable Destination destination, @Nullable Message message) {
        if (message == null) {
            throw new MessageFormatRuntimeException("The message is null", ErrorCode.INVALID_MESSAGE.name());
        }
        if (destination == null) {
            throw new InvalidDestinationRuntimeException(
                    "The destination is null", ErrorCode.NO_SUCH_DESTINATION.name());
        }
        run(() -> {
            MessageProducer sender = context.sender();
            applyTemplate(message);
            sender.setDisableMessageID(disableMessageId);
            sender.setDisableMessageTimestamp(disableTimestamp);
            sender.setDeliveryDelay(deliveryDelay);
            if (completionListener == null) {
                sender.send(destination, message, deliveryMode, priority, timeToLive);
            } else {
                sender.send(destination, message, deliveryMode, priority, timeToLive, completionListener);
            }
        });
        return this;
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable String body) {
        return send(destination, context.createTextMessage(body));
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
        MapMessage message = context.createMapMessage();
        if (body != null) {
            body.forEach((name, value) -> run(() -> message.setObject(name, value)));
        }
        return send(destination, message);
    }

    @Override
    public JMSProducer send(Destination destination, byte @Nullable [] body) {
        BytesMessage message = context.createBytesMessage();
        if (body != null) {
            run(() -> message.writeBytes(body));
        }
        return send(destination, message);
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Serializable body) {
        return send(destination, context.createObjectMessage(body));
    }

    @Override
    public JMSProducer setDisableMessageID(boolean disableMessageId) {
        this.disableMessageId = disableMessageId;
        return this;
    }

    @Override
    public boolean getDisableMessageID() {
        return disableMessageId;
    }

    @Override
    public JMSProducer setDisableMessageTimestamp(boolean disableTimestamp) {
        this.disableTimestamp = disableTimestamp;
        return this;
    }

    @Override
    public boolean getDisableMessageTimestamp() {
        return disableTimestamp;
    }

    @Override
    public JMSProducer setDeliveryMode(int deliveryMode) {
        require(
                deliveryMode == DeliveryMode.PERSISTENT || deliveryMode == DeliveryMode.NON_PERSISTENT,
                "The delivery mode must be PERSISTENT or NON_PERSISTENT",
                deliveryMode);
        this.deliveryMode = deliveryMode;
        return this;
    }

    @Override
    public int getDeliveryMode() {
        return deliveryMode;
    }

    @Override
    public JMSProducer setPriority(int priority) {
        require(priority >= 0 && priority <= 9, "The priority must be 0 to 9", priority);
        this.priority = priority;
        return this;
    }

    @Override
    public int getPriority() {
        return priority;
    }

    @Override
    public JMSProducer setTimeToLive(long timeToLive) {
        require(timeToLive >= 0, "The time to live must be 0 or more", timeToLive);
        this.timeToLive = timeToLive;
        return this;
    }

    @Override
    public long getTimeToLive() {
        return timeToLive;
    }

    @Override
    public JMSProducer setDeliveryDelay(long deliveryDelay) {
        require(deliveryDelay >= 0, "The delivery delay must be 0 or more", deliveryDelay);
        this.deliveryDelay = deliveryDelay;
        return this;
    }

    @Override
    public long getDeliveryDelay() {
        return deliveryDelay;
    }

    @Override
    public JMSProducer setAsync(@Nullable CompletionListener completionListener) {
        this.completionListener = completionListener;
        return this;
    }

    @Override
    public @Nullable CompletionListener getAsync() {
        return completionListener;
    }

    @Override
    public JMSProducer setProperty(String name, boolean value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, byte value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, short value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, int value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, long value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, float value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, double value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable String value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable Object value) {
        run(() -> template().setObjectProperty(name, value));
        propertyNames.add(name);
        return this;
    }

    @Override
    public JMSProducer clearProperties() {
        run(() -> template().clearProperties());
        propertyNames.clear();
        return this;
    }

    @Override
    public boolean propertyExists(String name) {
        return propertyNames.contains(name);
    }

    @Override
    public Set<String> getPropertyNames() {
        return Collections.unmodifiableSet(propertyNames);
    }

    @Override
    public boolean getBooleanProperty(String name) {
        return call(() -> template().getBooleanProperty(name));
    }

    @Override
    public byte getByteProperty(String name) {
        return call(() -> template().getByteProperty(name));
    }

    @Override
    public short getShortProperty(String name) {
        return call(() -> template().getShortProperty(name));
    }

    @Override
    public int getIntProperty(String name) {
        return call(() -> template().getIntProperty(name));
    }

    @Override
    public long getLongProperty(String name) {
        return call(() -> template().getLongProperty(name));
    }

    @Override
    public float getFloatProperty(String name) {
        return call(() -> template().getFloatProperty(name));
    }

    @Override
    public double getDoubleProperty(String name) {
        return call(() -> template().getDoubleProperty(name));
    }

    @Override
    public @Nullable String getStringProperty(String name) {
        return call(() -> template().getStringProperty(name));
    }

    @Override
    public @Nullable Object getObjectProperty(String name) {
        return call(() -> template().getObjectProperty(name));
    }

    @Override
    public JMSProducer setJMSCorrelationIDAsBytes(byte[] correlationId) {
        run(() -> template().setJMSCorrelationIDAsBytes(correlationId));
        return this;
    }

    @Override
    public byte[] getJMSCorrelationIDAsBytes() {
        return call(() -> template().getJMSCorrelationIDAsBytes());
    }

    @Override
    public JMSProducer setJMSCorrelationID(@Nullable String correlationId) {
        run(() -> template().setJMSCorrelationID(correlationId));
        return this;
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return call(() -> template().getJMSCorrelationID());
    }

    @Override
    public JMSProducer setJMSType(@Nullable String type) {
        run(() -> template().setJMSType(type));
        return this;
    }

    @Override
    public @Nullable String getJMSType() {
        return call(() -> template().getJMSType());
    }

    @Override
    public JMSProducer setJMSReplyTo(@Nullable Destination replyTo) {
        run(() -> template().setJMSReplyTo(replyTo));
        return this;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return call(() -> template().getJMSReplyTo());
    }

    private Message template() {
        if (template == null) {
            template = context.createMessage();
        }
        return template;
    }

    private void applyTemplate(Message message) throws JMSException {
        if (template == null) {
            return;
        }
        for (String name : propertyNames) {
            message.setObjectProperty(name, template.getObjectProperty(name));
        }
        if (template.getJMSCorrelationID() != null) {
            message.setJMSCorrelationID(template.getJMSCorrelationID());
        }
        if (template.getJMSType() != null) {
            message.setJMSType(template.getJMSType());
        }
        if (template.getJMSReplyTo() != null) {
            message.setJMSReplyTo(template.getJMSReplyTo());
        }
    }

    private static void require(boolean valid, String rule, long value) {
        if (!valid) {
            throw new JMSRuntimeException(rule + ", not " + value, ErrorCode.INVALID_SETTING.name());
        }
    }
}
