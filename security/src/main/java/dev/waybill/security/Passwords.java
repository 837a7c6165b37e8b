package dev.waybill.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.nio.CharBuffer;
import java.security.SecureRandom;
import java.text.Normalizer;

/** Makes passwords, and says which are acceptable. */
public final class Passwords {
    private static final int MIN_LENGTH = 15;
    private static final int MAX_LENGTH = 256;

    /** Leaves out 0, 1, i, l and o, which are easily misread. */
    private static final String ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789";

    private static final int GENERATED_CHARACTERS = 20;
    private static final int GROUP_LENGTH = 4;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Passwords() {}

    /** Returns 99 random bits as five groups of four lower-case letters and digits, joined by hyphens. */
    public static String generate() {
        var password = new StringBuilder();
        for (int i = 0; i < GENERATED_CHARACTERS; i++) {
            if (i > 0 && i % GROUP_LENGTH == 0) {
                password.append('-');
            }
            password.append(ALPHABET.charAt(RANDOM.nextInt(ALPHABET.length())));
        }
        return password.toString();
    }

    static void check(char[] password) {
        int length = Character.codePointCount(password, 0, password.length);
        if (length < MIN_LENGTH || length > MAX_LENGTH) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "A password must have %d to %d characters, and this one is too %s"
                            .formatted(MIN_LENGTH, MAX_LENGTH, length < MIN_LENGTH ? "short" : "long"));
        }
    }

    /** Whether no form of an acceptable password is this long. A letter typed in parts takes up to four chars. */
    static boolean isFarTooLong(char[] password) {
        return password.length > 4 * MAX_LENGTH;
    }

    /** What is hashed. NFC makes an accented letter the same on every keyboard. */
    static byte[] toBytes(char[] password) {
        return Normalizer.normalize(CharBuffer.wrap(password), Normalizer.Form.NFC)
                .getBytes(UTF_8);
    }
}
