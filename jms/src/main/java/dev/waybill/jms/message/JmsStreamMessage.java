package dev.waybill.jms.message;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Body;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.StreamMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Typed values in order, which are decoded when first read. A read that fails does not move on. */
final class JmsStreamMessage extends JmsMessage implements StreamMessage {
    private static final int BETWEEN_FIELDS = -1;

    private @Nullable List<@Nullable Object> fields;
    private byte @Nullable [] encoded;
    private int next;

    /** How much of the next field {@link #readBytes} has handed out. */
    private int bytesRead = BETWEEN_FIELDS;

    JmsStreamMessage() {}

    JmsStreamMessage(Body body) {
        encoded = body.bytes();
    }

    @Override
    public void reset() {
        next = 0;
        bytesRead = BETWEEN_FIELDS;
        makeBodyReadOnly();
    }

    @Override
    public boolean readBoolean() throws JMSException {
        boolean value = Values.asBoolean(wholeField());
        next++;
        return value;
    }

    @Override
    public byte readByte() throws JMSException {
        byte value = Values.asByte(wholeField());
        next++;
        return value;
    }

    @Override
    public short readShort() throws JMSException {
        short value = Values.asShort(wholeField());
        next++;
        return value;
    }

    @Override
    public char readChar() throws JMSException {
        char value = Values.asChar(wholeField());
        next++;
        return value;
    }

    @Override
    public int readInt() throws JMSException {
        int value = Values.asInt(wholeField());
        next++;
        return value;
    }

    @Override
    public long readLong() throws JMSException {
        long value = Values.asLong(wholeField());
        next++;
        return value;
    }

    @Override
    public float readFloat() throws JMSException {
        float value = Values.asFloat(wholeField());
        next++;
        return value;
    }

    @Override
    public double readDouble() throws JMSException {
        double value = Values.asDouble(wholeField());
        next++;
        return value;
    }

    @Override
    public @Nullable String readString() throws JMSException {
        String value = Values.asString(wholeField());
        next++;
        return value;
    }

    @Override
    public @Nullable Object readObject() throws JMSException {
        Object value = Values.detached(wholeField());
        next++;
        return value;
    }

    @Override
    public int readBytes(byte[] target) throws JMSException {
        byte[] field = Values.asBytes(field());
        if (field == null || bytesRead == field.length) {
            finishField();
            return -1;
        }
        int offset = Math.max(bytesRead, 0);
        int count = Math.min(target.length, field.length - offset);
        System.arraycopy(field, offset, target, 0, count);
        if (count < target.length) {
            finishField();
        } else {
            bytesRead = offset + count;
        }
        return count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        append(value);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        append(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        append(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        append(value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        append(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        append(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        append(value);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        append(value);
    }

    @Override
    public void writeString(@Nullable String value) throws JMSException {
        append(value);
    }

    @Override
    public void writeBytes(byte @Nullable [] value) throws JMSException {
        append(Values.detached(value));
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        append(Values.slice(value, offset, length));
    }

    @Override
    public void writeObject(@Nullable Object value) throws JMSException {
        append(Values.forBody(value));
    }

    @Override
    Body encodeBody() {
        if (encoded == null && fields != null && !fields.isEmpty()) {
            var encoder = new Encoder();
            fields.forEach(encoder::putValue);
            encoded = encoder.toBytes();
        }
        return new Body(Body.Type.STREAM, encoded);
    }

    @Override
    Object bodyValue() throws JMSException {
        throw Values.malformed("A StreamMessage's body is read one field at a time, not as a whole");
    }

    @Override
    long roughBodyBytes() {
        return Values.roughBytes(encoded != null ? encoded : fields);
    }

    @Override
    void discardBody() {
        fields = null;
        encoded = null;
    }

    private void append(@Nullable Object value) throws JMSException {
        checkWritable();
        fields().add(value);
        encoded = null;
    }

    private void finishField() {
        next++;
        bytesRead = BETWEEN_FIELDS;
    }

    private @Nullable Object wholeField() throws JMSException {
        Object field = field();
        if (bytesRead != BETWEEN_FIELDS) {
            throw Values.malformed("A byte array is partly read: call readBytes until it does not fill the buffer");
        }
        return field;
    }

    private @Nullable Object field() throws JMSException {
        checkReadable();
        if (next == fields().size()) {
            throw new MessageEOFException("The stream has no more fields");
        }
        return fields().get(next);
    }

    private List<@Nullable Object> fields() throws JMSException {
        if (fields == null) {
            fields = encoded == null ? new ArrayList<>() : decode(encoded);
        }
        return fields;
    }

    private static List<@Nullable Object> decode(byte[] encoded) throws JMSException {
        try {
            return new Decoder(encoded).getValuesToTheEnd();
        } catch (WaybillException damaged) {
            throw JmsErrors.toJms(damaged);
        }
    }
}
