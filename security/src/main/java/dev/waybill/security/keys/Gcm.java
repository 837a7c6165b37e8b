package dev.waybill.security.keys;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/** AES-256-GCM. A sealed record is a clear header, a random nonce of 12 bytes, the ciphertext and a tag of 16 bytes. */
public final class Gcm {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    /** The JVM switches to the processor's AES instructions after many calls, not during one long one. */
    private static final int CHUNK_BYTES = 16 << 10;

    private static final ThreadLocal<Cipher> CIPHER = ThreadLocal.withInitial(Gcm::newCipher);

    private Gcm() {}

    /** Encrypts the parts as one run of bytes. The tag also covers the header, and the context, which is not stored. */
    public static byte[] seal(SecretKey key, byte[] header, byte[] context, byte[]... parts) {
        int length = header.length + NONCE_BYTES + TAG_BYTES;
        for (byte[] part : parts) {
            length += part.length;
        }
        byte[] sealed = Arrays.copyOf(header, length);
        System.arraycopy(Secrets.randomBytes(NONCE_BYTES), 0, sealed, header.length, NONCE_BYTES);
        try {
            Cipher cipher = begin(Cipher.ENCRYPT_MODE, key, sealed, header.length, context);
            int written = header.length + NONCE_BYTES;
            for (byte[] part : parts) {
                for (int from = 0; from < part.length; from += CHUNK_BYTES) {
                    written += cipher.update(part, from, Math.min(CHUNK_BYTES, part.length - from), sealed, written);
                }
            }
            cipher.doFinal(sealed, written);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-256-GCM", e);
        }
    }

    /** Null if the record, the context or the key is not what sealed it. */
    public static byte @Nullable [] open(SecretKey key, byte[] sealed, int headerBytes, byte[] context) {
        int start = headerBytes + NONCE_BYTES;
        if (sealed.length < start + TAG_BYTES) {
            return null;
        }
        try {
            byte[] plain = new byte[sealed.length - start - TAG_BYTES];
            begin(Cipher.DECRYPT_MODE, key, sealed, headerBytes, context)
                    .doFinal(sealed, start, sealed.length - start, plain);
            return plain;
        } catch (AEADBadTagException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-256-GCM", e);
        }
    }

    private static Cipher begin(int mode, SecretKey key, byte[] sealed, int headerBytes, byte[] context)
            throws GeneralSecurityException {
        Cipher cipher = CIPHER.get();
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed, headerBytes, NONCE_BYTES));
        cipher.updateAAD(sealed, 0, headerBytes);
        cipher.updateAAD(context);
        return cipher;
    }

    private static Cipher newCipher() {
        try {
            return Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-256-GCM", e);
        }
    }
}
