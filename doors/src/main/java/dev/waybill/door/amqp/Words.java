package dev.waybill.door.amqp;

import dev.waybill.engine.message.Body;
import java.util.Arrays;
import java.util.List;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** The symbols that the JMS mapping, and the clients that follow it, add to AMQP. */
final class Words {
    static final Symbol SOLE_CONNECTION = Symbol.valueOf("sole-connection-for-container");
    static final Symbol ANONYMOUS_RELAY = Symbol.valueOf("ANONYMOUS-RELAY");
    static final Symbol DELAYED_DELIVERY = Symbol.valueOf("DELAYED_DELIVERY");
    static final Symbol SHARED_SUBSCRIPTIONS = Symbol.valueOf("SHARED-SUBS");
    static final Symbol OPEN_FAILED = Symbol.valueOf("amqp:connection-establishment-failed");
    static final Symbol PRODUCT = Symbol.valueOf("product");

    static final Symbol QUEUE = Symbol.valueOf("queue");
    static final Symbol TOPIC = Symbol.valueOf("topic");
    static final Symbol TEMPORARY_QUEUE = Symbol.valueOf("temporary-queue");
    static final Symbol TEMPORARY_TOPIC = Symbol.valueOf("temporary-topic");
    static final Symbol SHARED = Symbol.valueOf("shared");
    static final Symbol GLOBAL = Symbol.valueOf("global");
    static final Symbol COPY = Symbol.valueOf("copy");
    static final Symbol LOCAL_TRANSACTIONS = Symbol.valueOf("amqp:local-transactions");

    static final Symbol MESSAGE_TYPE = Symbol.valueOf("x-opt-jms-msg-type");
    static final Symbol DESTINATION_TYPE = Symbol.valueOf("x-opt-jms-dest");
    static final Symbol REPLY_TO_TYPE = Symbol.valueOf("x-opt-jms-reply-to");
    static final Symbol DELIVERY_TIME = Symbol.valueOf("x-opt-delivery-time");

    /** The body types, each at the number that {@link #MESSAGE_TYPE} gives it. */
    static final List<Body.Type> BODY_TYPES =
            List.of(Body.Type.NONE, Body.Type.OBJECT, Body.Type.MAP, Body.Type.BYTES, Body.Type.STREAM, Body.Type.TEXT);

    static final String SERIALIZED = "application/x-java-serialized-object";
    static final String OCTETS = "application/octet-stream";

    // The properties that stand for AMQP's own fields.
    static final String GROUP_SEQUENCE = "JMSXGroupSeq";
    static final String REPLY_TO_GROUP = "JMS_AMQP_REPLY_TO_GROUP_ID";
    static final String CONTENT_TYPE = "contentType";
    static final String CONTENT_ENCODING = "contentEncoding";

    private Words() {}

    static boolean has(Symbol @Nullable [] symbols, Symbol wanted) {
        return symbols != null && Arrays.asList(symbols).contains(wanted);
    }
}
