package com.example.commands;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Function;

/** What a statement's parameters may hold. A database would round an amount of 0.001 in silence. */
enum Parameter {
    ACCOUNT("[^\\p{Cc}]{1,40}", "one line of 1 to 40 characters", text -> text),
    AMOUNT("\\d{1,12}(\\.\\d\\d?)?", "a sum such as 12.50, with no sign and at most two decimals", BigDecimal::new),
    NOTE("[^\\x00]{1,1000}", "1 to 1,000 characters", text -> text);

    private final String pattern;
    private final String rule;

    @SuppressWarnings("ImmutableEnumChecker") // None holds any state.
    private final Function<String, Object> conversion;

    Parameter(String pattern, String rule, Function<String, Object> conversion) {
        this.pattern = pattern;
        this.rule = rule;
        this.conversion = conversion;
    }

    Object read(String text) throws Refusal {
        if (!text.strip().matches(pattern)) {
            throw new Refusal("The " + this + " must be " + rule);
        }
        return conversion.apply(text.strip());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
