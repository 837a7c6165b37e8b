package dev.waybill.engine.selector;

import static dev.waybill.engine.selector.Expression.Type.ANY;
import static dev.waybill.engine.selector.Expression.Type.BOOLEAN;
import static dev.waybill.engine.selector.Expression.Type.NUMBER;
import static dev.waybill.engine.selector.Expression.Type.STRING;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The grammar, loosest operator first. A chain of one operator is a loop, so only nesting takes stack. */
final class Parser {
    static final String CORRELATION_ID = "JMSCorrelationID";

    private final Tokens tokens;
    private final boolean refusesUnlikeTypes;
    private int depth;

    private Parser(String text, boolean refusesUnlikeTypes) {
        tokens = new Tokens(text);
        this.refusesUnlikeTypes = refusesUnlikeTypes;
    }

    static Expression parse(String text, boolean refusesUnlikeTypes) {
        if (text.length() > Limits.SELECTOR_CHARS || !Utf8.isEncodable(text)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SELECTOR,
                    "A selector holds at most " + Limits.SELECTOR_CHARS
                            + " characters, and no half of a surrogate pair");
        }
        var parser = new Parser(text, refusesUnlikeTypes);
        Expression condition = parser.or();
        if (parser.tokens.kind() != Tokens.Kind.END) {
            throw parser.tokens.error("expected an operator or the end");
        }
        return parser.require(BOOLEAN, condition);
    }

    private Expression or() {
        List<Expression> terms = terms("OR", this::and);
        return terms.size() == 1 ? terms.get(0) : anyOf(terms);
    }

    private Expression and() {
        List<Expression> terms = terms("AND", this::not);
        return terms.size() == 1 ? terms.get(0) : allOf(terms);
    }

    private List<Expression> terms(String keyword, Supplier<Expression> term) {
        List<Expression> terms = new ArrayList<>(List.of(term.get()));
        while (tokens.skip(keyword)) {
            require(BOOLEAN, terms.get(0));
            terms.add(require(BOOLEAN, term.get()));
        }
        return terms;
    }

    private Expression not() {
        return tokens.skip("NOT") ? negated(require(BOOLEAN, nested(this::not))) : predicate();
    }

    private Expression predicate() {
        Expression left = sum();
        String comparison = tokens.takeAny("=", "<>", "<", "<=", ">", ">=");
        if (comparison != null) {
            return compared(comparison, left, sum());
        }
        if (tokens.skip("IS")) {
            requireIdentifier(left, "IS");
            boolean present = tokens.skip("NOT");
            tokens.expect("NULL");
            return Expression.of(BOOLEAN, fields -> (left.valueIn(fields) != null) == present);
        }
        boolean not = tokens.skip("NOT");
        String keyword = tokens.takeAny("BETWEEN", "IN", "LIKE");
        if (keyword == null) {
            if (not) {
                throw tokens.error("expected BETWEEN, IN or LIKE");
            }
            return left;
        }
        if (keyword.equals("BETWEEN")) {
            return between(left, not);
        }
        requireIdentifier(left, keyword);
        Predicate<String> test = keyword.equals("IN") ? stringList()::contains : pattern()::matches;
        // Like <> between unlike types, NOT IN and NOT LIKE are false of what is no string.
        return Expression.of(BOOLEAN, fields -> {
            Object value = left.valueIn(fields);
            return value == null ? null : value instanceof String text && test.test(text) != not;
        });
    }

    private Expression between(Expression value, boolean not) {
        Expression low = sum();
        tokens.expect("AND");
        Expression high = sum();
        return not
                ? anyOf(List.of(compared("<", value, low), compared(">", value, high)))
                : allOf(List.of(compared(">=", value, low), compared("<=", value, high)));
    }

    private Set<String> stringList() {
        Set<String> strings = new HashSet<>();
        tokens.expect("(");
        do {
            strings.add(tokens.takeString());
        } while (tokens.skip(","));
        tokens.expect(")");
        return strings;
    }

    private LikePattern pattern() {
        String text = tokens.takeString();
        int[] escape =
                tokens.skip("ESCAPE") ? tokens.takeString().codePoints().toArray() : new int[] {LikePattern.NO_ESCAPE};
        LikePattern pattern = escape.length == 1 ? LikePattern.parse(text, escape[0]) : null;
        if (pattern == null) {
            throw tokens.error("ESCAPE takes one character, which cannot end the pattern");
        }
        return pattern;
    }

    private Expression compared(String operator, Expression left, Expression right) {
        if (!operator.equals("=") && !operator.equals("<>")) {
            require(NUMBER, left);
            require(NUMBER, right);
        }
        if (refusesUnlikeTypes && left.type() != right.type() && left.type() != ANY && right.type() != ANY) {
            throw tokens.error("before this, values of unlike types are compared");
        }
        var comparison = Expression.of(
                BOOLEAN, fields -> Operators.compare(operator, left.valueIn(fields), right.valueIn(fields)));
        Expression other = CORRELATION_ID.equals(left.identifier())
                ? right
                : CORRELATION_ID.equals(right.identifier()) ? left : null;
        // Only a literal has the type STRING, so it needs no message.
        return operator.equals("=") && other != null && other.type() == STRING
                ? comparison.requiring((String) other.valueIn(name -> null))
                : comparison;
    }

    private Expression sum() {
        return chain(this::product, "+", "-");
    }

    private Expression product() {
        return chain(this::signed, "*", "/");
    }

    private Expression chain(Supplier<Expression> operand, String... symbols) {
        Expression first = operand.get();
        var operators = new StringBuilder();
        List<Expression> rest = new ArrayList<>();
        for (String symbol = tokens.takeAny(symbols); symbol != null; symbol = tokens.takeAny(symbols)) {
            require(NUMBER, first);
            operators.append(symbol);
            rest.add(require(NUMBER, operand.get()));
        }
        return rest.isEmpty()
                ? first
                : Expression.of(NUMBER, fields -> {
                    Object value = first.valueIn(fields);
                    for (int i = 0; i < rest.size(); i++) {
                        value = Operators.calculate(
                                operators.charAt(i), value, rest.get(i).valueIn(fields));
                    }
                    return value;
                });
    }

    private Expression signed() {
        String sign = tokens.takeAny("+", "-");
        if (sign == null) {
            return primary();
        }
        // The sign belongs to a literal, or the smallest long could not be written.
        if (tokens.kind() == Tokens.Kind.NUMBER) {
            return number(sign);
        }
        Expression operand = require(NUMBER, nested(this::signed));
        int factor = sign.equals("-") ? -1 : 1;
        return Expression.of(NUMBER, fields -> Operators.calculate('*', factor, operand.valueIn(fields)));
    }

    private Expression primary() {
        if (tokens.skip("(")) {
            Expression inner = nested(this::or);
            tokens.expect(")");
            return inner;
        }
        String truth = tokens.takeAny("TRUE", "FALSE");
        if (truth != null) {
            return Expression.constant(BOOLEAN, truth.equals("TRUE"));
        }
        return switch (tokens.kind()) {
            case IDENTIFIER -> Expression.field(tokens.take());
            case STRING -> Expression.constant(STRING, tokens.take());
            case NUMBER -> number("");
            case SYMBOL, END -> throw tokens.error("expected a name or a value; to test for NULL, write IS NULL");
        };
    }

    private Expression number(String sign) {
        WaybillException malformed = tokens.error("this is no number, or is out of range");
        String digits = tokens.take().replace("_", "").toLowerCase(Locale.ROOT);
        try {
            if (digits.startsWith("0x") || digits.matches("\\d+l?")) {
                return Expression.constant(NUMBER, Long.decode(sign + digits.replaceFirst("l$", "")));
            }
            Number value = digits.endsWith("f") ? (Number) Float.valueOf(sign + digits) : Double.valueOf(sign + digits);
            if (Double.isInfinite(value.doubleValue())) {
                throw malformed;
            }
            return Expression.constant(NUMBER, value);
        } catch (NumberFormatException e) {
            throw malformed;
        }
    }

    private Expression nested(Supplier<Expression> inner) {
        if (++depth > Limits.SELECTOR_DEPTH) {
            throw tokens.error("it nests deeper than " + Limits.SELECTOR_DEPTH);
        }
        Expression result = inner.get();
        depth--;
        return result;
    }

    private Expression require(Expression.Type type, Expression expression) {
        if (expression.type() != type && expression.type() != ANY) {
            throw tokens.error("before this, " + (type == BOOLEAN ? "a condition" : "a number") + " is needed");
        }
        return expression;
    }

    private void requireIdentifier(Expression expression, String keyword) {
        if (expression.identifier() == null) {
            throw tokens.error(keyword + " must follow the name of a header or a property");
        }
    }

    private static Expression negated(Expression condition) {
        return Expression.of(BOOLEAN, fields -> Operators.not(condition.valueIn(fields)));
    }

    private static Expression anyOf(List<Expression> terms) {
        return Expression.of(BOOLEAN, fields -> Operators.join(true, terms, fields));
    }

    private static Expression allOf(List<Expression> terms) {
        return Expression.of(BOOLEAN, fields -> Operators.join(false, terms, fields))
                .requiring(terms.stream()
                        .map(Expression::requiredCorrelationId)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }
}
