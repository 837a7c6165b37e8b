package dev.waybill.api.network;

import java.util.List;

/**
 * A node in the directory.
 *
 * @param card has no address. Unless the node is joined, only the routing nodes vouch for it
 * @param route the nodes that a message would pass, ending with this one, or empty if none could leave now
 * @param reachable whether every link of that route is up
 */
public record KnownNode(
        NodeCard card, String site, boolean routes, boolean joined, List<String> route, long cost, boolean reachable) {}
