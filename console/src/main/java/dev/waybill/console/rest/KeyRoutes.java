package dev.waybill.console.rest;

import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Fields;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Keys, certificates, signed messages and the quarantine. */
final class KeyRoutes {
    private static final long MOST_CERTIFICATE_DAYS = 36_500;

    private KeyRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /keys", call -> Reply.ok(keys(call).keys())),
                Route.of("POST /keys/master/rotate", call -> Reply.ok(keys(call).rotateMasterKey())),
                Route.of("POST /keys/data/rotate", call -> done(keys(call)::rotateDataKeys)),
                Route.of(
                        "GET /authority",
                        call -> Reply.ok(Map.of("pem", keys(call).authorityCertificate()))),
                Route.of("GET /certificates", call -> Reply.ok(keys(call).certificates())),
                Route.of("POST /certificates", KeyRoutes::issue),
                Route.of("POST /certificates/import", KeyRoutes::enrol),
                Route.of(
                        "POST /certificates/{id}/retire",
                        call -> Reply.ok(keys(call).retire(call.required("id")))),
                Route.of("POST /certificates/{id}/compromised", KeyRoutes::compromised),
                Route.of(
                        "GET /queues/{name}/signed?id",
                        call -> Reply.ok(keys(call).export(call.required("name"), call.required("id")))),
                Route.of("POST /queues/{name}/drafts", KeyRoutes::draft),
                Route.of("POST /queues/{name}/signed", KeyRoutes::sendSigned),
                Route.of("GET /quarantine", call -> Reply.ok(keys(call).quarantined())),
                Route.of(
                        "POST /quarantine/{id}/release",
                        call -> done(() -> keys(call).releaseQuarantined(id(call)))),
                Route.of(
                        "DELETE /quarantine/{id}", call -> done(() -> keys(call).discardQuarantined(id(call)))));
    }

    private static Reply issue(Call call) throws IOException {
        Fields fields = call.fields("principal", "days");
        Duration validity = fields.number("days", 1, MOST_CERTIFICATE_DAYS)
                .map(Duration::ofDays)
                .orElse(Keys.DEFAULT_VALIDITY);
        return Reply.json(201, keys(call).issue(fields.required("principal"), validity));
    }

    private static Reply enrol(Call call) throws IOException {
        Fields fields = call.fields("principal", "pem", "pkcs12", "password");
        String principal = fields.required("principal");
        if (fields.text("pem").isPresent() == fields.text("pkcs12").isPresent()) {
            throw fields.invalid("pem", "or \"pkcs12\" is required, and not both");
        }
        char[] password = fields.text("password").orElse("").toCharArray();
        return Reply.json(
                201,
                fields.text("pem")
                        .map(pem -> keys(call).importPem(principal, pem))
                        .orElseGet(() -> keys(call).importPkcs12(principal, fields.bytes("pkcs12"), password)));
    }

    private static Reply compromised(Call call) throws IOException {
        return Reply.ok(keys(call)
                .markCompromised(
                        call.required("id"), call.fields("since").parsed("since", Call::time, Call.TIME_RULE)));
    }

    private static Reply draft(Call call) throws IOException {
        String destination = existing(call);
        Fields fields = call.fields("text", "properties");
        return Reply.ok(Map.of(
                "content", keys(call).draft(destination, fields.required("text"), fields.textsByName("properties"))));
    }

    private static Reply sendSigned(Call call) throws IOException {
        String destination = existing(call);
        Fields fields = call.fields("content", "signature");
        return Reply.json(
                201,
                Map.of("id", keys(call).sendSigned(destination, fields.bytes("content"), fields.bytes("signature"))));
    }

    private static String existing(Call call) {
        return call.waybill().describe(call.required("name"), Right.SEND).name();
    }

    private static long id(Call call) {
        return call.number("id", 0, Long.MAX_VALUE).orElseThrow(() -> Call.invalid("id", "is required"));
    }

    private static Reply done(Runnable action) {
        action.run();
        return Reply.NO_CONTENT;
    }

    private static Keys keys(Call call) {
        return call.waybill().keys();
    }
}
