package dev.waybill.cli.admin;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes text that is safe to show: whoever was refused has chosen some of it. */
final class Terminal {
    private static final Pattern ACTS_ON_A_TERMINAL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");
    private static final Pattern NOT_ASCII = Pattern.compile("[^ -~]");

    /** So that one long value does not push every row off the screen. It is still shown whole. */
    private static final int WIDEST_PADDING = 64;

    private Terminal() {}

    static String escape(String text) {
        return escape(text, ACTS_ON_A_TERMINAL);
    }

    /** In ASCII, so that it means the same in any locale. */
    static String json(JsonValue value) {
        return escape(value.toString(), NOT_ASCII);
    }

    /** A row for each object, with these fields. */
    static List<String> table(JsonValue rows, String... fields) {
        List<List<String>> cells = new ArrayList<>();
        cells.add(Stream.of(fields)
                .map(field -> field.replaceAll("(?=[A-Z])", " ").toUpperCase(Locale.ROOT))
                .toList());
        for (JsonValue row : rows instanceof JsonArray array ? array : List.of(rows)) {
            JsonObject object = row.asJsonObject();
            cells.add(Stream.of(fields)
                    .map(field -> escape(text(object.getOrDefault(field, JsonValue.NULL))))
                    .map(cell -> cell.isEmpty() ? "-" : cell)
                    .toList());
        }
        int[] widths = IntStream.range(0, fields.length)
                .map(column -> cells.stream()
                        .mapToInt(
                                row -> Math.min(WIDEST_PADDING, row.get(column).length()))
                        .max()
                        .orElseThrow())
                .toArray();
        return cells.stream()
                .map(row -> IntStream.range(0, fields.length)
                        .mapToObj(column -> ("%-" + widths[column] + "s").formatted(row.get(column)))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }

    static String text(JsonValue value) {
        return switch (value.getValueType()) {
            case STRING -> ((JsonString) value).getString();
            case ARRAY -> value.asJsonArray().stream().map(Terminal::text).collect(Collectors.joining(","));
            case TRUE -> "yes";
            case FALSE -> "no";
            case NULL -> "";
            default -> value.toString();
        };
    }

    private static String escape(String text, Pattern unsafe) {
        return unsafe.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(match.group()
                        .chars()
                        .mapToObj(unit -> "\\u%04x".formatted(unit))
                        .collect(Collectors.joining())));
    }
}
