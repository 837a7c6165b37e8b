package dev.waybill.engine.protection;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import org.jspecify.annotations.Nullable;

/** The bytes of what never changes in an envelope: all but the due time. */
final class Envelopes {
    private Envelopes() {}

    static void put(Encoder out, Envelope envelope) {
        out.putByte(envelope.priority()).putLong(envelope.expiresAt()).putBoolean(envelope.express());
        putKey(out, envelope.group());
        putKey(out, envelope.correlation());
    }

    static Envelope get(Decoder in) {
        return new Envelope(in.getByte(), 0, in.getLong(), in.getBoolean(), getKey(in), getKey(in));
    }

    private static void putKey(Encoder out, @Nullable OpaqueKey key) {
        out.putBoolean(key != null);
        if (key != null) {
            key.encode(out);
        }
    }

    private static @Nullable OpaqueKey getKey(Decoder in) {
        return in.getBoolean() ? OpaqueKey.decode(in) : null;
    }
}
