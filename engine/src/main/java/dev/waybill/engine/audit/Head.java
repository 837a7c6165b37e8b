package dev.waybill.engine.audit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.audit.Retention;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where the chain begins and ends. It is one catalogue entry with an HMAC, and changes in the same batch as the blocks.
 *
 * @param first the oldest record that is kept
 * @param bytes what the blocks take. The store's own figure could be raised by an edit, to have history rotated away
 * @param version the catalogue entry's
 */
record Head(
        UUID trail,
        long first,
        long sequence,
        String hash,
        long signedThrough,
        long bytes,
        Retention retention,
        long version) {

    static final String KEY = "audit/head";
    static final int FORMAT = 1;

    /** Returns null if it is malformed. */
    static @Nullable Head decode(byte[] content, long version) {
        try {
            var in = new Decoder(content).expectVersion(FORMAT, "audit trail");
            return new Head(
                    new UUID(in.getLong(), in.getLong()),
                    in.getLong(),
                    in.getLong(),
                    in.getString(),
                    in.getLong(),
                    in.getLong(),
                    new Retention(in.getInt(), in.getInt()),
                    version);
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.UNKNOWN_FORMAT) {
                throw e;
            }
            return null;
        }
    }

    byte[] encode() {
        return new Encoder()
                .putByte(FORMAT)
                .putLong(trail.getMostSignificantBits())
                .putLong(trail.getLeastSignificantBits())
                .putLong(first)
                .putLong(sequence)
                .putString(hash)
                .putLong(signedThrough)
                .putLong(bytes)
                .putInt(retention.maxMebibytes())
                .putInt(retention.maxDays())
                .toBytes();
    }
}
