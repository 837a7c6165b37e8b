package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.Date;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.jspecify.annotations.Nullable;

/** AMQP has more simple types than JMS. Each becomes the narrowest of JMS's that holds every such value. */
final class Values {
    static final int MOST_MAP_ENTRIES = 1_000_000;

    private Values() {}

    static @Nullable Object toJms(@Nullable Object value) {
        if (value == null
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof Byte
                || value instanceof Short
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Float
                || value instanceof Double) {
            return value;
        } else if (value instanceof Binary binary) {
            return bytesOf(binary);
        } else if (value instanceof Symbol || value instanceof UUID) {
            return value.toString();
        } else if (value instanceof Date time) {
            return time.toInstant().toEpochMilli();
        } else if (value instanceof UnsignedByte number) {
            return number.shortValue();
        } else if (value instanceof UnsignedShort number) {
            return number.intValue();
        } else if (value instanceof UnsignedInteger number) {
            return number.longValue();
        } else if (value instanceof UnsignedLong number && number.longValue() >= 0) {
            return number.longValue();
        }
        throw invalid("JMS has no type for this " + value.getClass().getSimpleName() + ". Send it as a string");
    }

    static @Nullable Object toAmqp(@Nullable Object value) {
        return value instanceof byte[] bytes ? new Binary(bytes) : value;
    }

    static byte[] bytesOf(Binary binary) {
        return requireNonNullElse(binary.asByteArray(), new byte[0]);
    }

    static WaybillException invalid(String problem) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, problem);
    }
}
