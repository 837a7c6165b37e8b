package dev.waybill.engine.audit;

import dev.waybill.security.keys.Secrets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** Appends an HMAC to what no signature covers yet, so that it cannot be written without the keys. Thread-safe. */
final class Tagger {
    static final char HEAD = 'H';
    static final char PENDING = 'P';
    static final char RESTORE = 'R';
    private static final int TAG_BYTES = 32;

    private final Supplier<SecretKey> secret;
    private final byte use;
    private volatile @Nullable SecretKey key;

    /** What is tagged for one use does not pass for another. */
    Tagger(Supplier<SecretKey> secret, char use) {
        this.secret = secret;
        this.use = (byte) use;
    }

    byte[] tagged(byte[] content) {
        byte[] tagged = Arrays.copyOf(content, content.length + TAG_BYTES);
        System.arraycopy(tag(content), 0, tagged, content.length, TAG_BYTES);
        return tagged;
    }

    boolean isAuthentic(byte[] tagged) {
        byte[] content = content(tagged);
        return MessageDigest.isEqual(tag(content), Arrays.copyOfRange(tagged, content.length, tagged.length));
    }

    static byte[] content(byte[] tagged) {
        return Arrays.copyOf(tagged, Math.max(0, tagged.length - TAG_BYTES));
    }

    private byte[] tag(byte[] content) {
        SecretKey known = key;
        if (known == null) {
            known = secret.get();
            key = known;
        }
        return Secrets.hmac(known, new byte[] {use}, content);
    }
}
