package dev.waybill.jms.message;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Body;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named values, which are decoded when first read. */
final class JmsMapMessage extends JmsMessage implements MapMessage {
    private @Nullable Map<String, @Nullable Object> entries;
    private byte @Nullable [] encoded;

    JmsMapMessage() {}

    JmsMapMessage(Body body) {
        encoded = body.bytes();
    }

    @Override
    public boolean getBoolean(String name) throws JMSException {
        return Values.asBoolean(entries().get(name));
    }

    @Override
    public byte getByte(String name) throws JMSException {
        return Values.asByte(entries().get(name));
    }

    @Override
    public short getShort(String name) throws JMSException {
        return Values.asShort(entries().get(name));
    }

    @Override
    public char getChar(String name) throws JMSException {
        return Values.asChar(entries().get(name));
    }

    @Override
    public int getInt(String name) throws JMSException {
        return Values.asInt(entries().get(name));
    }

    @Override
    public long getLong(String name) throws JMSException {
        return Values.asLong(entries().get(name));
    }

    @Override
    public float getFloat(String name) throws JMSException {
        return Values.asFloat(entries().get(name));
    }

    @Override
    public double getDouble(String name) throws JMSException {
        return Values.asDouble(entries().get(name));
    }

    @Override
    public @Nullable String getString(String name) throws JMSException {
        return Values.asString(entries().get(name));
    }

    @Override
    public byte @Nullable [] getBytes(String name) throws JMSException {
        return Values.asBytes(getObject(name));
    }

    @Override
    public @Nullable Object getObject(String name) throws JMSException {
        return Values.detached(entries().get(name));
    }

    @Override
    public Enumeration<String> getMapNames() throws JMSException {
        return Collections.enumeration(List.copyOf(entries().keySet()));
    }

    @Override
    public boolean itemExists(String name) throws JMSException {
        return entries().containsKey(name);
    }

    @Override
    public void setBoolean(String name, boolean value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setByte(String name, byte value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setShort(String name, short value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setChar(String name, char value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setInt(String name, int value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setLong(String name, long value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setFloat(String name, float value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setDouble(String name, double value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setString(String name, @Nullable String value) throws JMSException {
        put(name, value);
    }

    @Override
    public void setBytes(String name, byte @Nullable [] value) throws JMSException {
        put(name, Values.detached(value));
    }

    @Override
    public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
        put(name, Values.slice(value, offset, length));
    }

    @Override
    public void setObject(String name, @Nullable Object value) throws JMSException {
        put(name, Values.forBody(value));
    }

    @Override
    Body encodeBody() {
        if (encoded == null && entries != null && !entries.isEmpty()) {
            encoded = new Encoder().putValues(entries).toBytes();
        }
        return new Body(Body.Type.MAP, encoded);
    }

    @Override
    @Nullable
    Object bodyValue() throws JMSException {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        entries().forEach((name, value) -> copy.put(name, Values.detached(value)));
        return copy.isEmpty() ? null : copy;
    }

    @Override
    long roughBodyBytes() {
        return Values.roughBytes(encoded != null || entries == null ? encoded : entries.values());
    }

    @Override
    void discardBody() {
        entries = null;
        encoded = null;
    }

    private void put(@Nullable String name, @Nullable Object value) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("A map entry needs a name");
        }
        checkWritable();
        entries().put(name, value);
        encoded = null;
    }

    private Map<String, @Nullable Object> entries() throws JMSException {
        if (entries == null) {
            try {
                entries = encoded == null ? new LinkedHashMap<>() : new Decoder(encoded).getValues();
            } catch (WaybillException damaged) {
                throw JmsErrors.toJms(damaged);
            }
        }
        return entries;
    }
}
