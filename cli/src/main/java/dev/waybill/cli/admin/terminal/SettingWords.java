package dev.waybill.cli.admin.terminal;

import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.console.json.Views;
import jakarta.json.JsonNumber;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue's settings as people type and read them, such as {@code maxBytes=2GB}. The API has them in numbers. */
public final class SettingWords {
    private static final Map<String, Object> DEFAULTS = QueueSettings.defaults().asMap();

    private SettingWords() {}

    /** Splits words such as {@code a=1} at their first equals sign. */
    public static Map<String, String> pairs(@Nullable List<String> words) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String word : Objects.requireNonNullElse(words, List.<String>of())) {
            String[] halves = word.split("=", 2);
            if (halves.length < 2 || halves[0].isBlank()) {
                throw Exit.USAGE.because("Write '" + word + "' as NAME=VALUE");
            }
            if (pairs.put(halves[0].strip(), halves[1]) != null) {
                throw Exit.USAGE.because("'" + halves[0].strip() + "' is given twice");
            }
        }
        return pairs;
    }

    /** A bare number is seconds, as --timeout's is. */
    public static long seconds(String option, String typed) {
        try {
            Duration time = Quantities.duration(typed.strip().replaceFirst("^(\\d+)$", "$1s"));
            if (time.isNegative()) {
                throw new IllegalArgumentException("cannot be negative");
            }
            return time.plusMillis(999).toSeconds();
        } catch (IllegalArgumentException wrong) {
            throw Exit.USAGE.because(option + " " + wrong.getMessage());
        }
    }

    /** The fields of a request that changes just these settings. */
    public static Map<String, JsonValue> toFields(@Nullable List<String> words) {
        Map<String, String> texts = new LinkedHashMap<>();
        pairs(words).forEach((typed, text) -> {
            if (texts.put(named(typed), text) != null) {
                throw Exit.USAGE.because("'" + named(typed) + "' is given twice");
            }
        });
        Map<String, Object> values;
        try {
            values = QueueSettings.parse(texts).asMap();
        } catch (IllegalArgumentException wrong) {
            throw Exit.USAGE.because(String.valueOf(wrong.getMessage()));
        }
        Map<String, JsonValue> fields = new LinkedHashMap<>();
        texts.keySet().forEach(name -> fields.put(field(name), toJson(values.get(name))));
        return fields;
    }

    /** The settings that a queue's JSON has, in words that {@link #toFields} takes. */
    public static Map<String, String> of(Map<String, JsonValue> fields) {
        Map<String, String> words = new LinkedHashMap<>();
        DEFAULTS.forEach((name, byDefault) -> {
            JsonValue value = fields.get(field(name));
            if (value instanceof JsonNumber number && byDefault instanceof Duration) {
                words.put(name, inLargestUnit(number.longValue(), List.of("ms", "s", "m", "h", "d"), 1000, 60, 60, 24));
            } else if (value instanceof JsonNumber number && byDefault instanceof Long) {
                words.put(name, inLargestUnit(number.longValue(), List.of("B", "KiB", "MiB", "GiB"), 1024, 1024, 1024));
            } else if (value != null) {
                words.put(name, byDefault instanceof Long ? "unlimited" : Terminal.text(value));
            }
        });
        return words;
    }

    private static String named(String typed) {
        String folded = typed.replaceAll("[-_.\\s]", "").replaceFirst("(?i)^retryDelay$", "firstRetryDelay");
        String guess = Spelling.guess(folded, DEFAULTS.keySet());
        return DEFAULTS.keySet().stream()
                .filter(folded::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> Exit.USAGE.because("There is no setting '" + typed + "'."
                        + (guess.isEmpty() ? " The settings are " + String.join(", ", DEFAULTS.keySet()) : guess)));
    }

    private static String field(String setting) {
        return DEFAULTS.get(setting) instanceof Duration ? setting + "Millis" : setting;
    }

    private static JsonValue toJson(@Nullable Object value) {
        if (value instanceof Duration time) {
            return Views.of(BigDecimal.valueOf(time.toMillis()));
        } else if (value instanceof Long bytes) {
            return Views.of(bytes == Quantities.UNLIMITED ? null : BigDecimal.valueOf(bytes));
        }
        return Views.of(value);
    }

    private static String inLargestUnit(long quantity, List<String> units, int... steps) {
        long number = quantity;
        int unit = 0;
        while (number != 0 && unit < steps.length && number % steps[unit] == 0) {
            number /= steps[unit++];
        }
        return number == 0 ? "off" : number + units.get(unit);
    }
}
