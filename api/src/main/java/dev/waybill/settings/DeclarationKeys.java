package dev.waybill.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Tells the keys that declare queues, topics and ACLs from the rest of a program's configuration. */
public final class DeclarationKeys {
    private static final List<String> SECTIONS =
            List.of("queue", "queues", "topic", "topics", "acl", "subscriber", "trigger");

    private DeclarationKeys() {}

    /** True also for a near miss, such as {@code waybill.qeue.orders.maxAttempts}, which is then refused by name. */
    public static boolean isMeant(String key) {
        String[] words = words(key);
        return words.length > 1
                && isNear(words[0], "waybill")
                && SECTIONS.stream().anyMatch(section -> isNear(words[1], section));
    }

    /** Whether it is {@code waybill.queues} or {@code waybill.topics}. */
    public static boolean isListOfNames(String key) {
        return String.join(".", words(key)).matches("waybill\\.(queue|topic)s");
    }

    private static String[] words(String key) {
        // An editor may have put a byte order mark before a file's first key.
        return key.toLowerCase(Locale.ROOT)
                .replaceFirst("^(\uFEFF|\u00EF\u00BB\u00BF)", "")
                .strip()
                .split("[._]", -1);
    }

    /** Whether it is the word, give or take one letter that is added, dropped, changed or swapped with the next. */
    private static boolean isNear(String typed, String word) {
        int slip = Arrays.mismatch(typed.toCharArray(), word.toCharArray());
        if (slip < 0) {
            return true;
        }
        boolean swapped = typed.regionMatches(slip, word, slip + 1, 1) && typed.regionMatches(slip + 1, word, slip, 1);
        return from(typed, slip + 1).equals(from(word, slip))
                || from(typed, slip).equals(from(word, slip + 1))
                || from(typed, slip + 1).equals(from(word, slip + 1))
                || (swapped && from(typed, slip + 2).equals(from(word, slip + 2)));
    }

    private static String from(String text, int start) {
        return text.substring(Math.min(start, text.length()));
    }
}
