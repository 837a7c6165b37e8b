package dev.waybill.cli.admin.door;

import dev.waybill.console.json.StrictJson;
import dev.waybill.console.rest.Reply.Content;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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

    /** Copies the answer's body to {@code out}, and returns its {@code Link} header. */
    default Optional<String> call(
            String method, String target, Map<String, String> headers, byte[] body, OutputStream out)
            throws IOException {
        Answer answer = send(method, target, headers, body);
        answer.body().writeTo(out);
        return answer.headers().apply("Link");
    }

    @Override
    void close();
}
