package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A queue or a topic, as stored.
 *
 * @param id a queue's number in the store; never reused
 * @param owner the principal that created it
 * @param fromFormat1 whether it is from the time when dead letters knew their origin by name alone
 */
public record DestinationDefinition(
        long id, Address address, String owner, QueueSettings settings, Holdings holdings, boolean fromFormat1) {
    static final String KEY_PREFIX = "destination/";
    private static final String TEMPORARY_KEY_PREFIX = Definitions.TEMPORARY_PREFIX + KEY_PREFIX;

    /** Format 1 ends after the retry rules. */
    private static final int FORMAT = 2;

    /** Null if the key is not a destination's. */
    public static @Nullable String nameIn(String key) {
        String prefix = key.startsWith(KEY_PREFIX) ? KEY_PREFIX : TEMPORARY_KEY_PREFIX;
        return key.startsWith(prefix) ? key.substring(prefix.length()) : null;
    }

    static boolean isOutdated(byte[] stored) {
        return new Decoder(stored).getVersion(FORMAT, "queue") < FORMAT;
    }

    public static DestinationDefinition decode(byte[] stored) {
        return new Decoder(stored).checked(DestinationDefinition::read);
    }

    private static DestinationDefinition read(Decoder in) {
        int format = in.getVersion(FORMAT, "queue");
        long id = in.getLong();
        Address address = Address.decode(in);
        String owner = in.getString();
        QueueSettings settings = QueueSettings.defaults()
                .withMaxAttempts(in.getInt())
                .withRetryDelay(Duration.ofNanos(in.getLong()), Duration.ofNanos(in.getLong()))
                .withDeadLetterQueue(in.getString());
        if (format == 1) {
            return new DestinationDefinition(id, address, owner, settings, Holdings.UNPROTECTED, true);
        }
        var holdings = new Holdings(in.getEnum(Holdings.Index.class), in.getBoolean(), in.getBoolean());
        boolean fromFormat1 = in.getBoolean();
        Set<String> recipients = Set.copyOf(in.getAll(Decoder::getString));
        Map<String, String> texts = new HashMap<>();
        in.getValues().forEach((name, text) -> texts.put(name, String.valueOf(text)));
        QueueSettings all = settings.withRecipients(recipients).over(QueueSettings.parse(texts));
        return new DestinationDefinition(id, address, owner, all, holdings, fromFormat1);
    }

    /** Whether the letter died here, and not in an earlier queue of this name. */
    public boolean isOriginOf(DeadLetter letter) {
        return letter.originId() == 0 ? fromFormat1 : letter.originId() == id;
    }

    /** Whether it is one of the node's own queues, which can only be read. */
    public boolean isSystem() {
        return SystemQueues.contains(address.name());
    }

    DestinationDefinition with(QueueSettings changed) {
        return new DestinationDefinition(id, address, owner, changed, holdings.under(changed), fromFormat1);
    }

    DestinationDefinition with(Holdings changed) {
        return new DestinationDefinition(id, address, owner, settings, changed, fromFormat1);
    }

    String key() {
        return (address.isTemporary() ? TEMPORARY_KEY_PREFIX : KEY_PREFIX) + address.name();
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
                .putBoolean(fromFormat1)
                .putInt(settings.recipients().size());
        settings.recipients().forEach(out::putString);
        return out.putValues(otherSettings()).toBytes();
    }

    /** By name and as text, so that a new setting needs no new format. Those at their defaults are left out. */
    private Map<String, String> otherSettings() {
        Map<String, Object> defaults = QueueSettings.defaults().asMap();
        Map<String, String> texts = new HashMap<>();
        // That drops the retry rules.
        QueueSettings.defaults()
                .declaredOver(settings)
                .withRecipients(Set.of())
                .asMap()
                .forEach((name, value) -> {
                    if (!value.equals(defaults.get(name))) {
                        texts.put(name, value.toString());
                    }
                });
        return texts;
    }
}
