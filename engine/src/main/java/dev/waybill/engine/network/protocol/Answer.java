package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the destination made of a shipment. It is durable there.
 *
 * @param rulings on the shipment's first messages, or all
 * @param early whether it has yet to get the message that the shipment comes after
 * @param obstacle why the rest must wait
 * @param forgottenThrough the runs up to this one are too old to take
 */
public record Answer(
        long round,
        List<Ruling> rulings,
        boolean early,
        @Nullable String obstacle,
        @Nullable Loss loss,
        long forgottenThrough) {
    public static Answer decode(Decoder in) {
        return new Answer(
                in.getLong(),
                in.getAll(Shipment.MOST_ITEMS, Ruling::decode),
                in.getBoolean(),
                in.getOptional(String.class),
                Loss.decode(in),
                new Position(in.getLong(), 0).run());
    }

    public void encode(Encoder out) {
        Loss.encode(
                loss,
                out.putLong(round)
                        .putAll(rulings, Ruling::encode)
                        .putBoolean(early)
                        .putValue(obstacle));
        out.putLong(forgottenThrough);
    }
}
