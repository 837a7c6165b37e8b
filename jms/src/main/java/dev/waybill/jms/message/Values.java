package dev.waybill.jms.message;

import dev.waybill.api.ErrorCode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The JMS conversion table for properties, map entries and stream fields. Null is read as the type's
 * {@code valueOf(String)} would read it, which for a number means an unchecked exception.
 */
final class Values {
    private Values() {}

    static boolean asBoolean(@Nullable Object value) throws JMSException {
        return value instanceof Boolean flag ? flag : Boolean.parseBoolean(text(value, "boolean"));
    }

    static byte asByte(@Nullable Object value) throws JMSException {
        return value instanceof Byte number ? number : Byte.parseByte(text(value, "byte"));
    }

    static short asShort(@Nullable Object value) throws JMSException {
        return value instanceof Short || value instanceof Byte
                ? ((Number) value).shortValue()
                : Short.parseShort(text(value, "short"));
    }

    static int asInt(@Nullable Object value) throws JMSException {
        return value instanceof Integer || value instanceof Short || value instanceof Byte
                ? ((Number) value).intValue()
                : Integer.parseInt(text(value, "int"));
    }

    static long asLong(@Nullable Object value) throws JMSException {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                ? ((Number) value).longValue()
                : Long.parseLong(text(value, "long"));
    }

    static float asFloat(@Nullable Object value) throws JMSException {
        return value instanceof Float number ? number : Float.parseFloat(text(present(value, "float"), "float"));
    }

    static double asDouble(@Nullable Object value) throws JMSException {
        return value instanceof Double || value instanceof Float
                ? ((Number) value).doubleValue()
                : Double.parseDouble(text(present(value, "double"), "double"));
    }

    static char asChar(@Nullable Object value) throws JMSException {
        Object found = present(value, "char");
        if (found instanceof Character character) {
            return character;
        }
        throw unreadable(found, "char");
    }

    static @Nullable String asString(@Nullable Object value) throws JMSException {
        if (value instanceof byte[]) {
            throw unreadable(value, "String");
        }
        return value == null ? null : value.toString();
    }

    /** Does not copy the array. */
    static byte @Nullable [] asBytes(@Nullable Object value) throws JMSException {
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        throw unreadable(value, "byte[]");
    }

    /** Copies a byte array, the one kind of value that can be changed. */
    static @Nullable Object detached(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    static byte[] slice(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    static boolean fitsProperty(@Nullable Object value) {
        return value == null
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Byte
                || value instanceof Short
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Float
                || value instanceof Double;
    }

    /** Returns the value for a map or a stream to keep. */
    static @Nullable Object forBody(@Nullable Object value) throws JMSException {
        if (value == null || value instanceof Character || value instanceof byte[] || fitsProperty(value)) {
            return detached(value);
        }
        throw unfitForBody(value);
    }

    static MessageFormatException unfitForBody(Object value) {
        return malformed("This message takes primitives, strings and byte arrays, not a "
                + value.getClass().getTypeName());
    }

    static MessageFormatException malformed(String why) {
        return new MessageFormatException(why, ErrorCode.INVALID_MESSAGE.name());
    }

    private static @Nullable String text(@Nullable Object value, String wanted) throws JMSException {
        if (value == null || value instanceof String) {
            return (String) value;
        }
        throw unreadable(value, wanted);
    }

    private static Object present(@Nullable Object value, String wanted) {
        if (value == null) {
            throw new NullPointerException("A null or missing value cannot be read as " + wanted);
        }
        return value;
    }

    private static MessageFormatException unreadable(Object value, String wanted) {
        return malformed("A value of type " + value.getClass().getSimpleName() + " cannot be read as " + wanted);
    }

    /** Counts text and byte arrays, alone or in a collection; nothing else can be large. */
    static long roughBytes(@Nullable Object value) {
        if (value instanceof Collection<?> values) {
            return values.stream().mapToLong(Values::roughBytes).sum();
        }
        return value instanceof byte[] bytes ? bytes.length : value instanceof String text ? text.length() : 0;
    }
}
