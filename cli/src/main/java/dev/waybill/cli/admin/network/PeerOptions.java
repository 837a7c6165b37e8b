package dev.waybill.cli.admin.network;

import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code peer add} and {@code peer set} can say of a peer. A peer keeps whatever is not given. */
final class PeerOptions {
    @Option(names = "--address", paramLabel = "URL", description = "Where this node calls it, or mailto:NAME@DOMAIN.")
    private @Nullable String address;

    @Option(names = "--no-call", description = "This node never calls it, and waits for its calls.")
    private boolean noCall;

    @Option(names = "--link", negatable = true, description = "With no link, the two meet only through routing nodes.")
    private @Nullable Boolean link;

    @Option(names = "--cost", paramLabel = "N", description = "The link's. With 0, the sites decide.")
    private @Nullable Integer cost;

    @Option(
            names = "--senders",
            paramLabel = "NAMES",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            description = "The only senders that it may speak for, by their names there.")
    private @Nullable List<String> senders;

    @Option(names = "--all-senders", description = "It may speak for all its own, as a new peer may.")
    private boolean allSenders;

    @Option(
            names = "--tls-certificate",
            paramLabel = "FILE",
            description = "Its HTTPS server's private certificate, or its authority's.")
    private @Nullable Path tlsCertificate;

    @Option(names = "--no-tls-certificate", description = "Goes back to the JVM's authorities.")
    private boolean noTlsCertificate;

    /** As the route takes them. */
    Map<String, Object> fields() throws IOException {
        Map<String, Object> fields = new HashMap<>();
        if (either(address, noCall, "--address or --no-call")) {
            fields.put("address", address == null ? "" : CardSource.addressOf(address));
        }
        if (either(senders, allSenders, "--senders or --all-senders")) {
            fields.put("senders", senders == null ? List.of() : named(senders));
        }
        if (either(tlsCertificate, noTlsCertificate, "--tls-certificate or --no-tls-certificate")) {
            // Only the certificate leaves, though the file may hold a key too.
            fields.put(
                    "tlsCertificate",
                    tlsCertificate == null
                            ? ""
                            : Certificates.pem(Certificates.parse(Files.readAllBytes(tlsCertificate))));
        }
        if (link != null) {
            fields.put("link", link);
        }
        if (cost != null) {
            fields.put("cost", cost);
        }
        return fields;
    }

    /** An empty list means everyone, which a script's unset variable must not. */
    private static List<String> named(List<String> typed) {
        List<String> names = typed.stream().filter(name -> !name.isBlank()).toList();
        if (names.isEmpty()) {
            throw Exit.USAGE.because("--senders names nobody. To let it speak for all its own, give --all-senders");
        }
        return names;
    }

    private static boolean either(@Nullable Object value, boolean none, String options) {
        if (value != null && none) {
            throw Exit.USAGE.because("Give " + options + ", not both");
        }
        return value != null || none;
    }
}
