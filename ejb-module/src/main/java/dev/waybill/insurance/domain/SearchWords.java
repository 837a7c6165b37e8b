package dev.waybill.insurance.domain;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reduces names to words that match however they were typed: {@code nunez} finds Núñez, and {@code oconnor} O'Connor. */
public final class SearchWords {
    private static final Pattern IGNORED = Pattern.compile("[\\p{M}'’]");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    private SearchWords() {}

    /** The words hold only letters and digits. */
    public static List<String> in(String text) {
        String plain = Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFD);
        return WORD.matcher(IGNORED.matcher(plain).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** What is stored for a member, and searched. */
    public static String of(String memberId, String name) {
        return String.join(" ", in(memberId + " " + name));
    }
}
