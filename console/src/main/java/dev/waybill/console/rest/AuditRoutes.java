package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.admin.AuditPage;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord.Outcome;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The audit trail. */
public final class AuditRoutes {
    private AuditRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /audit?principal&action&target&outcome&from&until&before&limit", AuditRoutes::search),
                Route.of("GET /audit/export?from", AuditRoutes::export),
                Route.of("POST /audit/checkpoint", AuditRoutes::checkpoint),
                Route.of("POST /audit/verify", AuditRoutes::verify));
    }

    public static JsonObject view(AuditVerification result) {
        return Views.fieldsOf(result).add("intact", result.intact()).build();
    }

    private static Reply search(Call call) {
        AuditQuery wanted = AuditQuery.all()
                .withPrincipal(call.text("principal").orElse(null))
                .withAction(call.text("action").orElse(null))
                .withTarget(call.text("target").orElse(null))
                .withTimes(
                        call.instant("from").orElse(null), call.instant("until").orElse(null))
                .withBefore(call.number("before", 1, Long.MAX_VALUE).orElse(null))
                .withLimit(call.number("limit", 1, AuditQuery.MAX_LIMIT)
                        .map(Long::intValue)
                        .orElse(AuditQuery.DEFAULT_LIMIT));
        AuditPage page = trail(call)
                .search(call.choice("outcome", Outcome.class)
                        .map(wanted::withOutcome)
                        .orElse(wanted));
        Reply reply = Reply.ok(page.records());
        return page.next() == null
                ? reply
                : Pages.linkedWith(reply, call, Map.of("before", page.next().toString()));
    }

    private static Reply export(Call call) {
        long from = call.number("from", 0, Long.MAX_VALUE).orElse(0L);
        return Reply.of(200, "application/jsonl", out -> trail(call).export(from, out))
                .with("Content-Disposition", "attachment; filename=\"audit.jsonl\"");
    }

    /** Byte for byte, since this is the text that is saved and later verified against. */
    private static Reply checkpoint(Call call) {
        byte[] line = (trail(call).checkpoint().json().strip() + "\n").getBytes(UTF_8);
        return Reply.of(200, "application/json", out -> out.write(line));
    }

    private static Reply verify(Call call) throws IOException {
        return Reply.ok(view(trail(call)
                .verify(call.fields("checkpoints").texts("checkpoints").orElse(List.of()))));
    }

    private static AuditTrail trail(Call call) {
        return call.waybill().audit();
    }
}
