package dev.waybill.console.rest;

import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.console.json.Choices;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Triggers. One that is put here acts as the caller. */
final class TriggerRoutes {
    /** Those from {@code name} on are ignored, so that what GET gave can be edited and put back. */
    private static final String[] FIELDS = {
        "queue",
        "mode",
        "rules",
        "concurrency",
        "enabled",
        "name",
        "owner",
        "state",
        "handled",
        "failures",
        "lastError",
        "lastErrorAt"
    };

    private TriggerRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of(
                        "GET /triggers",
                        call -> Reply.ok(call.waybill().triggers().list().stream()
                                .map(TriggerRoutes::view)
                                .toList())),
                Route.of("GET /triggers/{name}", call -> show(200, call)),
                Route.of("PUT /triggers/{name}", TriggerRoutes::put),
                Route.of("DELETE /triggers/{name}", call -> {
                    if (!call.waybill().triggers().remove(call.required("name"))) {
                        throw absent(call);
                    }
                    return Reply.NO_CONTENT;
                }),
                Route.of("PUT /triggers/{name}/enabled", TriggerRoutes::setEnabled));
    }

    private static Reply put(Call call) throws IOException {
        Fields fields = call.fields(FIELDS);
        var trigger = new Trigger(
                call.required("name"),
                fields.required("queue").strip(),
                required(fields, "mode", Trigger.Mode.class),
                fields.objects("rules", "conditions", "action", "target").stream()
                        .map(TriggerRoutes::rule)
                        .toList(),
                fields.number("concurrency", 1, Integer.MAX_VALUE).orElse(1L).intValue(),
                fields.flag("enabled").orElse(null));
        // Asking first keeps a mistyped name from creating a queue.
        call.waybill().describe(trigger.queue(), trigger.mode() == Trigger.Mode.PEEK ? Right.BROWSE : Right.RECEIVE);
        boolean existed = find(call).isPresent();
        call.waybill().triggers().put(trigger);
        return show(existed ? 200 : 201, call);
    }

    private static Reply setEnabled(Call call) throws IOException {
        boolean enabled = call.fields("enabled").requiredFlag("enabled");
        call.waybill().triggers().setEnabled(call.required("name"), enabled);
        return Reply.NO_CONTENT;
    }

    private static Rule rule(Fields fields) {
        return new Rule(
                fields.objects("conditions", "kind", "text").stream()
                        .map(one -> new Condition(required(one, "kind", Condition.Kind.class), one.required("text")))
                        .toList(),
                required(fields, "action", Rule.Action.class),
                fields.required("target"));
    }

    private static <E extends Enum<E>> E required(Fields fields, String name, Class<E> type) {
        return fields.choice(name, type).orElseThrow(() -> fields.invalid(name, Choices.rule(type)));
    }

    private static Reply show(int status, Call call) {
        return Reply.json(status, view(find(call).orElseThrow(() -> absent(call))));
    }

    private static Optional<TriggerStatus> find(Call call) {
        return call.waybill().triggers().list().stream()
                .filter(status -> status.trigger().name().equalsIgnoreCase(call.required("name")))
                .findFirst();
    }

    private static Problem absent(Call call) {
        return Problem.notFound("There is no trigger " + Fields.quote(call.required("name")) + " that you may see");
    }

    private static JsonObject view(TriggerStatus status) {
        return Views.fieldsOf(status.trigger())
                .addAll(Views.fieldsOf(status).remove("trigger"))
                .build();
    }
}
