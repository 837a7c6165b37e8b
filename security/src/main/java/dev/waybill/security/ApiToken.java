package dev.waybill.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.admin.Users;
import dev.waybill.security.keys.Secrets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An API token as stored. Its secret is {@code waybill_}, the id, {@code _} and 256 random bits.
 *
 * @param hash the secret's SHA-256, which is enough for a secret that cannot be guessed
 */
public record ApiToken(Users.Token facts, String hash) {
    private static final Pattern SECRET = Pattern.compile("waybill_([0-9a-f]{16})_[0-9a-f]{64}");

    public static String newSecret() {
        return "waybill_" + randomHex(8) + "_" + randomHex(32);
    }

    /** Empty if this does not look like a token. */
    public static Optional<String> idOf(String secret) {
        Matcher parts = SECRET.matcher(secret.strip());
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    public static String hashOf(String secret) {
        return Sha256.hex(secret.strip().getBytes(UTF_8));
    }

    public boolean matches(String secret) {
        return MessageDigest.isEqual(hash.getBytes(UTF_8), hashOf(secret).getBytes(UTF_8));
    }

    private static String randomHex(int bytes) {
        return HexFormat.of().formatHex(Secrets.randomBytes(bytes));
    }
}
