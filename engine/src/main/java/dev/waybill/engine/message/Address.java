package dev.waybill.engine.message;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.Locale;
import java.util.UUID;

/** The name of a queue or a topic. Names are case-sensitive, and spaces around one do not count. */
public record Address(Kind kind, String name) {
    private static final String TEMPORARY_PREFIX = "system$;temporary;";

    /** Before an {@code @}, it names the outgoing queue for what is the node's own business. */
    public static final String NOTICES = "system$";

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

    /** Holds the receipts, tests and replies to temporary queues that are on their way to a node. */
    public static Address noticesFor(String node) {
        return queue(NOTICES).on(node);
    }

    /** Whether it is another node's, and so names an outgoing queue here. It must have been resolved. */
    public boolean isRemote() {
        return name.indexOf('@') >= 0;
    }

    /** Of one that is remote. */
    public String node() {
        return name.substring(name.lastIndexOf('@') + 1);
    }

    /** What a remote one is called on its own node. */
    public Address there() {
        return new Address(kind, name.substring(0, name.lastIndexOf('@')));
    }

    public Address on(String node) {
        return new Address(kind, name + "@" + node);
    }

    public boolean isNotices() {
        return name.startsWith(NOTICES + "@");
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
