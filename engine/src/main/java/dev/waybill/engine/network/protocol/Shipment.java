package dev.waybill.engine.network.protocol;

import java.util.List;

/**
 * Some of a stream's messages, with none that the source still holds between them. An empty one only asks after gaps.
 *
 * @param round comes back in the answer, which tells an old complaint from a new one
 * @param settled the last message that the source has had an answer for, and given up
 * @param knownGap the end of the last gap that the source has noted
 * @param after the nearest earlier message that the source still holds, so one that has expired blocks nothing
 */
public record Shipment<T>(long round, Position settled, Position knownGap, Position after, List<Item<T>> items) {
    public static final int MOST_ITEMS = 1000;

    public record Item<T>(Position position, T load) {}
}
