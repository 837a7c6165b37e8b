package com.example.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;

/** A request, checked before it is accepted: what can never succeed should not reach the queue. */
public record NewTask(String label, BigInteger number) {
    private static final int MAX_BYTES = 4096;
    private static final int MAX_DIGITS = 60;
    private static final Pattern LABEL = Pattern.compile("[^\\p{Cc}\\p{Cs}]{0,80}");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d+|[1-9]\\d{0,2}([,\\h]\\d{3}){1,19}");

    static NewTask read(InputStream body) throws IOException {
        JsonObject json = parse(body);
        return new NewTask(checkedLabel(text(json, "label")), checkedNumber(text(json, "number")));
    }

    private static JsonObject parse(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new ClientErrorException(
                    "The body is over " + MAX_BYTES + " bytes.", Response.Status.REQUEST_ENTITY_TOO_LARGE);
        }
        try (JsonParser parser = Json.createParser(new ByteArrayInputStream(bytes))) {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)); // The parser would replace a bad byte in silence.
            parser.next();
            JsonObject json = parser.getObject();
            if (parser.hasNext()) {
                throw new JsonException("Text follows the object");
            }
            return json;
        } catch (CharacterCodingException | RuntimeException e) { // A parser's limits are not JsonExceptions.
            throw new BadRequestException("The body must be one JSON object, in UTF-8.", e);
        }
    }

    private static String text(JsonObject json, String field) {
        JsonValue value = json.getOrDefault(field, JsonValue.NULL);
        if (value instanceof JsonString string) {
            return string.getString().strip();
        } else if (value instanceof JsonNumber) {
            return value.toString();
        } else if (value.equals(JsonValue.NULL)) {
            return "";
        }
        throw new BadRequestException("The " + field + " must be a string.");
    }

    private static String checkedLabel(String text) {
        if (!LABEL.matcher(text).matches()) {
            throw new BadRequestException("The label must be one line of at most 80 characters.");
        }
        return text;
    }

    private static BigInteger checkedNumber(String text) {
        if (WHOLE_NUMBER.matcher(text).matches()) {
            var number = new BigInteger(text.replaceAll("\\D", ""));
            if (number.compareTo(BigInteger.ONE) > 0 && number.toString().length() <= MAX_DIGITS) {
                return number;
            }
        }
        throw new BadRequestException(
                "The number must be a whole number from 2 up, of at most " + MAX_DIGITS + " digits.");
    }
}
