package dev.waybill.door.amqp;

import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.UnsignedLong;

/** AMQP's ids have four types and JMS's one, so the mapping puts the type in the text. A reply's id then comes back as it was sent. */
final class Ids {
    private static final String ID = "ID:";
    private static final Pattern TYPED = Pattern.compile("(?s)ID:AMQP_(NO_PREFIX|STRING|UUID|ULONG|BINARY):(.*)");

    private Ids() {}

    static String toMessageId(Object id) {
        return id instanceof String text && !text.startsWith(ID) ? "ID:AMQP_NO_PREFIX:" + text : toCorrelationId(id);
    }

    static String toCorrelationId(Object id) {
        if (id instanceof String text) {
            return TYPED.matcher(text).matches() ? "ID:AMQP_STRING:" + text : text;
        } else if (id instanceof UUID) {
            return "ID:AMQP_UUID:" + id;
        } else if (id instanceof UnsignedLong) {
            return "ID:AMQP_ULONG:" + id;
        } else if (id instanceof Binary binary) {
            return "ID:AMQP_BINARY:" + HexFormat.of().withUpperCase().formatHex(Values.bytesOf(binary));
        }
        throw Values.invalid("An id is a string, a UUID, an unsigned long or binary, not a "
                + id.getClass().getSimpleName());
    }

    static Object toAmqp(String id) {
        Matcher typed = TYPED.matcher(id);
        if (!typed.matches()) {
            return id;
        }
        String value = typed.group(2);
        try {
            return switch (typed.group(1)) {
                case "UUID" -> UUID.fromString(value);
                case "ULONG" -> UnsignedLong.valueOf(Long.parseUnsignedLong(value));
                case "BINARY" -> new Binary(HexFormat.of().parseHex(value));
                default -> value;
            };
        } catch (IllegalArgumentException onlyLooksTyped) {
            return id;
        }
    }
}
