package dev.waybill.console.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request, from whatever carried it.
 *
 * @param target the path below {@code /waybill/api}, with its query, still percent-encoded
 * @param id what the audit trail, the log and a problem know it by
 */
public record Request(
        String method, String target, Function<String, @Nullable String> headers, InputStream body, String id) {

    /** A body whose bytes count against the server's memory once they are read. */
    public interface Metered {
        /** What has been read is no longer held. */
        void release();
    }

    /** For a route that works through a long body a part at a time. */
    void releaseWhatWasRead() {
        if (body instanceof Metered metered) {
            metered.release();
        }
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(headers.apply(name)).map(String::strip);
    }

    /** Stops reading at the limit, whatever length the request claims. */
    public byte[] read(int limit) throws IOException {
        double claimed = header("Content-Length")
                .filter(length -> length.matches("[0-9]+"))
                .map(Double::valueOf)
                .orElse(0.0);
        if (claimed <= limit) {
            byte[] bytes = body.readNBytes(limit + 1);
            if (bytes.length < claimed) {
                throw new IOException("the body is shorter than its Content-Length");
            }
            if (bytes.length <= limit) {
                return bytes;
            }
        }
        throw new WaybillException(ErrorCode.TOO_LARGE, "This request's body can have at most " + limit + " bytes");
    }
}
