package dev.waybill.security;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.keys.Secrets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** An Argon2id hash. Its PHC string names the algorithm, version and cost, so stored hashes outlive a change of cost. */
final class PasswordHash {
    /** OWASP's minimum. */
    private static final Cost CURRENT = new Cost(19 * 1024, 2, 1);

    /** A stored hash decides how much heap a login takes, so its cost is not trusted beyond this. */
    private static final Cost HIGHEST = new Cost(256 * 1024, 16, 16);

    private static final int SALT_BYTES = 16;
    private static final int HASH_BYTES = 32;
    private static final Pattern PHC =
            Pattern.compile("\\$argon2id\\$v=19\\$m=([1-9]\\d{0,8}),t=([1-9]\\d{0,8}),p=([1-9]\\d{0,8})"
                    + "\\$([A-Za-z0-9+/]{11,86})\\$([A-Za-z0-9+/]{22,86})");

    private record Cost(int memoryKib, int passes, int lanes) {
        boolean isAtLeast(Cost other) {
            return memoryKib >= other.memoryKib && passes >= other.passes && lanes >= other.lanes;
        }
    }

    private final Cost cost;
    private final byte[] salt;
    private final byte[] hash;

    private PasswordHash(Cost cost, byte[] salt, byte[] hash) {
        this.cost = cost;
        this.salt = salt;
        this.hash = hash;
    }

    static PasswordHash of(byte[] password) {
        byte[] salt = Secrets.randomBytes(SALT_BYTES);
        return new PasswordHash(CURRENT, salt, derive(password, CURRENT, salt, HASH_BYTES));
    }

    /** Matches no password, and takes as long to say so as a real hash. */
    static PasswordHash dummy() {
        return new PasswordHash(CURRENT, Secrets.randomBytes(SALT_BYTES), Secrets.randomBytes(HASH_BYTES));
    }

    static PasswordHash of(Account account) {
        Matcher phc = PHC.matcher(account.passwordHash());
        if (!phc.matches()) {
            throw unreadable(account);
        }
        var cost = new Cost(
                Integer.parseInt(phc.group(1)), Integer.parseInt(phc.group(2)), Integer.parseInt(phc.group(3)));
        if (!HIGHEST.isAtLeast(cost)) {
            throw unreadable(account);
        }
        try {
            Base64.Decoder base64 = Base64.getDecoder();
            return new PasswordHash(cost, base64.decode(phc.group(4)), base64.decode(phc.group(5)));
        } catch (IllegalArgumentException notBase64) {
            throw unreadable(account);
        }
    }

    boolean matches(byte[] password) {
        return MessageDigest.isEqual(hash, derive(password, cost, salt, hash.length));
    }

    boolean isOutdated() {
        return !cost.isAtLeast(CURRENT) || salt.length < SALT_BYTES || hash.length < HASH_BYTES;
    }

    String toPhc() {
        Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
        return "$argon2id$v=19$m=" + cost.memoryKib() + ",t=" + cost.passes() + ",p=" + cost.lanes() + "$"
                + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
    }

    private static byte[] derive(byte[] password, Cost cost, byte[] salt, int length) {
        var generator = new Argon2BytesGenerator();
        generator.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withVersion(Argon2Parameters.ARGON2_VERSION_13)
                .withMemoryAsKB(cost.memoryKib())
                .withIterations(cost.passes())
                .withParallelism(cost.lanes())
                .withSalt(salt)
                .build());
        byte[] derived = new byte[length];
        generator.generateBytes(password, derived);
        return derived;
    }

    private static WaybillException unreadable(Account account) {
        return new WaybillException(
                ErrorCode.STORE_DAMAGED,
                "The stored password hash of user '" + account.name() + "' is not one that this release can check");
    }
}
