package dev.waybill.cli.admin.terminal;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads an answer's fields, and puts quantities as people say them. */
public final class Words {
    private static final int KIB = 1024;

    private Words() {}

    /** Empty if it is absent or null. */
    public static String text(JsonObject object, String field) {
        return Terminal.text(object.getOrDefault(field, JsonValue.NULL));
    }

    /** 0 if it is absent or null. */
    public static long number(JsonObject object, String field) {
        return text(object, field).isEmpty() ? 0 : Long.parseLong(text(object, field));
    }

    public static Optional<JsonObject> object(JsonObject object, String field) {
        return object.get(field) instanceof JsonObject inner ? Optional.of(inner) : Optional.empty();
    }

    public static List<JsonObject> objects(JsonObject object, String field) {
        return object.get(field) instanceof JsonArray array ? array.getValuesAs(JsonObject.class) : List.of();
    }

    public static String count(long number, String thing) {
        return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
    }

    public static String size(long bytes) {
        if (bytes < KIB) {
            return bytes + " B";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(KIB, power), "KMGTPE".charAt(power - 1));
    }

    /** How long ago the field's time was, such as {@code 3h 5m}. Empty if it has none. */
    public static String age(JsonObject object, String field) {
        if (text(object, field).isEmpty()) {
            return "";
        }
        Duration age = Duration.between(Instant.parse(text(object, field)), Instant.now());
        if (age.toDays() > 0) {
            return age.toDays() + "d " + age.toHoursPart() + "h";
        } else if (age.toHours() > 0) {
            return age.toHours() + "h " + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m " : "") + Math.max(0, age.toSecondsPart()) + "s";
    }

    /** The field's time, to the second. */
    public static String time(JsonObject object, String field) {
        return text(object, field).replaceFirst("\\.\\d+Z$", "Z");
    }

    /** An enum's name, such as {@code in flight}. */
    public static String plain(JsonObject object, String field) {
        return text(object, field).toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public static List<String> indented(String text) {
        return text.lines().map(line -> "  " + line.replace("\t", "    ")).toList();
    }
}
