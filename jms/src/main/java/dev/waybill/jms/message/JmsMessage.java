package dev.waybill.jms.message;

import dev.waybill.api.WaybillException;
import dev.waybill.api.WaybillMessage;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Enumeration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message with headers and properties but no body, and the base of those with one. For one thread at a time. */
class JmsMessage implements WaybillMessage {
    private final MessageProperties properties = new MessageProperties();
    private Receipt receipt = Receipt.NONE;
    private boolean bodyReadOnly;

    private @Nullable String id;
    private long timestamp;
    private @Nullable String correlationId;
    private @Nullable Destination replyTo;
    private @Nullable Destination destination;
    private int deliveryMode = DEFAULT_DELIVERY_MODE;
    private boolean redelivered;
    private @Nullable String type;
    private long expiration;
    private long deliveryTime;
    private int priority = DEFAULT_PRIORITY;

    /** Returns the body in bytes that will not change. */
    Body encodeBody() throws JMSException {
        return Body.NONE;
    }

    /** Returns what {@link #getBody} gives, or null if there is no body. */
    @Nullable
    Object bodyValue() throws JMSException {
        return null;
    }

    long roughBodyBytes() {
        return 0;
    }

    void discardBody() {}

    final void markReceived(
            dev.waybill.engine.message.Message message,
            int deliveryCount,
            Map<String, Object> engineProperties,
            Receipt receipt) {
        Address replyAddress = message.replyTo();
        id = message.id();
        timestamp = message.sentAt();
        correlationId = message.correlationId();
        replyTo = replyAddress == null ? null : Destinations.fromAddress(replyAddress);
        destination = Destinations.fromAddress(message.destination());
        deliveryMode = message.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
        redelivered = deliveryCount > 1;
        type = message.type();
        expiration = message.expiresAt();
        deliveryTime = message.deliverAt();
        priority = message.priority();
        properties.markReceived(message.properties(), deliveryCount, engineProperties);
        bodyReadOnly = true;
        this.receipt = receipt;
    }

    final dev.waybill.engine.message.Message snapshot(SendHeaders headers) throws JMSException {
        try {
            return new dev.waybill.engine.message.Message(
                    headers.id(),
                    Destinations.toAddress(headers.destination()),
                    headers.sentAt(),
                    headers.deliverAt(),
                    headers.expiresAt(),
                    headers.priority(),
                    headers.persistent(),
                    correlationId,
                    replyTo == null ? null : Destinations.toAddress(replyTo, "JMSReplyTo"),
                    type,
                    properties.snapshot(),
                    encodeBody());
        } catch (WaybillException unencodable) {
            throw JmsErrors.toJms(unencodable);
        }
    }

    final MessageProperties properties() {
        return properties;
    }

    final void makeBodyReadOnly() {
        bodyReadOnly = true;
    }

    final boolean isBodyReadOnly() {
        return bodyReadOnly;
    }

    final void checkWritable() throws JMSException {
        if (bodyReadOnly) {
            throw new MessageNotWriteableException("The body is read-only until clearBody()");
        }
    }

    /** Bytes and streams are written or read, never both at once. */
    final void checkReadable() throws JMSException {
        if (!bodyReadOnly) {
            throw new MessageNotReadableException("The body is write-only until reset()");
        }
    }

    @Override
    public void acknowledge() throws JMSException {
        receipt.acknowledge();
    }

    @Override
    public void notNow(String reason) throws JMSException {
        receipt.notNow(reason);
    }

    @Override
    public void reject(String reason) throws JMSException {
        receipt.reject(reason);
    }

    @Override
    public void clearBody() {
        discardBody();
        bodyReadOnly = false;
    }

    @Override
    public <T> @Nullable T getBody(Class<T> wanted) throws JMSException {
        Object body = bodyValue();
        if (body != null && !wanted.isInstance(body)) {
            throw Values.malformed(
                    "The body is a " + body.getClass().getTypeName() + ", not a " + wanted.getTypeName());
        }
        return wanted.cast(body);
    }

    @Override
    @SuppressWarnings("rawtypes") // The interface declares it so.
    public boolean isBodyAssignableTo(Class wanted) throws JMSException {
        return hasBodyAssignableTo(wanted);
    }

    boolean hasBodyAssignableTo(Class<?> wanted) throws JMSException {
        try {
            Object body = bodyValue();
            return body == null || wanted.isInstance(body);
        } catch (MessageFormatException unreadable) {
            return false;
        }
    }

    @Override
    public @Nullable String getJMSMessageID() {
        return id;
    }

    @Override
    public void setJMSMessageID(@Nullable String id) {
        this.id = id;
    }

    @Override
    public long getJMSTimestamp() {
        return timestamp;
    }

    @Override
    public void setJMSTimestamp(long timestamp) {
        this.timestamp = timestamp;
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return correlationId;
    }

    @Override
    public void setJMSCorrelationID(@Nullable String correlationId) {
        this.correlationId = correlationId;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return replyTo;
    }

    @Override
    public void setJMSReplyTo(@Nullable Destination replyTo) {
        this.replyTo = replyTo;
    }

    @Override
    public @Nullable Destination getJMSDestination() {
        return destination;
    }

    @Override
    public void setJMSDestination(@Nullable Destination destination) {
        this.destination = destination;
    }

    @Override
    public int getJMSDeliveryMode() {
        return deliveryMode;
    }

    @Override
    public void setJMSDeliveryMode(int deliveryMode) {
        this.deliveryMode = deliveryMode;
    }

    @Override
    public boolean getJMSRedelivered() {
        return redelivered;
    }

    @Override
    public void setJMSRedelivered(boolean redelivered) {
        this.redelivered = redelivered;
    }

    @Override
    public @Nullable String getJMSType() {
        return type;
    }

    @Override
    public void setJMSType(@Nullable String type) {
        this.type = type;
    }

    @Override
    public long getJMSExpiration() {
        return expiration;
    }

    @Override
    public void setJMSExpiration(long expiration) {
        this.expiration = expiration;
    }

    @Override
    public long getJMSDeliveryTime() {
        return deliveryTime;
    }

    @Override
    public void setJMSDeliveryTime(long deliveryTime) {
        this.deliveryTime = deliveryTime;
    }

    @Override
    public int getJMSPriority() {
        return priority;
    }

    @Override
    public void setJMSPriority(int priority) {
        this.priority = priority;
    }

    @Override
    public byte[] getJMSCorrelationIDAsBytes() {
        throw noNativeCorrelationId();
    }

    @Override
    public void setJMSCorrelationIDAsBytes(byte[] correlationId) {
        throw noNativeCorrelationId();
    }

    /** JMS specifies this answer for a provider whose correlation ids are only text. */
    private static UnsupportedOperationException noNativeCorrelationId() {
        return new UnsupportedOperationException(
                "Waybill's correlation ids are text: use the String form of JMSCorrelationID");
    }

    @Override
    public void clearProperties() {
        properties.clear();
    }

    @Override
    public boolean propertyExists(String name) {
        return properties.contains(name);
    }

    @Override
    public Enumeration<String> getPropertyNames() {
        return properties.names();
    }

    @Override
    public boolean getBooleanProperty(String name) throws JMSException {
        return Values.asBoolean(properties.get(name));
    }

    @Override
    public byte getByteProperty(String name) throws JMSException {
        return Values.asByte(properties.get(name));
    }

    @Override
    public short getShortProperty(String name) throws JMSException {
        return Values.asShort(properties.get(name));
    }

    @Override
    public int getIntProperty(String name) throws JMSException {
        return Values.asInt(properties.get(name));
    }

    @Override
    public long getLongProperty(String name) throws JMSException {
        return Values.asLong(properties.get(name));
    }

    @Override
    public float getFloatProperty(String name) throws JMSException {
        return Values.asFloat(properties.get(name));
    }

    @Override
    public double getDoubleProperty(String name) throws JMSException {
        return Values.asDouble(properties.get(name));
    }

    @Override
    public @Nullable String getStringProperty(String name) throws JMSException {
        return Values.asString(properties.get(name));
    }

    @Override
    public @Nullable Object getObjectProperty(String name) {
        return properties.get(name);
    }

    @Override
    public void setBooleanProperty(String name, boolean value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setByteProperty(String name, byte value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setShortProperty(String name, short value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setIntProperty(String name, int value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setLongProperty(String name, long value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setFloatProperty(String name, float value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setDoubleProperty(String name, double value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setStringProperty(String name, @Nullable String value) throws JMSException {
        properties.set(name, value);
    }

    @Override
    public void setObjectProperty(String name, @Nullable Object value) throws JMSException {
        properties.set(name, value);
    }

    /** Leaves out the properties and the body, since this ends up in logs. */
    @Override
    public String toString() {
        return getClass().getSimpleName() + "[id=" + id + ", destination=" + destination + "]";
    }
}
