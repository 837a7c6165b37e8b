package com.example.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.NewCookie;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Stream;

/** Whoever holds one unguessable cookie. Where users sign in, use the caller's name instead. */
final class Submitter {
    private static final String COOKIE = "submitter";

    private final HttpServletRequest request;
    private final String secret;

    Submitter(HttpServletRequest request) {
        this.request = request;
        this.secret = Stream.ofNullable(request.getCookies())
                .flatMap(Arrays::stream)
                .filter(cookie -> cookie.getName().equals(COOKIE))
                .map(cookie -> cookie.getValue())
                .filter(value -> value.matches("[-0-9a-f]{36}"))
                .findFirst()
                .orElseGet(() -> UUID.randomUUID().toString());
    }

    /** A hash, so that reading the database gives nobody a cookie. */
    String id() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    NewCookie cookie() {
        return new NewCookie.Builder(COOKIE)
                .value(secret)
                .path(request.getContextPath() + "/")
                .maxAge((int) Duration.ofDays(365).toSeconds())
                .httpOnly(true)
                .secure(request.isSecure())
                // Not STRICT: a link from another site would then arrive with no cookie, and get a new one.
                .sameSite(NewCookie.SameSite.LAX)
                .build();
    }
}
