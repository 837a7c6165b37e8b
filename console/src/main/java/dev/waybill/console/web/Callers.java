package dev.waybill.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Caller;
import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Says who is calling, from Basic credentials or a bearer token. */
final class Callers {
    private final Waybill waybill;

    Callers(Waybill waybill) {
        this.waybill = waybill;
    }

    Optional<Caller> identify(HttpServletRequest request, Origin origin) {
        String[] parts = Objects.requireNonNullElse(request.getHeader("Authorization"), "")
                .strip()
                .split(" +", 2);
        if (parts.length < 2) {
            return Optional.empty();
        }
        return switch (parts[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> waybill.signIn(parts[1], origin);
            case "basic" -> basic(parts[1], origin);
            default -> Optional.empty();
        };
    }

    private Optional<Caller> basic(String encoded, Origin origin) {
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
        return login.length < 2 ? Optional.empty() : waybill.signIn(login[0], login[1].toCharArray(), origin);
    }
}
