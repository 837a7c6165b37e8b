package dev.waybill.adapter.inbound;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import jakarta.resource.spi.InvalidPropertyException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An MDB's activation properties, each as a value of its type. A misspelt or invalid one is refused by name. */
final class ActivationProperties {
    private static final List<String> OURS = List.of(
            "destinationLookup",
            "destinationType",
            "connectionFactoryLookup",
            "messageSelector",
            "acknowledgeMode",
            "subscriptionDurability",
            "subscriptionName",
            "clientId",
            "identity",
            "user",
            "password",
            "concurrency",
            "maxAttempts",
            "retryDelay",
            "maxRetryDelay",
            "deadLetterQueue");

    /** Other providers' names, and the properties that the server itself reads. */
    private static final List<String> TOLERATED = List.of(
            "destination",
            "userName",
            "maxSession",
            "maxSessions",
            "endpointPoolMaxSize",
            "useJNDI",
            TransactionTimeout.PROPERTY,
            "resourceAdapter",
            "MaxPoolSize",
            "SteadyPoolSize",
            "PoolResizeQuantity",
            "MaxWaitTimeInMillis",
            "PoolIdleTimeoutInSeconds",
            "SingletonBeanPool");

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String bean;

    /** What the server has set overrides the declaration, because it has expanded the variables. */
    ActivationProperties(String bean, Map<String, String> declared, Map<String, String> fromServer) {
        this.bean = bean;
        // WildFly drops a name in another case.
        values.putAll(declared);
        values.values().removeIf(value -> value.contains("${"));
        values.putAll(fromServer);
    }

    void requireKnown(Set<String> names) throws InvalidPropertyException {
        for (String name : names) {
            if (Stream.concat(OURS.stream(), TOLERATED.stream()).noneMatch(name::equalsIgnoreCase)) {
                throw invalid("'" + name + "'", "is unknown. Waybill has " + String.join(", ", OURS));
            }
        }
    }

    /** The first of these names that has a value, or else the first. */
    String firstGiven(String... names) {
        return Stream.of(names)
                .filter(name -> !text(name).isEmpty())
                .findFirst()
                .orElse(names[0]);
    }

    /** Empty if it is not set. */
    String text(String name) {
        return exactText(name).strip();
    }

    String exactText(String name) {
        return values.getOrDefault(name, "");
    }

    /** The choice as it is listed here, whatever its case; the first if it is not set. */
    String oneOf(String name, String... choices) throws InvalidPropertyException {
        String value = text(name).isEmpty() ? choices[0] : text(name);
        return Stream.of(choices)
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> invalid(name, "must be " + choices[0] + " or " + choices[1] + ", not '" + value + "'"));
    }

    Optional<Integer> count(String name, int most) throws InvalidPropertyException {
        String value = text(name);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        long count = value.matches("\\d{1,10}") ? Long.parseLong(value) : 0;
        if (count < 1 || count > most) {
            throw invalid(name, "must be from 1 to " + most + ", not '" + value + "'");
        }
        return Optional.of((int) count);
    }

    /** A bare number is refused: providers disagree on its unit. */
    Optional<Duration> duration(String name) throws InvalidPropertyException {
        try {
            return Optional.of(text(name)).filter(value -> !value.isEmpty()).map(Quantities::duration);
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    InvalidPropertyException invalid(String name, String problem) {
        return new InvalidPropertyException(
                bean + ": the activation property " + name + " " + problem, ErrorCode.INVALID_SETTING.name());
    }
}
