package dev.waybill.door.mail;

import dev.waybill.api.WaybillException;
import dev.waybill.door.DoorSettings;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.security.Names;
import dev.waybill.security.keys.Certificates;
import dev.waybill.tls.TypedPaths;
import jakarta.mail.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * This node's mailbox.
 *
 * @param trust null for the JVM's authorities
 * @param resend how long an answer may take
 */
record MailSettings(
        String address,
        MailServer smtp,
        MailServer imap,
        String user,
        String password,
        @Nullable SSLSocketFactory trust,
        Duration poll,
        Duration resend) {
    private static final String TIMEOUT_MILLIS = "60000";

    static Optional<MailSettings> read(DoorSettings settings) {
        return settings.parsed("waybill.mail.address", MailSettings::mailbox)
                .map(address -> new MailSettings(
                        address,
                        server(settings, "smtp", 465, 587),
                        server(settings, "imap", 993, 143),
                        settings.text("waybill.mail.user").orElse(address),
                        settings.secret("waybill.mail.password")
                                .orElseThrow(
                                        () -> settings.invalid(
                                                "waybill.mail.password",
                                                "is missing. Set it, or name a file that holds it with WAYBILL_MAIL_PASSWORD_FILE")),
                        settings.parsed("waybill.mail.certificate", MailSettings::trusting)
                                .orElse(null),
                        settings.duration("waybill.mail.poll", Duration.ofMillis(50))
                                .orElse(Duration.ofSeconds(10)),
                        settings.duration("waybill.mail.resend", Duration.ofMillis(500))
                                .orElse(Duration.ofMinutes(5))));
    }

    Session session() {
        var properties = new Properties();
        for (MailServer server : List.of(smtp, imap)) {
            String prefix = "mail." + server.protocol() + ".";
            properties.put(prefix + "ssl.enable", String.valueOf(server.implicitTls()));
            properties.put(prefix + "starttls.enable", String.valueOf(server.needsStartTls()));
            properties.put(prefix + "starttls.required", String.valueOf(server.needsStartTls()));
            properties.put(prefix + "ssl.checkserveridentity", "true");
            // The library would otherwise try again with the JVM's own trust.
            properties.put(prefix + "socketFactory.fallback", "false");
            for (String timeout : List.of("connectiontimeout", "timeout", "writetimeout")) {
                properties.put(prefix + timeout, TIMEOUT_MILLIS);
            }
            if (trust != null) {
                properties.put(prefix + "ssl.socketFactory", trust);
            }
        }
        // These keep the machine's and its user's names out of the headers.
        properties.put("mail.from", address);
        properties.put("mail.smtp.localhost", address.substring(address.indexOf('@') + 1));
        properties.put("mail.imap.fetchsize", String.valueOf(1 << 20));
        return Session.getInstance(properties);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return address;
    }

    private static String mailbox(String typed) {
        return Addresses.mailbox(typed)
                .orElseThrow(() -> new IllegalArgumentException(
                        "needs a mail address such as queue@example.com, not " + Names.quote(typed)));
    }

    private static MailServer server(DoorSettings settings, String protocol, int tlsPort, int plainPort) {
        String name = "waybill.mail." + protocol;
        settings.required(name, protocol + "s://mail.example.com");
        return settings.parsed(name, typed -> MailServer.parse(protocol, tlsPort, plainPort, typed))
                .orElseThrow();
    }

    private static SSLSocketFactory trusting(String file) {
        try {
            return Certificates.trusting(Files.readString(TypedPaths.of(file)));
        } catch (IOException | WaybillException e) {
            throw new IllegalArgumentException("needs a file with a certificate in PEM: " + e, e);
        }
    }
}
