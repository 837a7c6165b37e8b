package dev.waybill.engine.store;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;

/** Stands for a group or correlation id, which the store may compare but never sees. */
public record OpaqueKey(long high, long low) {
    public static OpaqueKey decode(Decoder in) {
        return new OpaqueKey(in.getLong(), in.getLong());
    }

    public void encode(Encoder out) {
        out.putLong(high).putLong(low);
    }
}
