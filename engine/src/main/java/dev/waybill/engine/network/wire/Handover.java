package dev.waybill.engine.network.wire;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.OpaqueKey;

/**
 * A node's word on a parcel that it was offered.
 *
 * @param words why it has not taken it
 */
public record Handover(String to, OpaqueKey id, Outcome outcome, String words) {
    public enum Outcome {
        TAKEN,
        NO_ROOM,
        DEAD_END
    }

    public static Handover of(Label label, Outcome outcome, String words) {
        return new Handover(label.to(), label.id(), outcome, words);
    }

    static Handover decode(Decoder in) {
        return new Handover(Label.node(in), OpaqueKey.decode(in), in.getEnum(Outcome.class), in.getString());
    }

    void encode(Encoder out) {
        id.encode(out.putString(to));
        out.putString(outcome.name()).putString(words);
    }
}
