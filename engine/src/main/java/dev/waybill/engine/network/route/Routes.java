package dev.waybill.engine.network.route;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The best ways through the network as it is at one moment. The cheapest that is up wins. If none is, the one with the fewest links
 * down does, and a routing node holds the messages before the first of those. Thread-safe.
 */
public final class Routes {
    private static final int MOST_SEARCHES = 2000;

    private final String self;
    private final List<Advert.Edge> own;
    private final Map<String, Advert> adverts;
    private final Map<Search, Map<String, Route>> found = new ConcurrentHashMap<>();

    private record Search(Set<String> avoided, boolean leavingNow) {}

    public Routes(String self, List<Advert.Edge> own, Map<String, Advert> adverts) {
        this.self = self;
        this.own = own;
        this.adverts = adverts;
    }

    /** For this node's own messages, which take any link that is up rather than wait, since this node may be the one to leave. */
    public @Nullable Route leaving(String to) {
        return search(new Search(Set.of(), true)).get(to);
    }

    /** For what has passed some nodes already, and must not again. Its first link may be down. */
    public @Nullable Route onward(String to, Collection<String> passed) {
        return search(new Search(Set.copyOf(passed), false)).get(to);
    }

    /** The nodes that any route leads to. */
    public Set<String> connected() {
        return search(new Search(Set.of(), false)).keySet();
    }

    private Map<String, Route> search(Search search) {
        if (found.size() > MOST_SEARCHES) {
            found.clear();
        }
        return found.computeIfAbsent(search, this::dijkstra);
    }

    private Map<String, Route> dijkstra(Search search) {
        Map<String, Route> best = new HashMap<>();
        var open = new PriorityQueue<Route>();
        own.stream()
                .filter(edge -> edge.up() || !search.leavingNow())
                .forEach(edge -> open.add(extend(Route.START, self, edge)));
        for (Route route = open.poll(); route != null; route = open.poll()) {
            String node = route.end();
            if (!node.equals(self) && !search.avoided().contains(node) && best.putIfAbsent(node, route) == null) {
                Advert advert = adverts.get(node);
                for (Advert.Edge edge : advert != null && advert.routes() ? advert.links() : List.<Advert.Edge>of()) {
                    open.add(extend(route, node, edge));
                }
            }
        }
        return best;
    }

    private Route extend(Route route, String from, Advert.Edge edge) {
        Advert far = adverts.get(edge.to());
        int theirs = far == null
                ? 0
                : far.links().stream()
                        .filter(back -> back.to().equals(from))
                        .mapToInt(Advert.Edge::cost)
                        .max()
                        .orElse(0);
        return route.then(edge, Math.max(edge.cost(), theirs));
    }
}
