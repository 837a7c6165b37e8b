package dev.waybill.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.security.keys.Secrets;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.crypto.SecretKey;

/**
 * Remembers recent successful logins, so that a caller who sends a password with every request pays for one HMAC, not
 * one Argon2id. The HMAC covers the stored hash, so a changed password ends the memory at once.
 */
final class VerifiedCredentials {
    static final int MAX_USERS = 4096;
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private final InstantSource clock;
    private final SecretKey key = Secrets.generate();

    /** Oldest first. Guarded by itself. */
    private final Map<String, Login> logins = new LinkedHashMap<>();

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared as a whole.
    private record Login(byte[] mac, Instant at) {
        boolean isRecent(Instant now) {
            return !now.isBefore(at) && now.isBefore(at.plus(LIFETIME));
        }
    }

    VerifiedCredentials(InstantSource clock) {
        this.clock = clock;
    }

    boolean contains(Account account, byte[] password) {
        byte[] mac = mac(account, password);
        Login login;
        synchronized (logins) {
            login = logins.get(account.name());
        }
        return login != null && login.isRecent(clock.instant()) && MessageDigest.isEqual(login.mac(), mac);
    }

    void add(Account account, byte[] password) {
        var login = new Login(mac(account, password), clock.instant());
        synchronized (logins) {
            logins.remove(account.name());
            logins.put(account.name(), login);
            if (logins.size() > MAX_USERS) {
                logins.remove(logins.keySet().iterator().next());
            }
        }
    }

    private byte[] mac(Account account, byte[] password) {
        return Secrets.hmac(key, (account.name() + '\0' + account.passwordHash() + '\0').getBytes(UTF_8), password);
    }
}
