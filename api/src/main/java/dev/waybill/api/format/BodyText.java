package dev.waybill.api.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Between a body's bytes and its text. It refuses what it would otherwise have to replace with a question mark. */
final class BodyText {
    private static final Pattern DECLARED =
            Pattern.compile("\\s*<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"']([\\w.:-]+)[\"']");

    private BodyText() {}

    static String decode(byte[] body) {
        Charset charset = charsetOf(body);
        ByteBuffer bytes = ByteBuffer.wrap(body);
        try {
            return charset.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw Refusals.invalid("The body is not " + charset + " text at byte " + bytes.position());
        }
    }

    static byte[] encode(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw Refusals.invalid("A string holds half of a surrogate pair, which UTF-8 cannot hold");
        }
        return text.getBytes(UTF_8);
    }

    static long utf8Length(String text) {
        return text.chars()
                .mapToLong(c -> c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate((char) c) ? 2 : 3)
                .sum();
    }

    /** Without a byte-order mark, white space around it, or the NULs that pad a buffer of .NET's or end a C string. */
    static String trim(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == 0) {
            end--;
        }
        return text.substring(text.startsWith("\uFEFF") ? 1 : 0, end).strip();
    }

    /** JSON and XML both begin with an ASCII character, so UTF-16 shows even without a byte-order mark. */
    private static Charset charsetOf(byte[] body) {
        String start = new String(body, 0, Math.min(body.length, 200), ISO_8859_1);
        if (start.startsWith("\u00FE\u00FF") || start.indexOf(0) == 0) {
            return UTF_16BE;
        }
        if (start.startsWith("\u00FF\u00FE") || start.indexOf(0) == 1) {
            return UTF_16LE;
        }
        Matcher declared = DECLARED.matcher(start);
        if (!declared.lookingAt()) {
            return UTF_8;
        }
        try {
            Charset charset = Charset.forName(declared.group(1));
            // XML from a .NET StringWriter says utf-16, however it is saved afterwards.
            return charset.name().contains("UTF-16") ? UTF_8 : charset;
        } catch (IllegalArgumentException e) {
            throw Refusals.invalid("The body declares the unknown encoding '" + declared.group(1) + "'");
        }
    }
}
