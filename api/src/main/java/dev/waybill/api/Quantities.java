package dev.waybill.api;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of settings as people type them. Each method throws {@link IllegalArgumentException}, saying what it wanted. */
public final class Quantities {
    /** The size that is no limit. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final Pattern SIZE = Pattern.compile("(\\d{1,19})\\s*(?:([kmgt])i?b?|b|bytes)?");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,12})\\s*(ms|s|m|min|h|d)");
    private static final Set<String> NOTHING = Set.of("none", "off", "unlimited");

    private Quantities() {}

    /** Such as {@code 500}, {@code 64KB}, {@code 2 GiB} or {@code unlimited}. A kilobyte is 1,024 bytes, as in MSMQ. */
    public static long bytes(String text) {
        if (NOTHING.contains(fold(text))) {
            return UNLIMITED;
        }
        Matcher parts = SIZE.matcher(fold(text));
        try {
            if (parts.matches()) {
                int shift = parts.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(parts.group(2)));
                return Math.multiplyExact(Long.parseLong(parts.group(1)), 1L << shift);
            }
        } catch (ArithmeticException | NumberFormatException tooLarge) {
            // Refused below.
        }
        throw wanted("a size, such as 500, 64KB, 2GB or unlimited", text);
    }

    /** Such as {@code 500ms}, {@code 5m}, {@code 30d} or ISO 8601's {@code PT5M}. {@code 0} and {@code off} are zero. */
    public static Duration duration(String text) {
        String value = fold(text);
        if (value.equals("0") || value.equals("off")) {
            return Duration.ZERO;
        }
        Matcher parts = DURATION.matcher(value);
        try {
            return parts.matches()
                    ? Duration.of(Long.parseLong(parts.group(1)), unit(parts.group(2)))
                    : Duration.parse(value);
        } catch (DateTimeParseException e) {
            throw wanted("a whole number and a unit, such as 500ms, 2s, 5m or 1h", text);
        }
    }

    public static boolean flag(String text) {
        return switch (fold(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw wanted("true or false", text);
        };
    }

    static int count(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw wanted("a whole number", text);
        }
    }

    /** With or without the braces that MSMQ puts round one. */
    static UUID guid(String text) {
        String bare = fold(text).replaceFirst("^\\{(.*)}$", "$1");
        if (!bare.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw wanted("a GUID, such as 55ee8f32-cce9-11cf-b108-0020afd61ce9", text);
        }
        return UUID.fromString(bare);
    }

    /** Another's text, made safe to put in an error. */
    static String quote(String text) {
        String line = text.strip().replaceAll("\\p{C}", "?");
        return "'" + (line.length() > 80 ? line.substring(0, 80) + "..." : line) + "'";
    }

    private static ChronoUnit unit(String symbol) {
        return switch (symbol) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.MINUTES;
        };
    }

    private static String fold(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private static IllegalArgumentException wanted(String what, String text) {
        return new IllegalArgumentException("needs " + what + ", not " + quote(text));
    }
}
