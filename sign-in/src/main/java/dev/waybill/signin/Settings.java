package dev.waybill.signin;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.settings.SecretSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Settings by their property names, such as {@code waybill.ldap.url}. A blank one counts as unset. */
record Settings(Function<String, Optional<String>> source) {
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    Optional<String> text(String name) {
        return source.apply(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    String required(String name) {
        return text(name).orElseThrow(() -> invalid(name, "is required"));
    }

    /** From the setting, or from the file that it names with {@code .file} added. */
    String secret(String name) {
        return SecretSettings.read(this::text, name)
                .orElseThrow(() -> invalid(name, "is required, or the same with _FILE"));
    }

    boolean isOn(String name) {
        return switch (text(name).orElse("false").toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw invalid(name, "must be true or false");
        };
    }

    /** Passwords and tokens go there, so only this machine may do without TLS. */
    static URI secureUrl(String name, String text, String plainScheme) {
        URI url;
        try {
            url = new URI(text.replace(" ", "%20"));
        } catch (URISyntaxException e) {
            throw invalid(name, "is no URL: " + e.getReason());
        }
        String scheme = String.valueOf(url.getScheme());
        boolean local = LOOPBACK.contains(String.valueOf(url.getHost()).toLowerCase(Locale.ROOT));
        if (url.getHost() == null
                || !(scheme.equalsIgnoreCase(plainScheme + "s") || (local && scheme.equalsIgnoreCase(plainScheme)))) {
            throw invalid(
                    name,
                    "must begin with " + plainScheme + "s:// and a host. Only loopback may use " + plainScheme + "://");
        }
        return url;
    }

    static WaybillException invalid(String name, String problem) {
        return new WaybillException(
                ErrorCode.INVALID_SETTING, name.toUpperCase(Locale.ROOT).replace('.', '_') + " " + problem);
    }
}
