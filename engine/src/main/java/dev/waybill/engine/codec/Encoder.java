package dev.waybill.engine.codec;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes values that {@link Decoder} reads back. Equal values always give equal bytes. */
public final class Encoder {
    private ByteBuffer buffer;

    public Encoder() {
        this(64);
    }

    public Encoder(int expectedBytes) {
        buffer = ByteBuffer.allocate(expectedBytes);
    }

    public Encoder putByte(int value) {
        room(Byte.BYTES).put((byte) value);
        return this;
    }

    public Encoder putBoolean(boolean value) {
        return putByte(value ? 1 : 0);
    }

    public Encoder putInt(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Encoder putLong(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Encoder putBytes(byte[] value) {
        room(Integer.BYTES + value.length).putInt(value.length).put(value);
        return this;
    }

    public Encoder putString(String value) {
        return putBytes(Utf8.encode(value));
    }

    /** Writes a type tag and then the value: null, a boxed primitive, a string or a byte array. */
    public Encoder putValue(@Nullable Object value) {
        if (value == null) {
            return putByte(Tags.NULL);
        } else if (value instanceof String text) {
            return putByte(Tags.STRING).putString(text);
        } else if (value instanceof byte[] bytes) {
            return putByte(Tags.BYTES).putBytes(bytes);
        } else if (value instanceof Boolean flag) {
            return putByte(Tags.BOOLEAN).putBoolean(flag);
        } else if (value instanceof Byte number) {
            return putByte(Tags.BYTE).putByte(number);
        } else if (value instanceof Short number) {
            return putByte(Tags.SHORT).putInt(number);
        } else if (value instanceof Character character) {
            return putByte(Tags.CHAR).putInt(character);
        } else if (value instanceof Integer number) {
            return putByte(Tags.INT).putInt(number);
        } else if (value instanceof Long number) {
            return putByte(Tags.LONG).putLong(number);
        } else if (value instanceof Float number) {
            return putByte(Tags.FLOAT).putInt(Float.floatToRawIntBits(number));
        } else if (value instanceof Double number) {
            return putByte(Tags.DOUBLE).putLong(Double.doubleToRawLongBits(number));
        }
        throw new WaybillException(
                ErrorCode.INVALID_MESSAGE,
                "A message cannot hold a " + value.getClass().getName());
    }

    /** Writes what {@link #putValue} does, short of the bytes themselves, which the caller adds without another copy. */
    public Encoder putValueUpToBytes(byte @Nullable [] value) {
        return value == null ? putByte(Tags.NULL) : putByte(Tags.BYTES).putInt(value.length);
    }

    public static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Writes named values, sorted by the bytes of their names. */
    public Encoder putValues(Map<String, ? extends @Nullable Object> values) {
        var sorted = new TreeMap<byte[], @Nullable Object>(Arrays::compareUnsigned);
        values.forEach((name, value) -> sorted.put(Utf8.encode(name), value));
        putInt(sorted.size());
        sorted.forEach((name, value) -> putBytes(name).putValue(value));
        return this;
    }

    public <T> Encoder putAll(Collection<T> items, BiConsumer<T, Encoder> put) {
        putInt(items.size());
        items.forEach(item -> put.accept(item, this));
        return this;
    }

    public int sizeBytes() {
        return buffer.position();
    }

    public byte[] toBytes() {
        return buffer.hasRemaining() ? Arrays.copyOf(buffer.array(), buffer.position()) : buffer.array();
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            // A large last value fits exactly, so toBytes need not copy it again.
            int capacity = Math.max(buffer.capacity() * 2, Math.addExact(buffer.position(), bytes));
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer;
    }
}
