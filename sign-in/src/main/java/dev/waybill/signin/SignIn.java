package dev.waybill.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Caller;
import dev.waybill.api.Origin;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.Collections;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks credentials against Waybill's users and, where the settings name them, the company's. Thread-safe. A
 * {@code BUSY} failure means that they could not be checked just now.
 */
public final class SignIn {
    /** What to tell a caller whose request is not {@link #isPrivate}. */
    public static final String NEEDS_TLS =
            "Passwords and messages would cross the network in clear, so use HTTPS. If a proxy"
                    + " ends TLS for this server, set WAYBILL_BEHIND_PROXY=true";

    private static final Pattern LOOPBACK = Pattern.compile("127(\\.\\d+){3}|(0(:0){6}|:):1(%.*)?");

    final @Nullable OpenIdProvider provider;
    final boolean behindProxy;

    final Waybill waybill;
    private final @Nullable Ldap ldap;

    /** The function gives a setting by its property name. A wrong setting fails here, so at deployment. */
    public SignIn(Waybill waybill, Function<String, Optional<String>> source) {
        var settings = new Settings(source);
        var groups = new GroupMap(settings);
        this.waybill = waybill;
        ldap = settings.text(Ldap.URL).isPresent() ? new Ldap(settings, groups) : null;
        provider = settings.text(OpenIdProvider.ISSUER).isPresent() ? new OpenIdProvider(settings, groups) : null;
        behindProxy = settings.isOn("waybill.behind.proxy");
    }

    public Origin origin(HttpServletRequest request, String requestId) {
        return new Origin(forwarded(request, "X-Forwarded-For").orElse(request.getRemoteAddr()), requestId);
    }

    /** Whether nobody on the network can read it: it came under TLS, through a proxy that ends TLS, or from this machine. */
    public boolean isPrivate(HttpServletRequest request) {
        return request.isSecure()
                || behindProxy
                || LOOPBACK.matcher(request.getRemoteAddr()).matches();
    }

    /** Who the {@code Authorization} header says is calling: Basic credentials, an API token or the provider's token. */
    public Optional<Caller> fromHeader(HttpServletRequest request, Origin origin) {
        String[] parts = Objects.requireNonNullElse(request.getHeader("Authorization"), "")
                .strip()
                .split(" +", 2);
        if (parts.length < 2) {
            return Optional.empty();
        }
        return switch (parts[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> bearer(parts[1], origin);
            case "basic" -> basic(parts[1], origin);
            default -> Optional.empty();
        };
    }

    public Optional<Caller> withPassword(String name, char[] password, Origin origin) {
        return ldap == null ? waybill.signIn(name, password, origin) : waybill.signIn(name, password, origin, ldap);
    }

    /** With nobody, it audits a failed sign-in. */
    Optional<Caller> vouch(Optional<User> user, Origin origin) {
        return user.map(known -> waybill.vouchFor(known.name(), known.groups(), origin))
                .or(() -> waybill.signIn("", origin));
    }

    /** The last value, which is the one that the proxy added. */
    Optional<String> forwarded(HttpServletRequest request, String header) {
        return Collections.list(request.getHeaders(header)).stream()
                .filter(values -> behindProxy)
                .map(values -> values.substring(values.lastIndexOf(',') + 1).strip())
                .reduce((earlier, last) -> last)
                .filter(value -> !value.isEmpty());
    }

    private Optional<Caller> bearer(String token, Origin origin) {
        // A JWT has dots, and Waybill's own tokens have none.
        return provider != null && token.contains(".")
                ? vouch(provider.bearerOf(token), origin)
                : waybill.signIn(token, origin);
    }

    private Optional<Caller> basic(String encoded, Origin origin) {
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
        return login.length < 2 ? Optional.empty() : withPassword(login[0], login[1].toCharArray(), origin);
    }
}
