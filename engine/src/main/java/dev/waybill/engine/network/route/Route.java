package dev.waybill.engine.network.route;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A way from this node to another.
 *
 * @param nodes ends with that node, and leaves this one out
 * @param linksDown how many of its links are down
 */
public record Route(List<String> nodes, long cost, int linksDown) implements Comparable<Route> {
    static final Route START = new Route(List.of(), 0, 0);

    private static final Comparator<Route> BEST_FIRST = Comparator.comparingInt(Route::linksDown)
            .thenComparingLong(Route::cost)
            .thenComparingInt(route -> route.nodes.size())
            .thenComparing(route -> String.join(" ", route.nodes));

    public String nextHop() {
        return nodes.get(0);
    }

    public boolean isUp() {
        return linksDown == 0;
    }

    @Override
    public int compareTo(Route other) {
        return BEST_FIRST.compare(this, other);
    }

    String end() {
        return nodes.get(nodes.size() - 1);
    }

    Route then(Advert.Edge edge, int agreedCost) {
        return new Route(
                Stream.concat(nodes.stream(), Stream.of(edge.to())).toList(),
                cost + agreedCost,
                linksDown + (edge.up() ? 0 : 1));
    }
}
