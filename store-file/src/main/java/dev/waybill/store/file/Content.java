package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been taken in: its envelope, and where its payload is.
 *
 * @param shared whether it went to several queues, so that its entries are counted
 * @param inMemory the payload of an express message that never touches the disk
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are too large to copy.
record Content(Envelope envelope, long payloadId, int sizeBytes, boolean shared, byte @Nullable [] inMemory) {

    private static final int SHARED = 1;
    private static final int CHARGED = 2;

    static Content decode(Decoder in) {
        Envelope plain = in.checked(Content::getEnvelope);
        long payloadId = in.getLong();
        int sizeBytes = in.getInt();
        if (sizeBytes < 0) {
            throw Decoder.damaged("a size of " + sizeBytes);
        }
        int flags = in.getByte();
        Envelope envelope = (flags & CHARGED) == 0 ? plain : plain.withCharge(in.getLong());
        return new Content(envelope, payloadId, sizeBytes, (flags & SHARED) != 0, null);
    }

    /** Writes it with the given envelope, since a retry changes the due time. */
    void encode(Encoder out, Envelope current) {
        out.putByte(current.priority())
                .putLong(current.dueAt())
                .putLong(current.expiresAt())
                .putBoolean(current.express());
        putKey(out, current.group());
        putKey(out, current.correlation());
        out.putLong(payloadId)
                .putInt(sizeBytes)
                .putByte((shared ? SHARED : 0) | (current.chargedTo() == 0 ? 0 : CHARGED));
        if (current.chargedTo() != 0) {
            out.putLong(current.chargedTo());
        }
    }

    private static Envelope getEnvelope(Decoder in) {
        return new Envelope(in.getByte(), in.getLong(), in.getLong(), in.getBoolean(), getKey(in), getKey(in));
    }

    private static void putKey(Encoder out, @Nullable OpaqueKey key) {
        out.putBoolean(key != null);
        if (key != null) {
            out.putLong(key.high()).putLong(key.low());
        }
    }

    private static @Nullable OpaqueKey getKey(Decoder in) {
        return in.getBoolean() ? new OpaqueKey(in.getLong(), in.getLong()) : null;
    }
}
