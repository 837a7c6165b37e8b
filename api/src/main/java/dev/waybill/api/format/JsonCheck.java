package dev.waybill.api.format;

import dev.waybill.api.WaybillException;
import dev.waybill.api.format.JsonMembers.Member;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a body before JSON-B binds it. It holds the limits, spells a record's members as the record does, and
 * refuses what Yasson would silently alter: to that, 1.5 and 4294967297 are both the {@code int} 1, and "yes" is false.
 */
final class JsonCheck {
    private record Rule(String words, Predicate<String> allows) {}

    private static final Rule INT = new Rule("a whole number of 32 bits", text -> isWhole(text, 32));
    private static final Rule LONG = new Rule("a whole number of 64 bits", text -> isWhole(text, 64));

    /** Yasson also reads one that is in quotes, in time that grows with the square of its length. */
    private static final Rule ANY_SIZE = new Rule(
            "a number of at most " + Codec.MAX_NUMBER_LENGTH + " characters",
            text -> text.length() <= Codec.MAX_NUMBER_LENGTH);

    private static final Map<Class<?>, Rule> RULES = Map.ofEntries(
            Map.entry(Byte.class, new Rule("a whole number from -128 to 127", text -> isWhole(text, 8))),
            Map.entry(Short.class, new Rule("a whole number of 16 bits", text -> isWhole(text, 16))),
            Map.entry(Integer.class, INT),
            Map.entry(OptionalInt.class, INT),
            Map.entry(Long.class, LONG),
            Map.entry(OptionalLong.class, LONG),
            Map.entry(BigDecimal.class, ANY_SIZE),
            Map.entry(BigInteger.class, ANY_SIZE),
            Map.entry(Number.class, ANY_SIZE),
            Map.entry(Boolean.class, new Rule("true or false", text -> text.matches("(?i)true|false"))),
            Map.entry(Character.class, new Rule("one character", text -> text.length() == 1)),
            Map.entry(String.class, new Rule("text", text -> true)));

    private final JsonParser parser;
    private final JsonMembers members;
    private final StringBuilder json = new StringBuilder();

    private JsonCheck(JsonParser parser, JsonMembers members) {
        this.parser = parser;
        this.members = members;
    }

    /** Returns the JSON to bind. */
    static String of(JsonParser parser, Class<?> type, JsonMembers members) {
        var check = new JsonCheck(parser, members);
        Event first = parser.next();
        if (first == Event.VALUE_NULL) {
            throw Refusals.invalid("The body is null");
        }
        check.value(first, type, type.getSimpleName(), 1);
        if (parser.hasNext()) {
            throw Refusals.invalid("The body is not JSON: more follows its value");
        }
        return check.json.toString();
    }

    private void value(Event event, Type generic, String place, int depth) {
        Type type = JsonMembers.classOf(generic) == Optional.class ? JsonMembers.contentOf(generic) : generic;
        Class<?> plain = JsonMembers.classOf(type);
        if (event == Event.VALUE_NULL) {
            if (plain.isPrimitive()) {
                throw Refusals.invalid(place + " must not be null");
            }
            json.append("null");
            return;
        }
        if (plain.isRecord() && members.knows(plain) && event != Event.START_OBJECT) {
            throw mustBe(place, "a JSON object");
        }
        Rule rule = RULES.get(MethodType.methodType(plain).wrap().returnType());
        if (event != Event.START_OBJECT && event != Event.START_ARRAY) {
            scalar(event, rule, place);
        } else if (rule != null) {
            throw mustBe(place, rule.words());
        } else if (depth > Codec.MAX_DEPTH) {
            throw Refusals.tooDeep();
        } else if (event == Event.START_OBJECT) {
            object(type, place, depth);
        } else {
            array(type, place, depth);
        }
    }

    private void scalar(Event event, @Nullable Rule rule, String place) {
        String text =
                switch (event) {
                    case VALUE_TRUE -> "true";
                    case VALUE_FALSE -> "false";
                    default -> parser.getString();
                };
        if (event == Event.VALUE_NUMBER && text.length() > Codec.MAX_NUMBER_LENGTH) {
            throw mustBe(place, "at most " + Codec.MAX_NUMBER_LENGTH + " characters long");
        }
        if (rule != null && !rule.allows().test(text)) {
            throw mustBe(place, rule.words());
        }
        json.append(event == Event.VALUE_STRING ? quoted(text) : text);
    }

    private void object(Type type, String place, int depth) {
        Class<?> plain = JsonMembers.classOf(type);
        Set<String> given = new HashSet<>();
        json.append('{');
        while (parser.next() != Event.END_OBJECT) {
            Member member = members.find(plain, parser.getString());
            String name = member != null ? member.name() : parser.getString();
            json.append(given.isEmpty() ? "" : ",").append(quoted(name)).append(':');
            if (!given.add(name)) {
                throw Refusals.invalid(place + " has '" + Refusals.quoted(name) + "' twice");
            }
            if (member != null) {
                value(parser.next(), member.type(), place + "." + name, depth + 1);
            } else {
                value(parser.next(), JsonMembers.contentOf(type), "A member of " + plain.getSimpleName(), depth + 1);
            }
        }
        json.append('}');
        members.required(plain)
                .filter(member -> !given.contains(member.name()))
                .findFirst()
                .ifPresent(member -> {
                    throw Refusals.invalid(place + " has no value for " + member.name());
                });
    }

    private void array(Type type, String place, int depth) {
        json.append('[');
        String separator = "";
        for (Event event = parser.next(); event != Event.END_ARRAY; event = parser.next(), separator = ",") {
            json.append(separator);
            value(event, JsonMembers.contentOf(type), place + "[]", depth + 1);
        }
        json.append(']');
    }

    private static String quoted(String text) {
        var quoted = new StringBuilder("\"");
        text.chars().forEach(c -> {
            if (c < ' ' || c == '"' || c == '\\') {
                quoted.append("\\u00").append(Character.forDigit(c / 16, 16)).append(Character.forDigit(c % 16, 16));
            } else {
                quoted.append((char) c);
            }
        });
        return quoted.append('"').toString();
    }

    private static boolean isWhole(String text, int bits) {
        try {
            return text.length() <= Codec.MAX_NUMBER_LENGTH
                    && BigInteger.valueOf(new BigDecimal(text).longValueExact()).bitLength() < bits;
        } catch (NumberFormatException | ArithmeticException e) {
            return false;
        }
    }

    private static WaybillException mustBe(String place, String rule) {
        return Refusals.invalid(place + " must be " + rule);
    }
}
