package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that exists. It is a queue that its topic feeds.
 *
 * @param managed whether an administrator sets its rule, and not its consumers. Its name is then its topic's own
 * @param target the plain name of the queue or topic that a managed one's messages are moved on to
 */
public record SubscriptionDefinition(
        long queueId,
        Subscription terms,
        String owner,
        boolean managed,
        @Nullable String target) {
    static final String KEY_PREFIX = "subscription/";
    static final String MANAGED_KEY_PREFIX = "subscriber/";
    private static final String TEMPORARY_KEY_PREFIX = Definitions.TEMPORARY_PREFIX + KEY_PREFIX;
    private static final int PLAIN_FORMAT = 1;

    /** It ends with the target. */
    private static final int TARGETED_FORMAT = 2;

    public static boolean isKey(String key) {
        return Stream.of(KEY_PREFIX, MANAGED_KEY_PREFIX, TEMPORARY_KEY_PREFIX).anyMatch(key::startsWith);
    }

    public static SubscriptionDefinition decode(String key, byte[] stored) {
        return new Decoder(stored).checked(in -> read(key, in));
    }

    private static SubscriptionDefinition read(String key, Decoder in) {
        int format = in.getVersion(TARGETED_FORMAT, "subscription");
        return new SubscriptionDefinition(
                in.getLong(),
                new Subscription(
                        Address.decode(in),
                        nameOf(in.getOptional(String.class), in.getString()),
                        !key.startsWith(TEMPORARY_KEY_PREFIX),
                        in.getBoolean(),
                        Selector.restore(in.getString()),
                        in.getOptional(String.class)),
                in.getString(),
                key.startsWith(MANAGED_KEY_PREFIX),
                format == TARGETED_FORMAT ? in.getString() : null);
    }

    private static @Nullable SubscriptionName nameOf(@Nullable String clientId, String name) {
        return name.isEmpty() ? null : new SubscriptionName(clientId, name);
    }

    /** Empty if it has none. */
    public String name() {
        return terms.name() == null ? "" : terms.name().name();
    }

    /** Tells it from another client's of the same name. */
    public String qualifiedName() {
        SubscriptionName name = terms.name();
        return name == null || name.clientId() == null ? name() : name.clientId() + ":" + name.name();
    }

    String key() {
        if (!terms.durable()) {
            return TEMPORARY_KEY_PREFIX + queueId;
        }
        String scope = managed
                ? terms.topic().name()
                : Objects.requireNonNullElse(requireNonNull(terms.name()).clientId(), "");
        return (managed ? MANAGED_KEY_PREFIX : KEY_PREFIX) + scope.length() + "/" + scope + "/" + name();
    }

    byte[] encode() {
        SubscriptionName name = terms.name();
        var out = new Encoder()
                .putByte(target == null ? PLAIN_FORMAT : TARGETED_FORMAT)
                .putLong(queueId);
        terms.topic().encode(out);
        out.putValue(name == null ? null : name.clientId())
                .putString(name())
                .putBoolean(terms.shared())
                .putString(terms.selector().toString())
                .putValue(terms.ignoredPublisher())
                .putString(owner);
        return (target == null ? out : out.putString(target)).toBytes();
    }
}
