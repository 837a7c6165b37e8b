package dev.waybill.engine.network.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.network.route.Advert.Edge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoutesTest {
    private final Map<String, List<Edge>> links = new HashMap<>();
    private final Set<String> endNodes = new HashSet<>();

    @Test
    void theCheapestWinsAndADeadLinkIsGoneRound() {
        link("a", "b", 3, true);
        link("b", "c", 3, true);
        link("b", "d", 1, true);
        link("d", "c", 1, true);
        assertThat(from("a").leaving("c")).isEqualTo(new Route(List.of("b", "d", "c"), 5, 0));

        link("d", "c", 1, false);
        assertThat(from("a").leaving("c")).isEqualTo(new Route(List.of("b", "c"), 6, 0));
    }

    @Test
    void tiesGoToFewerHopsAndThenByName() {
        for (String middle : List.of("n", "m", "o")) {
            link("a", middle, 1, true);
            link(middle, "z", 1, true);
        }
        assertThat(from("a").leaving("z").nodes()).containsExactly("m", "z");

        link("a", "z", 2, true);
        assertThat(from("a").leaving("z").nodes()).containsExactly("z");
    }

    @Test
    void theHigherOfALinksTwoCostsCounts() {
        links.put("a", List.of(new Edge("b", 1, true)));
        links.put("b", List.of(new Edge("a", 7, true)));
        assertThat(from("a").leaving("b").cost()).isEqualTo(7);
    }

    @Test
    void onlyARoutingNodeIsPassed() {
        link("a", "b", 1, true);
        link("b", "c", 1, true);
        endNodes.add("b");
        assertThat(from("a").leaving("c")).isNull();
        assertThat(from("a").connected()).containsExactly("b");
    }

    @Test
    void aSourceHandsOnWhatARoutingNodeWouldKeep() {
        link("a", "c", 1, false);
        link("a", "b", 1, true);
        link("b", "c", 1, false);
        assertThat(from("a").leaving("c")).isEqualTo(new Route(List.of("b", "c"), 2, 1));
        assertThat(from("a").onward("c", List.of())).isEqualTo(new Route(List.of("c"), 1, 1));
    }

    @Test
    void nodesThatDisagreeAboutTheNetworkSendNothingRoundInALoop() {
        var chance = new Random(8);
        int arrived = 0;
        for (int parcel = 0; parcel < 300; parcel++) {
            List<String> passed = new ArrayList<>();
            String at = "n0";
            while (at != null && !at.equals("n7")) {
                assertThat(passed).doesNotContain(at);
                randomNetwork(chance);
                Route route = from(at).onward("n7", passed);
                passed.add(at);
                at = route == null ? null : route.nextHop();
            }
            arrived += at == null ? 0 : 1;
        }
        assertThat(arrived).isGreaterThan(150);
    }

    @Test
    void noPathIsCheaperThanTheOneChosen() {
        var chance = new Random(9);
        for (int network = 0; network < 300; network++) {
            randomNetwork(chance);
            Route route = from("n0").leaving("n7");
            assertThat(route == null || !route.isUp() ? OptionalLong.empty() : OptionalLong.of(route.cost()))
                    .isEqualTo(costsOfAllPaths("n0", Set.of()).min());
        }
    }

    private LongStream costsOfAllPaths(String at, Set<String> passed) {
        Set<String> further = Stream.concat(passed.stream(), Stream.of(at)).collect(Collectors.toSet());
        return at.equals("n7")
                ? LongStream.of(0)
                : links.getOrDefault(at, List.of()).stream()
                        .filter(edge -> edge.up() && !further.contains(edge.to()))
                        .flatMapToLong(
                                edge -> costsOfAllPaths(edge.to(), further).map(rest -> rest + edge.cost()));
    }

    private void randomNetwork(Random chance) {
        links.clear();
        for (int left = 16; left > 0; left--) {
            link("n" + chance.nextInt(8), "n" + chance.nextInt(8), chance.nextInt(10), chance.nextInt(4) > 0);
        }
    }

    private void link(String one, String other, int cost, boolean up) {
        for (List<String> ends : List.of(List.of(one, other), List.of(other, one))) {
            List<Edge> edges = links.computeIfAbsent(ends.get(0), node -> new ArrayList<>());
            edges.removeIf(edge -> edge.to().equals(ends.get(1)));
            edges.add(new Edge(ends.get(1), cost, up));
        }
    }

    private Routes from(String self) {
        Map<String, Advert> adverts = new HashMap<>();
        links.forEach((node, edges) ->
                adverts.put(node, new Advert(node, null, 0, "", !endNodes.contains(node), edges, List.of())));
        return new Routes(self, links.getOrDefault(self, List.of()), adverts);
    }
}
