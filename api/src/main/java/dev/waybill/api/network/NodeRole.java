package dev.waybill.api.network;

import java.util.Map;

/**
 * What a node is to the others.
 *
 * @param address goes on its card
 * @param site empty for none. A link within a site costs nothing
 * @param routes whether it stores and forwards for others
 * @param maxHops the most links that its own messages may cross
 * @param siteCosts what a link from here to each other site costs, if not 1
 */
public record NodeRole(
        String name, String address, String site, boolean routes, int maxHops, Map<String, Integer> siteCosts) {
    public static final int DEFAULT_HOPS = 15;
    public static final int MOST_HOPS = 29;
    public static final int HIGHEST_COST = 999_999;

    public NodeRole {
        siteCosts = Map.copyOf(siteCosts);
    }

    public NodeRole withName(String other) {
        return new NodeRole(other, address, site, routes, maxHops, siteCosts);
    }

    public NodeRole withSite(String other, Map<String, Integer> costs) {
        return new NodeRole(name, address, other, routes, maxHops, costs);
    }

    public NodeRole withRouting(boolean on) {
        return new NodeRole(name, address, site, on, maxHops, siteCosts);
    }
}
