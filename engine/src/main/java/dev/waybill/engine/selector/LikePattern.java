package dev.waybill.engine.selector;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pattern of a LIKE. It is no regular expression, whose backtracking a few percent signs would make explode. */
final class LikePattern {
    static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -2;
    private static final int ANY_RUN = -3;

    private final int[] pattern;

    private LikePattern(int[] pattern) {
        this.pattern = pattern;
    }

    /** Null if the text ends in its escape character. */
    static @Nullable LikePattern parse(String text, int escape) {
        IntStream.Builder pattern = IntStream.builder();
        boolean escaped = false;
        for (int character : text.codePoints().toArray()) {
            if (escaped) {
                pattern.add(character);
                escaped = false;
            } else if (character == escape) {
                escaped = true;
            } else {
                pattern.add(character == '_' ? ANY_ONE : character == '%' ? ANY_RUN : character);
            }
        }
        return escaped ? null : new LikePattern(pattern.build().toArray());
    }

    /** On a mismatch only the latest % needs to take more, so the time is at most the two lengths multiplied. */
    boolean matches(String value) {
        int[] text = value.codePoints().toArray();
        int inPattern = 0;
        int afterRun = -1;
        int runEnd = 0;
        for (int inText = 0; inText < text.length; ) {
            boolean more = inPattern < pattern.length;
            if (more && pattern[inPattern] == ANY_RUN) {
                afterRun = ++inPattern;
                runEnd = inText;
            } else if (more && (pattern[inPattern] == ANY_ONE || pattern[inPattern] == text[inText])) {
                inPattern++;
                inText++;
            } else if (afterRun >= 0) {
                inPattern = afterRun;
                inText = ++runEnd;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, inPattern, pattern.length).allMatch(rest -> rest == ANY_RUN);
    }
}
