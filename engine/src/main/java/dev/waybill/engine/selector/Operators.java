package dev.waybill.engine.selector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operators do. Null is unknown; values of unlike types compare as false. */
final class Operators {
    /** The result of arithmetic on something that is no number. It is unlike everything. */
    private static final Object NOT_A_NUMBER = new Object();

    private Operators() {}

    /** AND where {@code decisive} is false, and OR where it is true. */
    static @Nullable Boolean join(boolean decisive, List<Expression> terms, Expression.Fields fields) {
        Boolean result = !decisive;
        for (Expression term : terms) {
            if (!(term.valueIn(fields) instanceof Boolean value)) {
                result = null;
            } else if (value == decisive) {
                return decisive;
            }
        }
        return result;
    }

    static @Nullable Boolean not(@Nullable Object value) {
        return value instanceof Boolean known ? !known : null;
    }

    static @Nullable Boolean compare(String operator, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (left instanceof Number a && right instanceof Number b) {
            if (isExact(a) && isExact(b)) {
                return holds(operator, Long.compare(a.longValue(), b.longValue()), 0);
            }
            return isDouble(a, b)
                    ? holds(operator, a.doubleValue(), b.doubleValue())
                    : holds(operator, a.floatValue(), b.floatValue());
        }
        boolean alike = (left instanceof String && right instanceof String)
                || (left instanceof Boolean && right instanceof Boolean);
        return alike && operator.equals(left.equals(right) ? "=" : "<>");
    }

    /** With Java's promotion. An exact division by zero is unknown. */
    static @Nullable Object calculate(char operator, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (!(left instanceof Number a && right instanceof Number b)) {
            return NOT_A_NUMBER;
        }
        if (!isExact(a) || !isExact(b)) {
            return isDouble(a, b)
                    ? (Object) approximate(operator, a.doubleValue(), b.doubleValue())
                    : (Object) (float) approximate(operator, a.floatValue(), b.floatValue());
        }
        if (operator == '/' && b.longValue() == 0) {
            return null;
        }
        long result = exact(operator, a.longValue(), b.longValue());
        return a instanceof Long || b instanceof Long ? (Object) result : (Object) (int) result;
    }

    private static boolean holds(String operator, double a, double b) {
        return switch (operator) {
            case "=" -> a == b;
            case "<>" -> a != b;
            case "<" -> a < b;
            case "<=" -> a <= b;
            case ">" -> a > b;
            default -> a >= b;
        };
    }

    private static long exact(char operator, long a, long b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> a / b;
        };
    }

    private static double approximate(char operator, double a, double b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> a / b;
        };
    }

    private static boolean isExact(Number number) {
        return !(number instanceof Double || number instanceof Float);
    }

    private static boolean isDouble(Number a, Number b) {
        return a instanceof Double || b instanceof Double;
    }
}
