package dev.waybill.cli;

import dev.waybill.tls.TlsFailure;
import dev.waybill.tls.TlsFiles;
import dev.waybill.tls.TlsIdentity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where the server listens, and how passwords are protected on their way there. */
record Listener(InetAddress address, int port, Optional<TlsIdentity> tls, boolean behindProxy) {
    static final String LOOPBACK = "127.0.0.1";

    private static final String NETWORK = "configs.config.server-config.network-config.";

    /** Java would take 10.1 for 10.0.0.1, and 8080 for an address too. */
    private static final Pattern ADDRESS = Pattern.compile(
            "[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[?(\\p{XDigit}*:){2,}[\\p{XDigit}.]*(%\\w+)?]?|[\\w.-]*[A-Za-z][\\w.-]*");

    static Listener read(SettingSources sources, int port, Instant now) throws StartFailure {
        String bind = sources.get("waybill.bind").orElse(LOOPBACK);
        var listener = new Listener(address(bind), port, identity(sources, now), isOn(sources));
        if (!listener.address.isLoopbackAddress() && listener.tls.isEmpty() && !listener.behindProxy) {
            throw new StartFailure(("On %s, passwords would cross the network in clear text. Give a certificate with"
                            + " --tls-certificate or WAYBILL_TLS_CERTIFICATE. Or, if only a proxy that ends TLS can reach"
                            + " this port, say so with --behind-proxy or WAYBILL_BEHIND_PROXY=true.")
                    .formatted(bind));
        }
        return listener;
    }

    /** How a program on this machine reaches it, with no path. */
    String url() {
        String host = reachedAt();
        return (tls.isPresent() ? "https://" : "http://") + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Where other nodes can call it, with its host as it was given, which a certificate names. Empty if only its owner can tell. */
    String nodeAddress() {
        if (address.isAnyLocalAddress() || (behindProxy && !address.isLoopbackAddress())) {
            return "";
        }
        String name = address.toString().replaceFirst("/.*", "");
        return name.isEmpty() ? url() : url().replaceFirst("//.*", "//" + name + ":" + port);
    }

    /** What the person who started it should know beyond its address. */
    List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        if (address.isAnyLocalAddress()) {
            remarks.add("It listens on every address of this machine.");
        }
        tls.ifPresent(identity -> remarks.add("Certificate: " + identity + ", until " + identity.expiresAt()));
        return remarks;
    }

    void requireFree() throws StartFailure {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(address, port));
        } catch (IOException e) {
            throw new StartFailure(
                    ("Cannot listen on port %d of %s: %s. Stop what uses it, or set WAYBILL_PORT to another port, or"
                                    + " WAYBILL_BIND to an address of this machine.")
                            .formatted(port, address.getHostAddress(), e.getMessage()),
                    e);
        }
    }

    /** A port for plain HTTP on 127.0.0.1: this listener's if it serves that, and otherwise a free one. */
    int plainLoopbackPort() throws IOException {
        if (url().startsWith("http://" + LOOPBACK + ":")) {
            return port;
        }
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return probe.getLocalPort();
        }
    }

    /**
     * The domain's dotted names and their values.
     *
     * @param plainPort if it is not this listener's, a second one takes plain HTTP there, on 127.0.0.1
     */
    Map<String, String> configuration(int plainPort) throws StartFailure {
        Map<String, String> values = new LinkedHashMap<>();
        String own = tls.isPresent() ? "https-listener" : "http-listener";
        String other = tls.isPresent() ? "http-listener" : "https-listener";
        listen(values, own, address.getHostAddress(), port, true);
        listen(values, other, LOOPBACK, plainPort, plainPort != port);
        if (tls.isPresent() && plainPort == port) {
            // Payara recovers only if something answers where its first listener would be, even if that is disabled.
            listen(values, other, reachedAt(), port, false);
            values.put(NETWORK + "network-listeners.network-listener." + other + ".port", Integer.toString(port));
        }
        values.put(protocol(other, "security-enabled"), "false");
        // Payara's HTTP/2 keeps in the heap all that a caller has yet to read, and that can be a whole backup.
        values.put(protocol(own, "http.http2-enabled"), "false");
        if (tls.isPresent()) {
            values.put(protocol(own, "ssl.classname"), "org.glassfish.grizzly.config.ssl.JSSEImplementation");
            values.put(protocol(own, "ssl.key-algorithm"), PayaraKeys.install(tls.get()));
        } else if (!address.isLoopbackAddress()) {
            // The proxy has ended TLS, so every application's cookies are Secure and its redirects say https.
            values.put(protocol(own, "http.scheme"), "https");
        }
        return values;
    }

    private String reachedAt() {
        return address.isAnyLocalAddress() ? LOOPBACK : address.getHostAddress();
    }

    private static void listen(Map<String, String> values, String name, String address, int port, boolean enabled) {
        String prefix = NETWORK + "network-listeners.network-listener." + name + ".";
        values.put(prefix + "address", address);
        if (enabled) {
            values.put(prefix + "port", Integer.toString(port));
        }
        values.put(prefix + "enabled", Boolean.toString(enabled));
    }

    private static String protocol(String listener, String attribute) {
        return NETWORK + "protocols.protocol." + listener + "." + attribute;
    }

    private static Optional<TlsIdentity> identity(SettingSources sources, Instant now) throws StartFailure {
        try {
            return TlsFiles.read(sources::get, now);
        } catch (TlsFailure e) {
            throw new StartFailure(String.valueOf(e.getMessage()), e);
        }
    }

    private static InetAddress address(String text) throws StartFailure {
        String problem = "WAYBILL_BIND, or --bind, must be an address or a name of this machine with no port, such as"
                + " 0.0.0.0 for all. It is '" + text + "'.";
        if (!ADDRESS.matcher(text).matches()) {
            throw new StartFailure(problem);
        }
        try {
            return InetAddress.getByName(text);
        } catch (UnknownHostException e) {
            throw new StartFailure(problem, e);
        }
    }

    private static boolean isOn(SettingSources sources) throws StartFailure {
        return switch (sources.get("waybill.behind.proxy").orElse("false").toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new StartFailure("WAYBILL_BEHIND_PROXY must be true or false.");
        };
    }
}
