package dev.waybill.engine.catalogue;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import java.util.Objects;

/**
 * A durable subscription, as stored. It is a queue that its topic feeds.
 *
 * @param shared whether it takes several consumers at once
 */
record SubscriptionDefinition(long queueId, SubscriptionName name, Address topic, String owner, boolean shared) {
    static final String KEY_PREFIX = "subscription/";

    private static final int FORMAT = 1;

    static SubscriptionDefinition decode(byte[] stored) {
        var in = new Decoder(stored).expectVersion(FORMAT, "subscription");
        return new SubscriptionDefinition(
                in.getLong(),
                new SubscriptionName(in.getOptional(String.class), in.getString()),
                Address.decode(in),
                in.getString(),
                in.getBoolean());
    }

    String key() {
        String client = Objects.requireNonNullElse(name.clientId(), "");
        return KEY_PREFIX + client.length() + "/" + client + "/" + name.name();
    }

    byte[] encode() {
        var out = new Encoder().putByte(FORMAT).putLong(queueId);
        topic.encode(out.putValue(name.clientId()).putString(name.name()));
        return out.putString(owner).putBoolean(shared).toBytes();
    }
}
