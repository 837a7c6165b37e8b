package dev.waybill.door.mail;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An SMTP or IMAP server.
 *
 * @param protocol {@code smtp} or {@code imap}
 * @param implicitTls whether TLS comes first. If not, it is started before the password is sent, except on loopback
 */
record MailServer(String protocol, String host, int port, boolean implicitTls) {
    private static final Pattern FORM =
            Pattern.compile("(?:([a-z]+)://)?([a-z0-9._-]+|\\[[0-9a-f:]+])(?::(\\d{1,5}))?/?");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|::1");

    static MailServer parse(String protocol, int tlsPort, int plainPort, String typed) {
        Matcher parts = FORM.matcher(typed.toLowerCase(Locale.ROOT));
        if (!parts.matches()
                || (parts.group(1) != null && !parts.group(1).matches(protocol + "s?"))
                || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 65_535)) {
            // The text may hold a password, so it is not repeated.
            throw new IllegalArgumentException(
                    "has the form %ss://HOST:PORT, or %s://HOST:PORT for STARTTLS, with no user"
                            .formatted(protocol, protocol));
        }
        int port = parts.group(3) != null
                ? Integer.parseInt(parts.group(3))
                : protocol.equals(parts.group(1)) ? plainPort : tlsPort;
        return new MailServer(
                protocol,
                parts.group(2).replaceAll("[\\[\\]]", ""),
                port,
                parts.group(1) == null ? port == tlsPort : !protocol.equals(parts.group(1)));
    }

    boolean needsStartTls() {
        return !implicitTls && !LOOPBACK.matcher(host).matches();
    }

    @Override
    public String toString() {
        return protocol + (implicitTls ? "s://" : "://") + host + ":" + port;
    }
}
