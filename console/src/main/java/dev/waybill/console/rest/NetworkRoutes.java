package dev.waybill.console.rest;

import dev.waybill.api.network.KnownNode;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** This node, the directory, and the messages on their way to other nodes. */
final class NetworkRoutes {
    private static final String GUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    List<Route> all() {
        return List.of(
                Route.of("GET /node", call -> card(call.network().card())),
                Route.of("GET /node/role", call -> Reply.ok(call.network().role())),
                Route.of("PUT /node/role", this::putRole),
                Route.of("POST /node/key", call -> card(call.network().renewKey())),
                Route.of(
                        "GET /nodes",
                        call -> Reply.ok(call.network().nodes().stream()
                                .map(NetworkRoutes::view)
                                .toList())),
                Route.of("GET /public-queues?name&label&category&node", NetworkRoutes::publicQueues),
                Route.of("GET /outgoing", call -> Reply.ok(call.network().outgoing())),
                Route.of(
                        "POST /outgoing/{name}/abandon",
                        call -> Reply.ok(Views.object()
                                .add("abandoned", call.network().abandon(call.required("name")))
                                .build())),
                Route.of("GET /gaps", call -> Reply.ok(call.network().gaps())),
                Route.of(
                        "DELETE /gaps",
                        call -> Reply.ok(Map.of("dismissed", call.network().dismissGaps()))));
    }

    static Reply card(NodeCard card) {
        return Reply.ok(fieldsOf(card).build());
    }

    static JsonObjectBuilder fieldsOf(NodeCard card) {
        return Views.fieldsOf(card).add("fingerprint", card.fingerprint());
    }

    private Reply putRole(Call call) throws IOException {
        Fields fields = call.fields("name", "address", "site", "routes", "maxHops", "siteCosts");
        Network network = call.network();
        synchronized (this) {
            NodeRole old = network.role();
            network.setRole(new NodeRole(
                    fields.text("name").orElse(old.name()),
                    fields.text("address").orElse(old.address()),
                    fields.text("site").orElse(old.site()),
                    fields.flag("routes").orElse(old.routes()),
                    fields.number("maxHops", 1, NodeRole.MOST_HOPS)
                            .map(Long::intValue)
                            .orElse(old.maxHops()),
                    fields.numbersByName("siteCosts", 1, NodeRole.HIGHEST_COST).orElse(old.siteCosts())));
            return Reply.ok(network.role());
        }
    }

    private static Reply publicQueues(Call call) {
        Optional<String> category = call.text("category").map(typed -> typed.replaceFirst("^\\{(.*)}$", "$1"));
        if (category.isPresent() && !category.get().matches(GUID)) {
            throw Call.invalid("category", "must be a GUID");
        }
        return Reply.ok(call.network().publicQueues().stream()
                .filter(queue -> matches(call.text("name"), queue.name())
                        && matches(call.text("label"), queue.label())
                        && matches(category, queue.category().toString())
                        && matches(call.text("node"), queue.node()))
                .map(NetworkRoutes::view)
                .toList());
    }

    private static boolean matches(Optional<String> wanted, String value) {
        return wanted.map(value::equalsIgnoreCase).orElse(true);
    }

    private static JsonObject view(PublicQueue queue) {
        return Views.fieldsOf(queue).add("fullName", queue.fullName()).build();
    }

    private static JsonObject view(KnownNode node) {
        return fieldsOf(node.card())
                .remove("address")
                .addAll(Views.fieldsOf(node).remove("card"))
                .build();
    }
}
