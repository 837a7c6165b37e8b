package dev.waybill.engine.network.stream;

import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Parcel;
import java.util.function.Consumer;

/**
 * A parcel for the next frame, and who wants to know how that went.
 *
 * @param onRefusal is told why the next node would not take it
 * @param onLoss runs if nothing is heard of it
 */
public record Offer(Parcel parcel, Consumer<Handover> onRefusal, Runnable onLoss) {}
