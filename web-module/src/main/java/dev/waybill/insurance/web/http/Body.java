package dev.waybill.insurance.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.insurance.domain.InvalidFields;
import dev.waybill.insurance.hosts.Wire;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;

/** A request's body: one small JSON object. No body at all counts as an empty one. */
public record Body(JsonObject json) {
    static final String SEND_JSON = "Send the body with Content-Type: application/json.";

    private static final int LARGEST_BYTES = 8 * 1024;

    /** The field as text, or empty if it is absent or null. A number counts as its digits. */
    public String text(String field) {
        JsonValue value = json.getOrDefault(field, JsonValue.NULL);
        if (value instanceof JsonString text) {
            return text.getString();
        }
        if (value instanceof JsonNumber number) {
            return number.toString();
        }
        if (value.getValueType() == JsonValue.ValueType.NULL) {
            return "";
        }
        throw new InvalidFields(field, "\"" + field + "\" must be text.");
    }

    public Map<String, String> texts(String... fields) {
        Map<String, String> texts = new HashMap<>();
        for (String field : fields) {
            texts.put(field, text(field));
        }
        return texts;
    }

    /** Stops reading at the limit, whatever length the request claims. */
    @Provider
    public static class Reader implements MessageBodyReader<Body> {
        @Override
        public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType mediaType) {
            return type == Body.class;
        }

        @Override
        public Body readFrom(
                Class<Body> type,
                Type generic,
                Annotation[] annotations,
                MediaType mediaType,
                MultivaluedMap<String, String> headers,
                InputStream in)
                throws IOException {
            byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
            if (bytes.length > LARGEST_BYTES) {
                throw Problem.TOO_LARGE.exception("A body can have at most " + LARGEST_BYTES + " bytes.");
            }
            if (bytes.length == 0) {
                return new Body(JsonValue.EMPTY_JSON_OBJECT);
            }
            // A form on another site cannot send this type, which is what guards the sign-in itself.
            if (!"application/json".equalsIgnoreCase(mediaType.getType() + "/" + mediaType.getSubtype())) {
                throw Problem.NOT_JSON.exception(SEND_JSON);
            }
            try {
                String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
                return new Body(Wire.parse(text.replaceFirst("^\uFEFF", "")));
            } catch (CharacterCodingException e) {
                throw Problem.BAD_REQUEST.exception("The body is not UTF-8.");
            } catch (RuntimeException e) {
                throw Problem.BAD_REQUEST.exception("The body is not one JSON object: " + e.getMessage());
            }
        }
    }
}
