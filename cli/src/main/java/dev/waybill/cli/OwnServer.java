package dev.waybill.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.Optional;

/**
 * How the commands reach the {@code waybill serve} that holds their data folder. It leaves this in the folder that each
 * start empties and each stop removes.
 *
 * @param url with no path
 * @param certificate under TLS, the very one that it presents, in DER
 */
public record OwnServer(String url, Optional<byte[]> certificate) {
    private static final String ADDRESS_FILE = DataFolder.RUNTIME + "/waybill.url";
    private static final String CERTIFICATE_FILE = DataFolder.RUNTIME + "/waybill.der";

    static void record(Path data, Listener listener) throws IOException {
        if (listener.tls().isPresent()) {
            try {
                Files.write(
                        data.resolve(CERTIFICATE_FILE),
                        listener.tls().get().certificate().getEncoded());
            } catch (CertificateException e) {
                throw new IOException(e);
            }
        }
        Files.writeString(data.resolve(ADDRESS_FILE), listener.url());
    }

    /** A server that was killed has left its record behind. */
    static Optional<OwnServer> lastRecordedIn(Path data) throws IOException {
        if (!Files.isReadable(data.resolve(ADDRESS_FILE))) {
            return Optional.empty();
        }
        String url = Files.readString(data.resolve(ADDRESS_FILE));
        return Optional.of(new OwnServer(
                url,
                url.startsWith("https:")
                        ? Optional.of(Files.readAllBytes(data.resolve(CERTIFICATE_FILE)))
                        : Optional.empty()));
    }
}
