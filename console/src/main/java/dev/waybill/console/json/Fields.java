package dev.waybill.console.json;

import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A JSON object in a request, read by type. A field that is null counts as absent. */
public final class Fields {
    private static final int LONGEST_QUOTE = 60;

    private final JsonObject json;
    private final String pointer;

    /** A field is wrong. */
    public static final class Invalid extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String pointer;

        private Invalid(String pointer, String message) {
            super(message);
            this.pointer = pointer;
        }

        /** The field's place in the body, as RFC 6901 writes it. */
        public String pointer() {
            return pointer;
        }
    }

    private Fields(JsonValue value, String pointer, List<String> known) {
        if (!(value instanceof JsonObject object)) {
            throw new Invalid(pointer, "Expected a JSON object. Its fields are " + known);
        }
        this.json = object;
        this.pointer = pointer;
        for (String name : object.keySet()) {
            if (!known.contains(name)) {
                throw invalid(name, "is not supported. The fields are " + known);
            }
        }
    }

    /** Refuses any field but these, so that a misspelt protection is not silently left off. */
    public static Fields of(JsonValue value, String... known) {
        return new Fields(value, "#", List.of(known));
    }

    public static List<Fields> each(JsonValue value, String... known) {
        return each(value, "#", List.of(known));
    }

    private static List<Fields> each(JsonValue value, String pointer, List<String> known) {
        if (!(value instanceof JsonArray array)) {
            throw new Invalid(pointer, "Expected a JSON array of objects. Their fields are " + known);
        }
        List<Fields> items = new ArrayList<>();
        for (JsonValue item : array) {
            items.add(new Fields(item, pointer + "/" + items.size(), known));
        }
        return items;
    }

    public static String quote(String text) {
        return "\"" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "\"";
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> invalid(name, "is required"));
    }

    public Optional<String> text(String name) {
        return value(name).map(value -> text(name, value, "must be text"));
    }

    public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
        return text(name).map(text -> Choices.find(type, text).orElseThrow(() -> invalid(name, Choices.rule(type))));
    }

    /** An absent one is empty. */
    public Fields object(String name, String... known) {
        return new Fields(value(name).orElse(JsonValue.EMPTY_JSON_OBJECT), pointerTo(name), List.of(known));
    }

    public List<Fields> objects(String name, String... known) {
        return each(value(name).orElse(JsonValue.EMPTY_JSON_ARRAY), pointerTo(name), List.of(known));
    }

    public boolean isNull(String name) {
        return JsonValue.NULL.equals(json.get(name));
    }

    public Optional<Boolean> flag(String name) {
        return value(name).map(value -> switch (value.getValueType()) {
            case TRUE -> true;
            case FALSE -> false;
            default -> throw invalid(name, "must be true or false");
        });
    }

    public boolean requiredFlag(String name) {
        return flag(name).orElseThrow(() -> invalid(name, "is required"));
    }

    public Optional<Long> number(String name, long least, long most) {
        return value(name).map(value -> {
            double number = value instanceof JsonNumber json ? json.doubleValue() : Double.NaN;
            if (number != Math.rint(number) || number < least || number > most) {
                throw invalid(name, "must be a whole number from " + least + " to " + most);
            }
            return (long) number;
        });
    }

    public Optional<List<String>> texts(String name) {
        String rule = "must be an array of texts";
        return value(name).map(value -> {
            if (!(value instanceof JsonArray array)) {
                throw invalid(name, rule);
            }
            return array.stream().map(item -> text(name, item, rule)).toList();
        });
    }

    public Map<String, String> textsByName(String name) {
        String rule = "must be an object whose values are texts";
        if (!(value(name).orElse(JsonValue.EMPTY_JSON_OBJECT) instanceof JsonObject object)) {
            throw invalid(name, rule);
        }
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEach((key, item) -> texts.put(key, text(name, item, rule)));
        return texts;
    }

    public Optional<Map<String, Integer>> numbersByName(String name, int least, int most) {
        return value(name).map(value -> {
            if (!(value instanceof JsonObject object)) {
                throw invalid(name, "must be an object whose values are numbers");
            }
            var items = new Fields(object, pointerTo(name), List.copyOf(object.keySet()));
            Map<String, Integer> numbers = new LinkedHashMap<>();
            object.keySet()
                    .forEach(key ->
                            items.number(key, least, most).ifPresent(number -> numbers.put(key, number.intValue())));
            return numbers;
        });
    }

    public byte[] bytes(String name) {
        return parsed(name, text -> Base64.getDecoder().decode(text.replaceAll("\\s", "")), "must be Base64");
    }

    /** The parser refuses a text by throwing. */
    public <T> T parsed(String name, Function<String, T> parser, String rule) {
        String text = required(name);
        try {
            return parser.apply(text);
        } catch (RuntimeException e) {
            throw invalid(name, rule);
        }
    }

    public Invalid invalid(String name, String fault) {
        return new Invalid(pointerTo(name), quote(name) + " " + fault);
    }

    private String pointerTo(String name) {
        return pointer + "/" + name.replace("~", "~0").replace("/", "~1");
    }

    private Optional<JsonValue> value(String name) {
        return Optional.ofNullable(json.get(name)).filter(value -> value.getValueType() != JsonValue.ValueType.NULL);
    }

    private String text(String name, JsonValue value, String rule) {
        if (value instanceof JsonString text) {
            return text.getString();
        }
        throw invalid(name, rule);
    }
}
