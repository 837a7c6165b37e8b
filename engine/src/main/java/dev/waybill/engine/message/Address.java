package dev.waybill.engine.message;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.Locale;
import java.util.UUID;

/** The name of a queue or a topic. Names are case-sensitive, and spaces around one do not count. */
public record Address(Kind kind, String name) {
    private static final String TEMPORARY_PREFIX = "system$;temporary;";

    public enum Kind {
        QUEUE,
        TOPIC;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Address {
        name = name.strip();
    }

    public static Address queue(String name) {
        return new Address(Kind.QUEUE, name);
    }

    public static Address topic(String name) {
        return new Address(Kind.TOPIC, name);
    }

    public static Address newTemporary(Kind kind) {
        return new Address(kind, TEMPORARY_PREFIX + UUID.randomUUID());
    }

    public boolean isTemporary() {
        return isTemporary(name);
    }

    public static boolean isTemporary(String name) {
        return name.startsWith(TEMPORARY_PREFIX);
    }

    public static Address decode(Decoder in) {
        return new Address(in.getEnum(Kind.class), in.getString());
    }

    public void encode(Encoder out) {
        out.putString(kind.name()).putString(name);
    }

    @Override
    public String toString() {
        return kind + " '" + name + "'";
    }
}
