package dev.waybill.insurance.domain;

import java.security.SecureRandom;
import java.util.Locale;

/** A change's reference, such as {@code K7M4-9QXD}, which an agent reads aloud. */
public final class References {
    /** No vowels, so no words, and nothing that looks like another character. */
    private static final String ALPHABET = "234679CDFGHJKMPQRTWXY";

    private static final SecureRandom RANDOM = new SecureRandom();

    private References() {}

    public static String random() {
        StringBuilder text = new StringBuilder();
        RANDOM.ints(8, 0, ALPHABET.length()).forEach(index -> text.append(ALPHABET.charAt(index)));
        return tidy(text.toString());
    }

    /** Accepts either case, with or without the hyphen. */
    public static String tidy(String typed) {
        String plain = typed.replaceAll("[\\s\\p{Pd}]", "").toUpperCase(Locale.ROOT);
        return plain.length() == 8 ? plain.substring(0, 4) + "-" + plain.substring(4) : plain;
    }
}
