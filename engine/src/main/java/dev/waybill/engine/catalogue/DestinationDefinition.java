package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * A queue or a topic, as stored.
 *
 * @param id a queue's number in the store; never reused
 * @param owner the principal that created it
 */
public record DestinationDefinition(long id, Address address, String owner, QueueSettings settings, Holdings holdings) {
    static final String KEY_PREFIX = "destination/";

    /** Format 1 ends before the protections. */
    private static final int FORMAT = 2;

    static boolean isOutdated(byte[] stored) {
        return new Decoder(stored).getVersion(FORMAT, "queue") < FORMAT;
    }

    static DestinationDefinition decode(byte[] stored) {
        var in = new Decoder(stored);
        int format = in.getVersion(FORMAT, "queue");
        long id = in.getLong();
        Address address = Address.decode(in);
        String owner = in.getString();
        QueueSettings settings = QueueSettings.defaults()
                .withMaxAttempts(in.getInt())
                .withRetryDelay(Duration.ofNanos(in.getLong()), Duration.ofNanos(in.getLong()))
                .withDeadLetterQueue(in.getString());
        if (format == 1) {
            return new DestinationDefinition(id, address, owner, settings, Holdings.UNPROTECTED);
        }
        var holdings = new Holdings(in.getEnum(Holdings.Index.class), in.getBoolean(), in.getBoolean());
        settings = settings.withEncryption(in.getBoolean())
                .withRequiredSignature(in.getBoolean())
                .withAudit(in.getBoolean());
        Set<String> recipients = new HashSet<>();
        for (int left = in.getInt(); left > 0; left--) {
            recipients.add(in.getString());
        }
        return new DestinationDefinition(id, address, owner, settings.withRecipients(recipients), holdings);
    }

    DestinationDefinition with(QueueSettings changed) {
        return new DestinationDefinition(id, address, owner, changed, holdings.under(changed));
    }

    DestinationDefinition with(Holdings changed) {
        return new DestinationDefinition(id, address, owner, settings, changed);
    }

    String key() {
        return KEY_PREFIX + address.name();
    }

    byte[] encode() {
        var out = new Encoder().putByte(FORMAT).putLong(id);
        address.encode(out);
        out.putString(owner)
                .putInt(settings.maxAttempts())
                .putLong(settings.firstRetryDelay().toNanos())
                .putLong(settings.maxRetryDelay().toNanos())
                .putString(settings.deadLetterQueue())
                .putString(holdings.index().name())
                .putBoolean(holdings.allSealed())
                .putBoolean(holdings.allSigned())
                .putBoolean(settings.encrypted())
                .putBoolean(settings.requiresSignature())
                .putBoolean(settings.audited())
                .putInt(settings.recipients().size());
        settings.recipients().forEach(out::putString);
        return out.toBytes();
    }
}
