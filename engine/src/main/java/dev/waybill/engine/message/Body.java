package dev.waybill.engine.message;

import org.jspecify.annotations.Nullable;

/**
 * A message's body, which the engine never looks into. The bytes are shared, so nobody may change them.
 *
 * @param bytes null where the sender set no body, which differs from an empty one
 */
@SuppressWarnings("ArrayRecordComponent") // A copy of up to 64 MiB at each step would cost too much.
public record Body(Type type, byte @Nullable [] bytes) {
    public static final Body NONE = new Body(Type.NONE, null);

    public enum Type {
        NONE,
        /** UTF-8. */
        TEXT,
        BYTES,
        /** Named values, as {@code Encoder.putValues} writes them. */
        MAP,
        /** Values one after another, as {@code Encoder.putValue} writes them. */
        STREAM,
        /** Java serialization. */
        OBJECT
    }

    public byte[] bytesOrNone() {
        return bytes == null ? new byte[0] : bytes;
    }

    public int sizeBytes() {
        return bytes == null ? 0 : bytes.length;
    }
}
