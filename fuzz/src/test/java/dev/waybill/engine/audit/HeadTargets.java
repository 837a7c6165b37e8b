package dev.waybill.engine.audit;

import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;

import dev.waybill.fuzz.Target;
import dev.waybill.security.audit.Link;
import dev.waybill.security.audit.Retention;
import java.util.UUID;

/** The audit trail's head, which is read before its HMAC is checked. */
public final class HeadTargets {
    private HeadTargets() {}

    public static Target<?> head() {
        return Target.of(input -> Head.decode(input, 1), UNKNOWN_FORMAT)
                .writtenBy(Head::encode)
                .seeds(new Head(new UUID(1, 2), 1, 9, Link.NO_HASH, 8, 1000, Retention.DEFAULT, 1).encode());
    }
}
