package dev.waybill.console.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Subscribers;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A topic's durable subscribers. Each is read as a queue, by the name in its {@code queue}. */
final class SubscriberRoutes {
    private SubscriberRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /queues/{name}/subscribers", call -> {
                    String topic = topic(call);
                    return Reply.ok(call.waybill().subscribers(topic).list().stream()
                            .map(subscriber -> view(topic, subscriber))
                            .toList());
                }),
                Route.of("PUT /queues/{name}/subscribers/{subscriber}", SubscriberRoutes::put),
                Route.of("DELETE /queues/{name}/subscribers/{subscriber}", call -> {
                    call.waybill().subscribers(topic(call)).remove(call.required("subscriber"));
                    return Reply.NO_CONTENT;
                }));
    }

    private static Reply put(Call call) throws IOException {
        String topic = topic(call);
        String name = call.required("subscriber");
        // Those from the name on are ignored, so that what GET gave can be edited and put back.
        Fields fields = call.fields("rule", "owner", "target", "name", "depth", "queue", "lastError", "lastErrorAt");
        String rule = fields.text("rule").filter(text -> !text.isBlank()).orElse(null);
        Subscribers subscribers = call.waybill().subscribers(topic);
        boolean existed = find(subscribers, name).isPresent();
        subscribers.put(
                name,
                rule,
                fields.text("owner").filter(owner -> !owner.isBlank()).orElse(null),
                fields.text("target").orElse(null));
        Subscribers.Subscriber stored = find(subscribers, name)
                .orElseThrow(
                        () -> new WaybillException(ErrorCode.CONFLICT, "Somebody has just removed this subscriber"));
        return Reply.json(existed ? 200 : 201, view(topic, stored));
    }

    private static Optional<Subscribers.Subscriber> find(Subscribers subscribers, String name) {
        return subscribers.list().stream()
                .filter(one -> one.name().equals(name))
                .findFirst();
    }

    /** Asking first keeps a mistyped name from creating a topic. */
    private static String topic(Call call) {
        return call.waybill().describe(call.required("name"), Right.CONFIGURE).name();
    }

    private static JsonObject view(String topic, Subscribers.Subscriber subscriber) {
        return Views.fieldsOf(subscriber)
                .add("queue", topic + ";subscriber;" + subscriber.name())
                .build();
    }
}
