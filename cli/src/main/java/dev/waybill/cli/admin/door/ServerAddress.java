package dev.waybill.cli.admin.door;

import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.rest.Targets;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The address of a server's API, which is safe to send credentials to. */
public record ServerAddress(URI api) {
    /** By its spelling: another name could resolve to loopback now, and to somewhere else at the connection. */
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");

    /** Takes {@code https://host}, with or without {@code /waybill/api}, or a bare {@code host:port}. */
    static ServerAddress parse(String typed) {
        String text = typed.strip();
        boolean bare = !text.contains("://");
        URI uri;
        try {
            uri = new URI(bare ? "//" + text : text);
        } catch (URISyntaxException e) {
            throw malformed();
        }
        if (uri.getHost() == null || uri.getUserInfo() != null || uri.getQuery() != null || uri.getPort() > 65_535) {
            throw malformed();
        }
        boolean loopback = isLoopback(uri.getHost());
        String scheme = bare ? (loopback ? "http" : "https") : uri.getScheme().toLowerCase(Locale.ROOT);
        if (scheme.equals("http") && !loopback) {
            throw Exit.USAGE.because(
                    "Credentials go over plain HTTP only to this machine. Use https://" + uri.getAuthority());
        }
        if (!scheme.matches("https?")) {
            throw malformed();
        }
        String prefix = uri.getRawPath().replaceFirst("(/waybill(/api)?)?/*$", "");
        return new ServerAddress(URI.create(scheme + "://" + uri.getRawAuthority() + prefix + Targets.BASE));
    }

    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host.toLowerCase(Locale.ROOT)).matches();
    }

    /** It does not repeat the text, which may hold a password. */
    private static Exit.Failure malformed() {
        return Exit.USAGE.because("A server's address is like https://host:8443, with no user or password in it");
    }
}
