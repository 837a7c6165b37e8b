package dev.waybill.reactive.connector;

import io.smallrye.reactive.messaging.providers.impl.ConnectorConfig;
import jakarta.enterprise.inject.spi.DeploymentException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.reactive.messaging.spi.ConnectorFactory;

/** One channel's {@code mp.messaging} settings. One that is unknown or invalid fails the deployment by its full name. */
final class ChannelSettings {
    static final String QUEUE = "queue";
    static final String TOPIC = "topic";
    static final String SUBSCRIPTION = "subscription";
    static final String DURABLE = "durable";
    static final String SELECTOR = "selector";
    static final String IN_FLIGHT = "max-in-flight";
    static final String PRIORITY = "priority";
    static final String DELAY = "delay-millis";
    static final String TIME_TO_LIVE = "time-to-live-millis";
    static final String PERSISTENT = "persistent";
    static final String FACTORY = "connection-factory";

    private static final String STOP_WAIT = "stop-wait-millis";
    private static final List<String> INCOMING =
            List.of(QUEUE, TOPIC, SUBSCRIPTION, DURABLE, SELECTOR, IN_FLIGHT, STOP_WAIT, FACTORY);
    private static final List<String> OUTGOING =
            List.of(QUEUE, TOPIC, PRIORITY, DELAY, TIME_TO_LIVE, PERSISTENT, STOP_WAIT, FACTORY);
    private static final Set<String> SMALLRYES = Set.of(
            "connector",
            "type",
            "channel-name",
            "enabled",
            "broadcast",
            "merge",
            "concurrency",
            "pausable",
            "initially-paused");

    private final Config config;
    private final String channel;
    private final String prefix;
    private final Map<String, String> values = new HashMap<>();
    private final Duration stopWait;

    private ChannelSettings(Config config, String direction, List<String> known) {
        this.config = config;
        // With 'concurrency', SmallRye makes copies of a channel and numbers them.
        channel = config.getValue(ConnectorFactory.CHANNEL_NAME_ATTRIBUTE, String.class)
                .replaceFirst("\\$\\d+$", "");
        prefix = ConnectorConfig.channelPrefix(direction, channel);
        config.getPropertyNames().forEach(typed -> take(typed, known));
        // These overrule other spellings, and include what a source holds but does not list.
        known.forEach(name -> read(name).ifPresent(value -> values.put(name, value)));
        if (values.containsKey(QUEUE) && values.containsKey(TOPIC)) {
            throw invalid(TOPIC, "cannot be set beside " + QUEUE);
        }
        stopWait = Duration.ofMillis(number(STOP_WAIT, 0, 3_600_000, 30_000));
    }

    static ChannelSettings incoming(Config config) {
        return new ChannelSettings(config, ConnectorFactory.INCOMING_PREFIX, INCOMING);
    }

    static ChannelSettings outgoing(Config config) {
        return new ChannelSettings(config, ConnectorFactory.OUTGOING_PREFIX, OUTGOING);
    }

    String channel() {
        return channel;
    }

    boolean isTopic() {
        return values.containsKey(TOPIC);
    }

    /** The name of the queue or topic. */
    String destination() {
        return text(TOPIC).or(() -> text(QUEUE)).orElse(channel);
    }

    String connectionFactory() {
        return text(FACTORY).orElse("java:comp/DefaultJMSConnectionFactory");
    }

    Duration stopWait() {
        return stopWait;
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    long number(String name, long least, long most, long otherwise) {
        String text = text(name).orElse(Long.toString(otherwise));
        long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
        if (number < least || number > most) {
            throw invalid(name, "must be a whole number from " + least + " to " + most + ", not '" + text + "'");
        }
        return number;
    }

    /** Stricter than MicroProfile Config, which takes a mistyped 'true' for false. */
    boolean isTrueOrUnset(String name) {
        String text = text(name).orElse("true");
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid(name, "must be true or false, not '" + text + "'");
        }
        return Boolean.parseBoolean(text);
    }

    DeploymentException invalid(String name, String problem) {
        return new DeploymentException("The setting " + prefix + name + " " + problem);
    }

    DeploymentException refused(String name, Exception cause) {
        var failure = invalid(name, "is wrong. " + cause.getMessage());
        failure.addSuppressed(cause);
        return failure;
    }

    private void take(String typed, List<String> known) {
        String name = plain(typed);
        if (known.contains(name)) {
            read(typed).ifPresent(value -> values.put(name, value));
            return;
        }
        ConfigValue found = config.getConfigValue(typed);
        boolean forAllChannels = found.getName().startsWith(ConnectorFactory.CONNECTOR_PREFIX);
        boolean forTheOtherDirection = forAllChannels && (INCOMING.contains(name) || OUTGOING.contains(name));
        if (!isSmallRyes(name) && !forTheOtherDirection && !belongsToALongerChannel(name)) {
            throw new DeploymentException("The setting " + (forAllChannels ? found.getName() : prefix + typed)
                    + " is unknown. This channel takes " + String.join(", ", known) + ".");
        }
    }

    /** SmallRye reads only its own spelling, so another would be ignored. */
    private boolean isSmallRyes(String name) {
        return SMALLRYES.contains(name) && config.getConfigValue(name).getRawValue() != null;
    }

    /** In the environment, the queue of the channel 'a-b' looks like the setting 'b-queue' of the channel 'a'. */
    private boolean belongsToALongerChannel(String name) {
        String own = plain(prefix);
        String whole = own + name;
        return StreamSupport.stream(config.getConfigSources().spliterator(), false)
                .flatMap(source -> source.getPropertyNames().stream())
                .map(ChannelSettings::plain)
                .filter(key -> key.endsWith("-connector"))
                .map(key -> key.substring(0, key.length() - "connector".length()))
                .anyMatch(other -> other.length() > own.length() && whole.startsWith(other));
    }

    private Optional<String> read(String name) {
        return config.getOptionalValue(name, String.class).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** One spelling for a file's names and the environment's. */
    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-");
    }
}
