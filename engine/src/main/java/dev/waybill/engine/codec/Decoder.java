package dev.waybill.engine.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. No length is trusted: anything malformed is reported as damage. */
public final class Decoder {
    private final ByteBuffer buffer;

    public Decoder(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    /** For a record whose values have rules of their own. One that breaks them is damage too, and no caller's mistake. */
    public <T> T checked(Function<Decoder, T> fields) {
        try {
            return fields.apply(this);
        } catch (IllegalArgumentException | WaybillException e) {
            if (e instanceof WaybillException known
                    && (known.code() == ErrorCode.STORE_DAMAGED || known.code() == ErrorCode.UNKNOWN_FORMAT)) {
                throw e;
            }
            throw new WaybillException(ErrorCode.STORE_DAMAGED, "A stored record is malformed: " + e.getMessage(), e);
        }
    }

    /** For a record that has had only one format. */
    public Decoder expectVersion(int expected, String record) {
        getVersion(expected, record);
        return this;
    }

    /** Reads the version byte that begins a stored record, and refuses one that this release does not know. */
    public int getVersion(int newest, String record) {
        int version = getByte();
        if (version < 1 || version > newest) {
            throw new WaybillException(
                    ErrorCode.UNKNOWN_FORMAT,
                    "A stored %s has format %d, and this release reads format %d".formatted(record, version, newest));
        }
        return version;
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    public byte getByte() {
        return need(Byte.BYTES).get();
    }

    public boolean getBoolean() {
        return getByte() != 0;
    }

    public int getInt() {
        return need(Integer.BYTES).getInt();
    }

    public long getLong() {
        return need(Long.BYTES).getLong();
    }

    public byte[] getBytes() {
        int length = getInt();
        need(length);
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    public String getString() {
        return new String(getBytes(), UTF_8);
    }

    /** Reads a constant that was stored by its name. */
    public <E extends Enum<E>> E getEnum(Class<E> type) {
        String name = getString();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException unknown) {
            throw damaged("an unknown " + type.getSimpleName());
        }
    }

    public @Nullable Object getValue() {
        int tag = getByte();
        return switch (tag) {
            case Tags.NULL -> null;
            case Tags.STRING -> getString();
            case Tags.BYTES -> getBytes();
            case Tags.BOOLEAN -> getBoolean();
            case Tags.BYTE -> getByte();
            case Tags.SHORT -> (short) getInt();
            case Tags.CHAR -> (char) getInt();
            case Tags.INT -> getInt();
            case Tags.LONG -> getLong();
            case Tags.FLOAT -> Float.intBitsToFloat(getInt());
            case Tags.DOUBLE -> Double.longBitsToDouble(getLong());
            default -> throw damaged("the unknown type tag " + tag);
        };
    }

    /** Reads a tagged value that is absent or of the given type. */
    public <T> @Nullable T getOptional(Class<T> type) {
        Object value = getValue();
        if (value != null && !type.isInstance(value)) {
            throw damaged("a value that is not a " + type.getSimpleName());
        }
        return type.cast(value);
    }

    public <T> T getRequired(Class<T> type) {
        T value = getOptional(type);
        if (value == null) {
            throw damaged("no value where one is required");
        }
        return value;
    }

    /** The fields of a stream's body. */
    public List<@Nullable Object> getValuesToTheEnd() {
        List<@Nullable Object> values = new ArrayList<>();
        while (hasMore()) {
            values.add(getValue());
        }
        return values;
    }

    public Map<String, @Nullable Object> getValues() {
        return getValues(Integer.MAX_VALUE);
    }

    public Map<String, @Nullable Object> getValues(int most) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int left = getCount(most); left > 0; left--) {
            String name = getString();
            if (values.containsKey(name)) {
                throw damaged("one name twice");
            }
            values.put(name, getValue());
        }
        return values;
    }

    public <T> List<T> getAll(Function<Decoder, T> get) {
        return getAll(Integer.MAX_VALUE, get);
    }

    public <T> List<T> getAll(int most, Function<Decoder, T> get) {
        int count = getCount(most);
        List<T> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(get.apply(this));
        }
        return items;
    }

    private int getCount(int most) {
        int count = getInt();
        if (count < 0 || count > most) {
            throw damaged("a list of " + count + ", where " + most + " is the most");
        }
        return count;
    }

    private ByteBuffer need(int bytes) {
        if (bytes < 0 || bytes > buffer.remaining()) {
            throw damaged("a length of " + bytes + " where " + buffer.remaining() + " bytes remain");
        }
        return buffer;
    }

    public static WaybillException damaged(String found) {
        return new WaybillException(ErrorCode.STORE_DAMAGED, "A stored record is malformed: it has " + found);
    }
}
