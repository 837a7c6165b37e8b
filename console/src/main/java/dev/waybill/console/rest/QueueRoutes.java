package dev.waybill.console.rest;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Queues and topics, and their settings. */
final class QueueRoutes {
    private static final long LONGEST_DELAY_MILLIS = Duration.ofDays(365).toMillis();

    private QueueRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of(
                        "GET /queues",
                        call -> Reply.ok(call.waybill().destinations().stream()
                                .map(queue -> view(call.waybill(), queue))
                                .toList())),
                Route.of("GET /queues/{name}", call -> Reply.ok(view(call))),
                Route.of("PUT /queues/{name}", QueueRoutes::declare));
    }

    private static Reply declare(Call call) throws IOException {
        Optional<DestinationInfo> old = configurable(call);
        Fields fields = call.fields(
                "maxAttempts",
                "firstRetryDelayMillis",
                "maxRetryDelayMillis",
                "deadLetterQueue",
                "encrypted",
                "requireSignature",
                "audited",
                "recipients",
                "topic",
                // These are ignored, so that what GET gave can be edited and put back.
                "name",
                "owner",
                "depth",
                "rights");
        if (fields.flag("topic").or(() -> old.map(DestinationInfo::topic)).orElse(false)) {
            call.waybill().declareTopic(call.required("name"), settings(fields));
        } else {
            call.waybill().declareQueue(call.required("name"), settings(fields));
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

    private static QueueSettings settings(Fields fields) {
        QueueSettings settings = retries(fields);
        settings = fields.text("deadLetterQueue")
                .map(settings::withDeadLetterQueue)
                .orElse(settings);
        settings = fields.flag("encrypted").map(settings::withEncryption).orElse(settings);
        settings = fields.flag("requireSignature")
                .map(settings::withRequiredSignature)
                .orElse(settings);
        settings = fields.flag("audited").map(settings::withAudit).orElse(settings);
        return fields.texts("recipients")
                .map(Set::copyOf)
                .map(settings::withRecipients)
                .orElse(settings);
    }

    /** A delay that is given alone moves the other's default as far as it must. */
    private static QueueSettings retries(Fields fields) {
        QueueSettings defaults = QueueSettings.defaults();
        Optional<Long> givenMax = fields.number("maxRetryDelayMillis", 0, LONGEST_DELAY_MILLIS);
        long first = fields.number("firstRetryDelayMillis", 0, givenMax.orElse(LONGEST_DELAY_MILLIS))
                .orElse(Math.min(defaults.firstRetryDelay().toMillis(), givenMax.orElse(Long.MAX_VALUE)));
        long max = givenMax.orElse(Math.max(first, defaults.maxRetryDelay().toMillis()));
        return defaults.withRetryDelay(Duration.ofMillis(first), Duration.ofMillis(max))
                .withMaxAttempts(fields.number("maxAttempts", 1, Integer.MAX_VALUE)
                        .map(Long::intValue)
                        .orElse(defaults.maxAttempts()));
    }

    private static JsonObject view(Call call) {
        return view(call.waybill(), call.waybill().describe(call.required("name")));
    }

    private static JsonObject view(Waybill waybill, DestinationInfo queue) {
        QueueSettings settings = queue.settings();
        return Views.object()
                .add("name", queue.name())
                .add("topic", queue.topic())
                .add("owner", queue.owner())
                .add("depth", queue.depth())
                .add("maxAttempts", settings.maxAttempts())
                .add("firstRetryDelayMillis", settings.firstRetryDelay().toMillis())
                .add("maxRetryDelayMillis", settings.maxRetryDelay().toMillis())
                .add("deadLetterQueue", settings.deadLetterQueue())
                .add("encrypted", settings.encrypted())
                .add("requireSignature", settings.requiresSignature())
                .add("audited", settings.audited())
                .add("recipients", Views.of(settings.recipients()))
                .add("rights", Views.of(waybill.rights(queue.name())))
                .build();
    }
}
