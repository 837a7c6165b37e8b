package dev.waybill.security.audit;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;

/** How values are written in the trail. */
final class Texts {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final String CUT = "...";
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;
    private static final int ESCAPE_BYTES = 7;

    private Texts() {}

    /**
     * Spells out what is invisible or could steer a terminal, so that it stays harmless after a JSON parser too, and cuts
     * the text where its JSON form would pass the limit.
     */
    static String clean(String text, int maxBytes) {
        var out = new StringBuilder(Math.min(text.length(), maxBytes));
        int bytes = 0;
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            int chars = Character.charCount(point);
            boolean unsafe = isUnsafe(point);
            bytes += unsafe ? chars * ESCAPE_BYTES : jsonBytes(point);
            if (bytes > maxBytes) {
                return out.append(CUT).toString();
            }
            for (int end = at + chars; at < end; at++) {
                if (unsafe) {
                    out.append("\\u").append(HexFormat.of().toHexDigits(text.charAt(at)));
                } else {
                    out.append(text.charAt(at));
                }
            }
        }
        return out.toString();
    }

    /** A clean text as a JSON string. */
    static String quote(String clean) {
        return '"' + clean.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static String quote(Instant time) {
        return '"' + TIME.format(time) + '"';
    }

    private static boolean isUnsafe(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            // Malformed UTF-8 reads as this, so it would let an edit of the bytes pass.
            default -> point == REPLACEMENT_CHARACTER;
        };
    }

    private static int jsonBytes(int point) {
        if (point < 0x80) {
            return point == '"' || point == '\\' ? 2 : 1;
        }
        return point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    }
}
