package dev.waybill.console.rest;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Queues and topics, and their settings. */
final class QueueRoutes {
    /** All but {@code topic} are ignored, so that what GET gave can be edited and put back. */
    private static final List<String> OTHER_FIELDS =
            List.of("topic", "name", "id", "formatName", "owner", "depth", "bytes", "rights");

    private QueueRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of(
                        "GET /queues",
                        call -> Reply.ok(call.waybill().destinations().stream()
                                .map(queue -> view(call.waybill(), queue))
                                .toList())),
                Route.of("GET /queues/{name}", call -> Reply.ok(view(call))),
                Route.of("PUT /queues/{name}", QueueRoutes::declare),
                Route.of("DELETE /queues/{name}", call -> {
                    call.waybill().delete(call.required("name"));
                    return Reply.NO_CONTENT;
                }));
    }

    private static Reply declare(Call call) throws IOException {
        Optional<DestinationInfo> old = configurable(call);
        Fields fields = call.fields(
                Stream.concat(SettingsJson.fieldNames(), OTHER_FIELDS.stream()).toArray(String[]::new));
        if (fields.flag("topic").or(() -> old.map(DestinationInfo::topic)).orElse(false)) {
            call.waybill().declareTopic(call.required("name"), SettingsJson.read(fields));
        } else {
            call.waybill().declareQueue(call.required("name"), SettingsJson.read(fields));
        }
        return Reply.json(old.isPresent() ? 200 : 201, view(call));
    }

    private static Optional<DestinationInfo> configurable(Call call) {
        try {
            return Optional.of(call.waybill().describe(call.required("name"), Right.CONFIGURE));
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.NO_SUCH_DESTINATION) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static JsonObject view(Call call) {
        return view(call.waybill(), call.waybill().describe(call.required("name")));
    }

    private static JsonObject view(Waybill waybill, DestinationInfo queue) {
        JsonObjectBuilder json = Views.object()
                .add("name", queue.name())
                .add("topic", queue.topic())
                .add("id", queue.id().toString())
                .add("formatName", queue.formatName())
                .add("owner", queue.owner())
                .add("depth", queue.depth())
                .add("bytes", queue.bytes());
        return SettingsJson.write(json, queue.settings())
                .add("rights", Views.of(waybill.rights(queue.name())))
                .build();
    }
}
