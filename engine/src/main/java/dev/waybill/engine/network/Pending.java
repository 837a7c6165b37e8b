package dev.waybill.engine.network;

import dev.waybill.engine.network.stream.Offer;
import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Label;
import java.util.function.Consumer;

/** An {@link Offer} that has been made, without its body. */
record Pending(Label label, long atMillis, Consumer<Handover> onRefusal, Runnable onLoss) {
    static Pending of(Offer offer, long now) {
        return new Pending(offer.parcel().label(), now, offer.onRefusal(), offer.onLoss());
    }
}
