package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Numbers that the destination once answered for, and no longer knows.
 *
 * @param afterMillis when it took the last message that it does know, or 0
 */
public record Loss(long first, Position end, long afterMillis) {
    static @Nullable Loss decode(Decoder in) {
        return in.getBoolean() ? new Loss(in.getLong(), Position.decode(in), in.getLong()) : null;
    }

    static void encode(@Nullable Loss loss, Encoder out) {
        out.putBoolean(loss != null);
        if (loss != null) {
            loss.end.encode(out.putLong(loss.first));
            out.putLong(loss.afterMillis);
        }
    }
}
