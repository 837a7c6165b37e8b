package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import java.util.Objects;

/** A subscription that exists. It is a queue that its topic feeds. A durable one is stored. */
record SubscriptionDefinition(long queueId, Subscription terms, String owner) {
    static final String KEY_PREFIX = "subscription/";

    private static final int FORMAT = 1;

    static SubscriptionDefinition decode(byte[] stored) {
        var in = new Decoder(stored).expectVersion(FORMAT, "subscription");
        return new SubscriptionDefinition(
                in.getLong(),
                new Subscription(
                        Address.decode(in),
                        new SubscriptionName(in.getOptional(String.class), in.getString()),
                        true,
                        in.getBoolean(),
                        Selector.restore(in.getString()),
                        in.getOptional(String.class)),
                in.getString());
    }

    static String key(SubscriptionName name) {
        String client = Objects.requireNonNullElse(name.clientId(), "");
        return KEY_PREFIX + client.length() + "/" + client + "/" + name.name();
    }

    byte[] encode() {
        SubscriptionName name = requireNonNull(terms.name());
        var out = new Encoder().putByte(FORMAT).putLong(queueId);
        terms.topic().encode(out);
        return out.putValue(name.clientId())
                .putString(name.name())
                .putBoolean(terms.shared())
                .putString(terms.selector().toString())
                .putValue(terms.ignoredPublisher())
                .putString(owner)
                .toBytes();
    }
}
