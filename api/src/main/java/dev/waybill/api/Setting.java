package dev.waybill.api;

import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one table of a queue's settings: each one's name, its default, how its text is read, and which values it takes. */
enum Setting {
    MAX_ATTEMPTS("maxAttempts", 10, Quantities::count),
    FIRST_RETRY_DELAY("firstRetryDelay", Duration.ofSeconds(1), Quantities::duration),
    MAX_RETRY_DELAY("maxRetryDelay", Duration.ofMinutes(1), Quantities::duration),
    DEAD_LETTER_QUEUE("deadLetterQueue", Waybill.DEAD_LETTER_QUEUE, String::strip),
    DELAY_SESSION_RETRIES("delaySessionRetries", false, Quantities::flag),
    DROP_EXPIRED("dropExpired", false, Quantities::flag),
    ENCRYPTED("encrypted", false, Quantities::flag),
    REQUIRE_SIGNATURE("requireSignature", false, Quantities::flag),
    AUDITED("audited", false, Quantities::flag),
    RECIPIENTS("recipients", Set.of(), Setting::names),
    LABEL("label", "", String::strip),
    CATEGORY("category", new UUID(0, 0), Quantities::guid),
    PUBLIC("public", false, Quantities::flag),
    IGNORE_CASE("ignoreCase", false, Quantities::flag),
    TRANSACTIONAL("transactional", false, Quantities::flag),
    MAX_BYTES("maxBytes", Quantities.UNLIMITED, Quantities::bytes),
    SEND_ENABLED("sendEnabled", true, Quantities::flag),
    RECEIVE_ENABLED("receiveEnabled", true, Quantities::flag),
    JOURNAL("journal", false, Quantities::flag),
    JOURNAL_MAX_BYTES("journalMaxBytes", Quantities.UNLIMITED, Quantities::bytes),
    JOURNAL_MAX_AGE("journalMaxAge", Duration.ZERO, Quantities::duration),
    HISTORY("history", Duration.ZERO, Quantities::duration),
    DUPLICATE_WINDOW("duplicateWindow", Duration.ofHours(1), Quantities::duration),
    REQUIRE_SUBSCRIBER("requireSubscriber", false, Quantities::flag);

    private static final int LABEL_CHARS = 124;
    private static final Duration LONGEST = Duration.ofDays(36_500);

    final String key;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a value.
    final Object byDefault;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a method reference.
    private final Function<String, Object> reader;

    Setting(String key, Object byDefault, Function<String, Object> reader) {
        this.key = key;
        this.byDefault = byDefault;
        this.reader = reader;
    }

    /** Ignores case and separators. An MDB's {@code retryDelay} is taken too. */
    static Setting named(String typed) {
        String wanted = typed.replaceAll("[-_.\\s]", "");
        if (wanted.equalsIgnoreCase("retryDelay")) {
            return FIRST_RETRY_DELAY;
        }
        return Stream.of(values())
                .filter(setting -> setting.key.equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no setting %s. The settings are %s"
                        .formatted(
                                Quantities.quote(typed),
                                Stream.of(values()).map(setting -> setting.key).toList())));
    }

    /** A declaration that leaves out one of these gives it its default. */
    boolean isRetryRule() {
        return compareTo(DEAD_LETTER_QUEUE) <= 0;
    }

    Object read(String text) {
        try {
            return reader.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + " " + e.getMessage(), e);
        }
    }

    Object checked(Object value) {
        if (value instanceof Number number && number.longValue() < 1) {
            throw new IllegalArgumentException(key + " must be at least 1, not " + value);
        }
        if (value instanceof Duration time) {
            boolean tooShort = this == DUPLICATE_WINDOW ? time.compareTo(Duration.ofMillis(1)) < 0 : time.isNegative();
            if (tooShort || time.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException("%s must be from %s to 100 years, not %s"
                        .formatted(key, this == DUPLICATE_WINDOW ? "1 ms" : "0", value));
            }
        }
        if (this == LABEL
                && value instanceof String label
                && (label.length() > LABEL_CHARS || label.chars().anyMatch(Character::isISOControl))) {
            throw new IllegalArgumentException(
                    "label takes up to " + LABEL_CHARS + " characters, and no control character");
        }
        return value;
    }

    private static Set<String> names(String text) {
        return Stream.of(text.split("[,\\r\\n]", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
    }
}
