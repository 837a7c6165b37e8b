package dev.waybill.engine.network.wire;

import java.util.List;
import java.util.Map;

/**
 * A request or an answer on a link. The two have one form, so a node that cannot be called gets its parcels by calling.
 *
 * @param versions of the adverts that its sender has
 * @param handovers for the parcels of the last frame that its sender got
 */
public record Frame(Map<String, Long> versions, List<byte[]> adverts, List<Handover> handovers, List<Parcel> parcels) {}
