package dev.waybill.console.rest;

import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.Peer;
import dev.waybill.api.network.PeerStatus;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The nodes that this one trusts. Changes take turns, so that a new card cannot undo a pause that came at the same time. */
final class PeerRoutes {
    /** Those from {@code state} on are ignored, so that what GET gave can be edited and put back. */
    private static final String[] FIELDS = {
        "name",
        "address",
        "certificate",
        "fingerprint",
        "link",
        "cost",
        "senders",
        "tlsCertificate",
        "paused",
        "state",
        "lastContact",
        "lastError",
        "lastErrorAt",
        "carrying"
    };

    List<Route> all() {
        return List.of(
                Route.of(
                        "GET /peers",
                        call -> Reply.ok(call.network().peers().stream()
                                .map(PeerRoutes::view)
                                .toList())),
                Route.of("GET /peers/{name}", call -> show(200, call)),
                Route.of("PUT /peers/{name}", call -> put(call, call.fields(FIELDS))),
                Route.of("DELETE /peers/{name}", this::delete),
                Route.of("PUT /peers/{name}/paused", call -> setPaused(call, call.fields("paused"))),
                Route.of(
                        "POST /peers/{name}/test",
                        call -> Reply.ok(Map.of("id", call.network().test(call.required("name"))))));
    }

    private synchronized Reply put(Call call, Fields fields) {
        String name = call.required("name");
        Optional<String> other =
                fields.text("name").filter(given -> !given.strip().equalsIgnoreCase(name));
        if (other.isPresent()) {
            throw fields.invalid(
                    "name",
                    "is %s on this card, and the path says %s. A peer goes by its own name"
                            .formatted(Fields.quote(other.get()), Fields.quote(name)));
        }
        Peer old = find(call)
                .map(PeerStatus::peer)
                .orElseGet(() -> Peer.of(new NodeCard(name, "", fields.required("certificate"))));
        var card = new NodeCard(
                name,
                fields.text("address").orElse(old.card().address()),
                fields.text("certificate").orElse(old.card().certificate()));
        if (fields.text("fingerprint")
                .filter(given -> !given.replaceAll("[\\s:]", "").equalsIgnoreCase(card.fingerprint()))
                .isPresent()) {
            throw fields.invalid("fingerprint", "is not the certificate's, which is " + card.fingerprint());
        }
        boolean isNew = call.network()
                .join(new Peer(
                        card,
                        fields.flag("link").orElse(old.link()),
                        fields.number("cost", 0, NodeRole.HIGHEST_COST)
                                .map(Long::intValue)
                                .orElse(old.cost()),
                        fields.texts("senders").map(Set::copyOf).orElse(old.senders()),
                        fields.text("tlsCertificate").orElse(old.tlsCertificate()),
                        fields.flag("paused").orElse(old.paused())));
        return show(isNew ? 201 : 200, call);
    }

    private synchronized Reply delete(Call call) {
        if (!call.network().leave(call.required("name"))) {
            throw absent(call);
        }
        return Reply.NO_CONTENT;
    }

    private synchronized Reply setPaused(Call call, Fields fields) {
        call.network().setPaused(call.required("name"), fields.requiredFlag("paused"));
        return Reply.NO_CONTENT;
    }

    private static Reply show(int status, Call call) {
        return Reply.json(status, view(find(call).orElseThrow(() -> absent(call))));
    }

    private static Optional<PeerStatus> find(Call call) {
        return call.network().peers().stream()
                .filter(status -> status.peer().card().name().equalsIgnoreCase(call.required("name")))
                .findFirst();
    }

    private static Problem absent(Call call) {
        return Problem.notFound("There is no peer " + Fields.quote(call.required("name")));
    }

    private static JsonObject view(PeerStatus status) {
        return NetworkRoutes.fieldsOf(status.peer().card())
                .addAll(Views.fieldsOf(status.peer()).remove("card"))
                .addAll(Views.fieldsOf(status).remove("peer"))
                .build();
    }
}
