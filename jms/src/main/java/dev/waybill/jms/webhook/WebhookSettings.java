package dev.waybill.jms.webhook;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.trigger.Webhook;
import dev.waybill.security.acl.Entries;
import dev.waybill.security.keys.SecretFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One webhook's settings, checked. Nothing here is printed or quoted in an error: even a URL may hold a secret. */
final class WebhookSettings {
    /** By its spelling: another name could resolve to loopback now, and to somewhere else at the connection. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");

    private static final Duration MAX_TIMEOUT = Duration.ofMinutes(5);
    private static final int MIN_SECRET_CHARS = 16;

    final URI url;
    final Set<String> allowed;
    final Duration timeout;
    final @Nullable String secret;
    final @Nullable String token;

    private final String name;

    /** The keys are such as {@code url} and {@code secret-file}. */
    WebhookSettings(String name, Map<String, String> values) {
        this.name = name;
        url = url(values.getOrDefault("url", ""));
        allowed = Stream.of(values.getOrDefault("allow", "").split("[,;\\r\\n]", -1))
                .filter(principal -> !principal.isBlank())
                .map(Entries::principal)
                .collect(Collectors.toUnmodifiableSet());
        timeout = timeout(values.getOrDefault("timeout", "10s"));
        secret = secret(values, "secret");
        token = secret(values, "token");
        if (secret != null && secret.length() < MIN_SECRET_CHARS) {
            throw invalid("secret", "needs at least " + MIN_SECRET_CHARS + " characters");
        }
        if (token != null && !token.matches("[!-~]+")) {
            throw invalid("token", "can hold only visible ASCII characters, and no 'Bearer' before them");
        }
    }

    private URI url(String text) {
        URI parsed;
        try {
            parsed = new URI(text);
        } catch (URISyntaxException quotesTheUrl) {
            throw invalid("url", "is no URL: " + quotesTheUrl.getReason());
        }
        String scheme = String.valueOf(parsed.getScheme()).toLowerCase(Locale.ROOT);
        String host = parsed.getHost();
        if (host == null
                || !(scheme.equals("https")
                        || (scheme.equals("http") && LOOPBACK.matcher(host).matches()))) {
            throw invalid("url", "must begin with https:// and a host. Only loopback may use http://");
        }
        if (parsed.getPort() > 0xFFFF) {
            throw invalid("url", "has a port past 65535");
        }
        if (parsed.getRawUserInfo() != null) {
            throw invalid("url", "cannot hold a user or a password. Give the webhook a token or a secret");
        }
        return parsed;
    }

    private Duration timeout(String text) {
        Duration value;
        try {
            value = Quantities.duration(text);
        } catch (IllegalArgumentException e) {
            throw invalid("timeout", String.valueOf(e.getMessage()));
        }
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(MAX_TIMEOUT) > 0) {
            throw invalid("timeout", "must be from 1ms to 5m");
        }
        return value;
    }

    private @Nullable String secret(Map<String, String> values, String key) {
        String file = values.get(key + "-file");
        if (file != null && values.containsKey(key)) {
            throw invalid(key, "is given twice: by itself and as a file");
        }
        return file == null ? values.get(key) : SecretFiles.text(Path.of(file), variable(key + "-file"));
    }

    private WaybillException invalid(String key, String problem) {
        return new WaybillException(ErrorCode.INVALID_SETTING, variable(key) + " " + problem);
    }

    private String variable(String key) {
        return Webhook.variable(name, key);
    }
}
