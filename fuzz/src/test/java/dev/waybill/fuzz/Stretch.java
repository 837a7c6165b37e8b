package dev.waybill.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Lets a short input stand for one at a limit, where deep recursion and quadratic time show. What stands between « and
 * » is repeated. Such inputs are slow, so the marks are ones that come from seeds, and seldom by chance.
 */
public final class Stretch {
    private static final String OPEN = new String("«".getBytes(UTF_8), ISO_8859_1);
    private static final String CLOSE = new String("»".getBytes(UTF_8), ISO_8859_1);

    private Stretch() {}

    /** An input that has the start, and then the part over and over. */
    public static byte[] repeating(byte[] start, byte[] part) {
        return (new String(start, ISO_8859_1) + OPEN + new String(part, ISO_8859_1) + CLOSE).getBytes(ISO_8859_1);
    }

    static byte[] unmarked(byte[] input) {
        return new String(input, ISO_8859_1)
                .replace(OPEN, "")
                .replace(CLOSE, "")
                .getBytes(ISO_8859_1);
    }

    public static String text(byte[] input, int size) {
        return new String(bytes(input, size), UTF_8);
    }

    /** It grows to nearly the size, and never past it. */
    public static byte[] bytes(byte[] input, int size) {
        String text = new String(input, ISO_8859_1);
        int open = text.indexOf(OPEN);
        int close = text.indexOf(CLOSE);
        if (open < 0 || close <= open + OPEN.length() || input.length >= size) {
            return input;
        }
        String part = text.substring(open + OPEN.length(), close);
        return (text.substring(0, open)
                        + part.repeat((size - input.length) / part.length())
                        + text.substring(close + CLOSE.length()))
                .getBytes(ISO_8859_1);
    }
}
