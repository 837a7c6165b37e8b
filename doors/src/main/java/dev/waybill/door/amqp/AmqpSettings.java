package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.door.DoorSettings;
import dev.waybill.security.Names;
import dev.waybill.tls.TlsFailure;
import dev.waybill.tls.TlsFiles;
import dev.waybill.tls.TlsIdentity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Where the listener is, and what it puts up with.
 *
 * @param idleTimeout after this much silence a client counts as gone
 */
record AmqpSettings(
        InetSocketAddress address, @Nullable SSLSocketFactory tls, Duration idleTimeout, int maxConnections) {
    private static final String BIND = "waybill.amqp.bind";

    static Optional<AmqpSettings> read(Function<String, Optional<String>> source) {
        var settings = DoorSettings.ofServer(source);
        return settings.number("waybill.amqp.port", 1, 65_535).map(port -> {
            InetAddress host = host(settings);
            SSLSocketFactory tls = tls(source);
            if (!host.isLoopbackAddress()
                    && tls == null
                    && !settings.flag("waybill.amqp.behind.proxy").orElse(false)) {
                throw settings.invalid(
                        BIND,
                        "is not loopback, so passwords would cross the network in clear text. Give a certificate with"
                                + " WAYBILL_TLS_CERTIFICATE. Or, if only a proxy that ends TLS can reach this port, say so"
                                + " with WAYBILL_AMQP_BEHIND_PROXY=true");
            }
            return new AmqpSettings(
                    new InetSocketAddress(host, port),
                    tls,
                    settings.duration("waybill.amqp.idle.timeout", Duration.ofSeconds(1))
                            .orElse(Duration.ofMinutes(1)),
                    settings.number("waybill.amqp.max.connections", 1, 100_000).orElse(1000));
        });
    }

    String url() {
        String host = address.getAddress().getHostAddress();
        return (tls == null ? "amqp://" : "amqps://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + address.getPort();
    }

    private static InetAddress host(DoorSettings settings) {
        String text = settings.text(BIND).orElse("127.0.0.1");
        try {
            // Java would take 10.1 for 10.0.0.1, and 5672 for an address too.
            if (!text.matches("\\d+(\\.\\d+){0,2}")) {
                return InetAddress.getByName(text);
            }
        } catch (UnknownHostException refusedBelow) {
            // It gets the same answer.
        }
        throw settings.invalid(
                BIND,
                "must be an address or a name of this machine with no port, such as 0.0.0.0 for all, not "
                        + Names.quote(text));
    }

    private static @Nullable SSLSocketFactory tls(Function<String, Optional<String>> source) {
        try {
            Optional<TlsIdentity> identity = TlsFiles.read(source, Instant.now());
            if (identity.isEmpty()) {
                return null;
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity.get().keyManagers("amqp").getKeyManagers(), new TrustManager[0], null);
            return context.getSocketFactory();
        } catch (TlsFailure | GeneralSecurityException e) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, String.valueOf(e.getMessage()), e);
        }
    }
}
