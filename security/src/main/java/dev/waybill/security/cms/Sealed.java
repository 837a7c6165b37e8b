package dev.waybill.security.cms;

import dev.waybill.security.keys.CertifiedKey;
import dev.waybill.security.keys.Gcm;
import dev.waybill.security.keys.Secrets;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Bytes from one key's holder that only another's can read. They are under AES-256-GCM with a key of their own, which comes first
 * as {@link Enveloped} with its length. The signature covers a context, which says what they are and between whom, and then all that.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Sealed(byte[] signature, byte[] bytes) {
    private static final int KEY_BYTES = 32;
    private static final int LONGEST_ENVELOPE_BYTES = 4096;

    /** Seals the parts as one run of bytes. */
    public static Sealed of(CmsSigner from, X509Certificate to, byte[] context, byte[]... parts) {
        byte[] key = Secrets.randomBytes(KEY_BYTES);
        byte[] envelope = Enveloped.encrypt(key, context, List.of(to));
        byte[] header = ByteBuffer.allocate(Integer.BYTES + envelope.length)
                .putInt(envelope.length)
                .put(envelope)
                .array();
        byte[] bytes = Gcm.seal(new SecretKeySpec(key, "AES"), header, context, parts);
        return new Sealed(from.sign(context, bytes), bytes);
    }

    /** Null unless it is from that signer, for this key, in this context and unaltered. */
    public byte @Nullable [] open(CmsVerifier from, CertifiedKey own, byte[] context) {
        if (bytes.length < Integer.BYTES || from.verify(signature, context, bytes) != CmsVerifier.Verdict.VALID) {
            return null;
        }
        int length = ByteBuffer.wrap(bytes).getInt();
        if (length < 0 || length > LONGEST_ENVELOPE_BYTES) {
            return null;
        }
        Enveloped envelope = Enveloped.parse(Arrays.copyOfRange(bytes, Integer.BYTES, Integer.BYTES + length), context);
        byte[] key = envelope == null ? null : envelope.decrypt(own);
        return key == null || key.length != KEY_BYTES
                ? null
                : Gcm.open(new SecretKeySpec(key, "AES"), bytes, Integer.BYTES + length, context);
    }
}
