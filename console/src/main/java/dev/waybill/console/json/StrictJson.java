package dev.waybill.console.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonException;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;

/** Reads exactly one JSON value. A repeated field is refused, since a second {@code deny} would hide the first. */
public final class StrictJson {
    private static final int DEEPEST = 8;
    private static final int LONGEST_NUMBER = 40;

    private StrictJson() {}

    public static JsonValue parse(byte[] bytes) {
        try (JsonParser parser = Views.JSON.createParser(new StringReader(decode(bytes)))) {
            try {
                JsonValue value = value(parser, parser.next(), 0);
                if (parser.hasNext()) {
                    throw invalid("The body holds more than one JSON value");
                }
                return value;
            } catch (JsonException | NoSuchElementException | NumberFormatException e) {
                // The parser's own words could quote a password.
                throw invalid("The body is not JSON: see line "
                        + parser.getLocation().getLineNumber() + ", column "
                        + parser.getLocation().getColumnNumber());
            }
        }
    }

    private static String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw invalid("The body is not UTF-8");
        }
    }

    private static JsonValue value(JsonParser parser, Event event, int depth) {
        if (depth > DEEPEST) {
            throw invalid("The body's JSON is nested more than " + DEEPEST + " deep");
        }
        if (event == Event.START_ARRAY) {
            JsonArrayBuilder array = Views.JSON.createArrayBuilder();
            for (Event next = parser.next(); next != Event.END_ARRAY; next = parser.next()) {
                array.add(value(parser, next, depth + 1));
            }
            return array.build();
        }
        if (event == Event.START_OBJECT) {
            Map<String, JsonValue> fields = new LinkedHashMap<>();
            while (parser.next() != Event.END_OBJECT) {
                String name = parser.getString();
                if (fields.put(name, value(parser, parser.next(), depth + 1)) != null) {
                    throw invalid("The body has the field " + Fields.quote(name) + " twice");
                }
            }
            return Views.of(fields);
        }
        if (event == Event.VALUE_NUMBER && parser.getString().length() > LONGEST_NUMBER) {
            throw invalid("A number has at most " + LONGEST_NUMBER + " characters");
        }
        return parser.getValue();
    }

    private static WaybillException invalid(String message) {
        return new WaybillException(ErrorCode.INVALID_SETTING, message);
    }
}
