package dev.waybill.cli.admin.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.network.NodeCard;
import dev.waybill.cli.admin.door.ServerAddress;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;

/** Where {@code peer add} takes a card from. */
enum CardSource {
    STANDARD_INPUT,
    TOKEN,
    URL,
    FILE,
    DIRECTORY;

    private static final int LARGEST_CARD_BYTES = 64 << 10;
    private static final int PATIENCE_MILLIS = 15_000;

    static CardSource of(String typed) {
        if (typed.equals("-")) {
            return STANDARD_INPUT;
        } else if (typed.startsWith(Cards.TOKEN_START) && typed.contains(":")) {
            return TOKEN;
        } else if (Addresses.mailbox(typed).isPresent() && !Files.isRegularFile(Path.of(typed))) {
            throw Exit.USAGE.because(
                    "A mailbox gives no card. Run 'waybill node card' on that node, and give its card here, with --address "
                            + Addresses.checked(typed));
        } else if (typed.contains("://") || typed.matches("[^/\\\\]+:[0-9]+/?")) {
            return URL;
        }
        Path file = Path.of(typed);
        return Files.isRegularFile(file) || file.getParent() != null ? FILE : DIRECTORY;
    }

    /**
     * Empty for the directory, which the node itself holds.
     *
     * @param tlsCertificate in PEM, or empty for the JVM's authorities
     */
    Optional<NodeCard> read(String typed, String tlsCertificate) throws IOException {
        return switch (this) {
            case STANDARD_INPUT -> Optional.of(saved(System.in, "Standard input"));
            case TOKEN -> Cards.parse(typed);
            case URL -> Optional.of(fetch(addressOf(typed), tlsCertificate));
            case FILE -> {
                try (InputStream in = Files.newInputStream(Path.of(typed))) {
                    yield Optional.of(saved(in, typed));
                }
            }
            case DIRECTORY -> Optional.empty();
        };
    }

    /** Takes a bare {@code host:port} as {@code --server} does, and the URL of a card too. */
    static String addressOf(String typed) {
        if (Addresses.mailbox(typed).isPresent()) {
            return Addresses.checked(typed);
        }
        String text = typed.strip().replaceFirst("/api/(node|transfer)/?$", "");
        return Addresses.checked(
                text.contains("://") || text.isEmpty()
                        ? text
                        : (ServerAddress.isLoopback(text.replaceFirst("(:[0-9]+)?(/.*)?$", ""))
                                        ? "http://"
                                        : "https://")
                                + text);
    }

    private static NodeCard saved(InputStream in, String where) throws IOException {
        return parse(in)
                .orElseThrow(() ->
                        Exit.USAGE.because(where + " holds no card. To get one, run on that node: waybill node card"));
    }

    /** It uses the client that the node will, and sends no credentials. */
    private static NodeCard fetch(String address, String tlsCertificate) throws IOException {
        URI uri = Addresses.transferAt(address);
        var call = (HttpURLConnection) uri.toURL().openConnection();
        if (call instanceof HttpsURLConnection secure && !tlsCertificate.isEmpty()) {
            secure.setSSLSocketFactory(Certificates.trusting(tlsCertificate));
        }
        call.setConnectTimeout(PATIENCE_MILLIS);
        call.setReadTimeout(PATIENCE_MILLIS);
        call.setInstanceFollowRedirects(false);
        try {
            int status = call.getResponseCode();
            Optional<NodeCard> card =
                    status == HttpURLConnection.HTTP_OK ? parse(call.getInputStream()) : Optional.empty();
            return card.orElseThrow(() -> Exit.UNREACHABLE.because(
                            "%s answers with status %d, and no card. The node may be starting, or too old for a network, or misnamed"
                                    .formatted(uri, status)))
                    .withAddress(address);
        } catch (SSLHandshakeException e) {
            throw Exit.UNREACHABLE.because(
                    "The TLS certificate of %s is not trusted (%s). Use a host name that it has and, if it is a private one, give it or its authority's with --tls-certificate FILE"
                            .formatted(address, e.getMessage()));
        } catch (IOException e) {
            throw Exit.UNREACHABLE.because("No answer from " + uri + " (" + e + ")");
        } finally {
            call.disconnect();
        }
    }

    private static Optional<NodeCard> parse(InputStream in) throws IOException {
        return Cards.parse(new String(in.readNBytes(LARGEST_CARD_BYTES), UTF_8));
    }
}
