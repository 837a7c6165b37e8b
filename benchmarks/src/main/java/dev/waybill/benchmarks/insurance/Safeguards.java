package dev.waybill.benchmarks.insurance;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Asks the REST API whether the flow really ran with signing, encryption and audit. */
final class Safeguards {
    private static final String API = "/waybill/api";

    private Safeguards() {}

    static void require(Caller admin) throws IOException {
        for (String name : List.of("insurance.orders", "insurance.answers", "insurance.notices")) {
            JsonObject settings = admin.get(API + "/queues/" + name).asJsonObject();
            for (String setting : List.of("requireSignature", "encrypted", "audited")) {
                if (!settings.getBoolean(setting)) {
                    throw new IllegalStateException(name + " does not have " + setting);
                }
            }
            if (admin.get(API + "/audit?action=send&limit=1&target=" + name)
                    .asJsonArray()
                    .isEmpty()) {
                throw new IllegalStateException("The audit trail has no send to " + name);
            }
        }
        JsonObject trail = admin.send("POST", API + "/audit/verify", Map.of(), "{}");
        if (!trail.getBoolean("intact")) {
            throw new IllegalStateException("The audit trail is not intact: " + trail);
        }
    }
}
