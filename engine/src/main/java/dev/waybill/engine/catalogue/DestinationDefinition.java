package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import java.time.Duration;

/**
 * A queue or a topic, as stored.
 *
 * @param id a queue's number in the store; never reused
 * @param owner the principal that created it
 */
record DestinationDefinition(long id, Address address, String owner, QueueSettings settings) {
    static final String KEY_PREFIX = "destination/";

    private static final int FORMAT = 1;

    static DestinationDefinition decode(byte[] stored) {
        var in = new Decoder(stored).expectVersion(FORMAT, "queue");
        return new DestinationDefinition(
                in.getLong(),
                Address.decode(in),
                in.getString(),
                QueueSettings.defaults()
                        .withMaxAttempts(in.getInt())
                        .withRetryDelay(Duration.ofNanos(in.getLong()), Duration.ofNanos(in.getLong()))
                        .withDeadLetterQueue(in.getString()));
    }

    String key() {
        return KEY_PREFIX + address.name();
    }

    byte[] encode() {
        var out = new Encoder().putByte(FORMAT).putLong(id);
        address.encode(out);
        return out.putString(owner)
                .putInt(settings.maxAttempts())
                .putLong(settings.firstRetryDelay().toNanos())
                .putLong(settings.maxRetryDelay().toNanos())
                .putString(settings.deadLetterQueue())
                .toBytes();
    }
}
