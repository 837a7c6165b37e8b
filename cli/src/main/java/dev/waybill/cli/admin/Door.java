package dev.waybill.cli.admin;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;

/** A way to the REST routes. */
interface Door extends AutoCloseable {
    /**
     * Copies the answer's body to {@code out}, or throws the {@link Exit.Failure} that its problem means.
     *
     * @param target below {@code /waybill/api}
     * @return the answer's {@code Link} header
     */
    Optional<String> call(String method, String target, Map<String, String> headers, byte[] body, OutputStream out)
            throws IOException;

    @Override
    void close();
}
