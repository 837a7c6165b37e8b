package dev.waybill.jms.message;

import dev.waybill.engine.message.Body;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes, in the formats of {@link java.io.DataOutput}.
 *
 * <p>The engine is only ever given a full array. Writes only append, so the next one moves to a new array, and a body
 * is shared without a copy.
 */
final class JmsBytesMessage extends JmsMessage implements BytesMessage {
    private static final byte[] EMPTY = {};

    /** Its position is the next byte to write or, once the body is read-only, to read. */
    private ByteBuffer buffer;

    JmsBytesMessage() {
        buffer = ByteBuffer.wrap(EMPTY);
    }

    JmsBytesMessage(Body body) {
        buffer = ByteBuffer.wrap(Objects.requireNonNullElse(body.bytes(), EMPTY));
    }

    @Override
    public void reset() {
        trim();
        buffer.rewind();
        makeBodyReadOnly();
    }

    @Override
    public long getBodyLength() throws JMSException {
        checkReadable();
        return buffer.capacity();
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return readByte() != 0;
    }

    @Override
    public byte readByte() throws JMSException {
        return toRead(Byte.BYTES).get();
    }

    @Override
    public int readUnsignedByte() throws JMSException {
        return Byte.toUnsignedInt(readByte());
    }

    @Override
    public int readUnsignedShort() throws JMSException {
        return Short.toUnsignedInt(readShort());
    }

    @Override
    public short readShort() throws JMSException {
        return toRead(Short.BYTES).getShort();
    }

    @Override
    public char readChar() throws JMSException {
        return toRead(Character.BYTES).getChar();
    }

    @Override
    public int readInt() throws JMSException {
        return toRead(Integer.BYTES).getInt();
    }

    @Override
    public long readLong() throws JMSException {
        return toRead(Long.BYTES).getLong();
    }

    @Override
    public float readFloat() throws JMSException {
        return toRead(Float.BYTES).getFloat();
    }

    @Override
    public double readDouble() throws JMSException {
        return toRead(Double.BYTES).getDouble();
    }

    @Override
    public String readUTF() throws JMSException {
        int start = toRead(Short.BYTES).position();
        int length = Short.BYTES + Short.toUnsignedInt(buffer.getShort(start));
        toRead(length);
        try {
            String text = new DataInputStream(new ByteArrayInputStream(buffer.array(), start, length)).readUTF();
            buffer.position(start + length);
            return text;
        } catch (IOException malformed) {
            throw JmsErrors.linked(Values.malformed("The next bytes are not modified UTF-8"), malformed);
        }
    }

    @Override
    public int readBytes(byte[] target) throws JMSException {
        return readBytes(target, target.length);
    }

    @Override
    public int readBytes(byte[] target, int length) throws JMSException {
        checkReadable();
        Objects.checkFromIndexSize(0, length, target.length);
        if (!buffer.hasRemaining()) {
            return -1;
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(target, 0, count);
        return count;
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        writeByte((byte) (value ? 1 : 0));
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        toWrite(Byte.BYTES).put(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        toWrite(Short.BYTES).putShort(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        toWrite(Character.BYTES).putChar(value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        toWrite(Integer.BYTES).putInt(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        toWrite(Long.BYTES).putLong(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        toWrite(Float.BYTES).putFloat(value);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        toWrite(Double.BYTES).putDouble(value);
    }

    @Override
    public void writeUTF(String value) throws JMSException {
        checkWritable();
        var encoded = new ByteArrayOutputStream();
        try {
            new DataOutputStream(encoded).writeUTF(value);
        } catch (IOException tooLong) {
            // Not linked, since its message quotes the text.
            throw Values.malformed("writeUTF takes at most 65,535 bytes of text");
        }
        writeBytes(encoded.toByteArray());
    }

    @Override
    public void writeBytes(byte[] value) throws JMSException {
        writeBytes(value, 0, value.length);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        Objects.checkFromIndexSize(offset, length, value.length);
        toWrite(length).put(value, offset, length);
    }

    @Override
    public void writeObject(Object value) throws JMSException {
        checkWritable();
        Objects.requireNonNull(value, "A BytesMessage cannot hold null");
        if (value instanceof byte[] bytes) {
            writeBytes(bytes);
        } else if (value instanceof String text) {
            writeUTF(text);
        } else if (value instanceof Boolean flag) {
            writeBoolean(flag);
        } else if (value instanceof Byte number) {
            writeByte(number);
        } else if (value instanceof Short number) {
            writeShort(number);
        } else if (value instanceof Character character) {
            writeChar(character);
        } else if (value instanceof Integer number) {
            writeInt(number);
        } else if (value instanceof Long number) {
            writeLong(number);
        } else if (value instanceof Float number) {
            writeFloat(number);
        } else if (value instanceof Double number) {
            writeDouble(number);
        } else {
            throw Values.unfitForBody(value);
        }
    }

    @Override
    Body encodeBody() {
        trim();
        return new Body(Body.Type.BYTES, isEmpty() ? null : buffer.array());
    }

    @Override
    @Nullable
    Object bodyValue() {
        reset();
        return isEmpty() ? null : buffer.array().clone();
    }

    @Override
    boolean hasBodyAssignableTo(Class<?> wanted) {
        return isEmpty() || wanted.isAssignableFrom(byte[].class);
    }

    @Override
    long roughBodyBytes() {
        return buffer.limit();
    }

    @Override
    void discardBody() {
        buffer = ByteBuffer.wrap(EMPTY);
    }

    private boolean isEmpty() {
        return buffer.capacity() == 0;
    }

    private void trim() {
        if (!isBodyReadOnly() && buffer.hasRemaining()) {
            resize(buffer.position());
        }
    }

    private void resize(int capacity) {
        buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }

    private ByteBuffer toWrite(int bytes) throws JMSException {
        checkWritable();
        if (buffer.remaining() < bytes) {
            resize(Math.max(buffer.capacity() * 2, Math.addExact(buffer.position(), bytes)));
        }
        return buffer;
    }

    private ByteBuffer toRead(int bytes) throws JMSException {
        checkReadable();
        if (buffer.remaining() < bytes) {
            throw new MessageEOFException("The value needs " + bytes + " bytes, and " + buffer.remaining() + " remain");
        }
        return buffer;
    }
}
