package dev.waybill.cli.admin.door;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.console.json.StrictJson;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.Reply.Content;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A way to the REST routes. */
public interface Door extends AutoCloseable {
    /** A request that succeeded. Its body can be written once. */
    record Answer(Function<String, Optional<String>> headers, Content body) {
        /** An empty object if there is no body. */
        public JsonValue json() throws IOException {
            var bytes = new ByteArrayOutputStream();
            body.writeTo(bytes);
            return bytes.size() == 0 ? JsonValue.EMPTY_JSON_OBJECT : StrictJson.parse(bytes.toByteArray());
        }

        /** The target that a {@code Link} or a {@code Location} names. */
        public Optional<String> target(String header) {
            return headers.apply(header)
                    .map(link -> link.substring(link.indexOf(Targets.BASE) + Targets.BASE.length())
                            .replaceFirst(">.*", ""));
        }
    }

    /**
     * Makes a request, or throws the {@link Exit.Failure} that its problem means.
     *
     * @param target below {@code /waybill/api}
     */
    Answer send(String method, String target, Map<String, String> headers, byte[] body) throws IOException;

    default Answer send(String method, String target) throws IOException {
        return send(method, target, Map.of(), new byte[0]);
    }

    default JsonValue get(String target) throws IOException {
        return send("GET", target).json();
    }

    /** Sends the fields, if there are any, as a JSON object. */
    default JsonValue call(String method, String target, Map<String, String> headers, Map<String, ?> fields)
            throws IOException {
        byte[] body =
                fields.isEmpty() ? new byte[0] : Views.of(fields).toString().getBytes(UTF_8);
        return send(method, target, headers, body).json();
    }

    @Override
    void close();
}
