package dev.waybill.engine.network;

import dev.waybill.engine.network.stream.Offer;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parcels for one frame. */
final class Cargo {
    private static final int MOST_PARCELS = 200;
    private static final int BYTES = 4 << 20;

    final List<Offer> offers = new ArrayList<>();
    private final Set<OpaqueKey> underWay;
    private long bytes;

    Cargo() {
        this(Set.of());
    }

    /** @param underWay the parcels of earlier frames that may yet be confirmed */
    Cargo(Set<OpaqueKey> underWay) {
        this.underWay = underWay;
    }

    boolean isUnderWay(OpaqueKey parcel) {
        return underWay.contains(parcel);
    }

    /** The last may be of any size. */
    boolean hasRoom() {
        return offers.size() < MOST_PARCELS && bytes < BYTES;
    }

    List<Pending> pending(long now) {
        return offers.stream().map(offer -> Pending.of(offer, now)).toList();
    }

    void add(@Nullable Offer offer) {
        if (offer != null) {
            offers.add(offer);
            bytes += offer.parcel().body().length;
        }
    }
}
