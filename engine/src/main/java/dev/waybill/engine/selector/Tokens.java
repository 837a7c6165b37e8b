package dev.waybill.engine.selector;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A selector's text, read a token at a time. */
final class Tokens {
    private static final Set<String> KEYWORDS =
            Set.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");

    /** A number takes in any letters that follow, so that {@code 1x} is an error and not two tokens. */
    private static final Pattern TOKEN =
            Pattern.compile("(?<name>\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*+)"
                    + "|(?<number>0[xX]\\w*+|\\.?\\d[\\d_.]*+(?:[eE][-+]?)?\\w*+)"
                    + "|<>|<=|>=|[-+*/=<>(),]");

    private final String text;
    private final Matcher matcher;
    private int start;
    private int end;
    private Kind kind = Kind.END;
    private String value = "";

    enum Kind {
        /** A keyword in capitals, or punctuation. */
        SYMBOL,
        IDENTIFIER,
        NUMBER,
        STRING,
        END
    }

    Tokens(String text) {
        this.text = text;
        this.matcher = TOKEN.matcher(text);
        advance();
    }

    Kind kind() {
        return kind;
    }

    /** Takes the next token if it is one of these symbols, and returns which. */
    @Nullable
    String takeAny(String... symbols) {
        return kind == Kind.SYMBOL && Arrays.asList(symbols).contains(value) ? take() : null;
    }

    boolean skip(String symbol) {
        return takeAny(symbol) != null;
    }

    void expect(String symbol) {
        if (!skip(symbol)) {
            throw error("expected " + symbol);
        }
    }

    String takeString() {
        if (kind != Kind.STRING) {
            throw error("expected a string in single quotes");
        }
        return take();
    }

    String take() {
        String taken = value;
        advance();
        return taken;
    }

    /** The selector itself is left out: it may hold personal data, or line ends. */
    WaybillException error(String problem) {
        String place = start == text.length() ? "at its end" : "at character " + (start + 1);
        return new WaybillException(ErrorCode.INVALID_SELECTOR, "The selector is invalid " + place + ": " + problem);
    }

    private void advance() {
        start = end;
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        if (start == text.length()) {
            kind = Kind.END;
        } else if (text.charAt(start) == '\'') {
            readString();
        } else if (matcher.region(start, text.length()).lookingAt()) {
            end = matcher.end();
            value = matcher.group();
            kind = matcher.group("number") != null ? Kind.NUMBER : Kind.SYMBOL;
            if (matcher.group("name") != null) {
                String capitals = value.toUpperCase(Locale.ROOT);
                kind = KEYWORDS.contains(capitals) ? Kind.SYMBOL : Kind.IDENTIFIER;
                value = kind == Kind.SYMBOL ? capitals : value;
            }
        } else {
            throw error(
                    switch (text.charAt(start)) {
                        case '"' -> "a string goes in single quotes";
                        case '!' -> "write <> for 'not equal'";
                        default -> "this character has no meaning here";
                    });
        }
    }

    private void readString() {
        end = start;
        do {
            end = text.indexOf('\'', end + 1) + 1;
            if (end == 0) {
                throw error("this string has no closing quote");
            }
        } while (text.startsWith("'", end));
        kind = Kind.STRING;
        value = text.substring(start + 1, end - 1).replace("''", "'");
    }
}
