package dev.waybill.api.trigger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A trigger, and how it has fared since the start or its last change.
 *
 * @param owner the principal that it acts as
 * @param handled messages whose actions all succeeded
 * @param failures attempts that failed
 * @param lastError why it is paused, or else its last failure, which a later success does not clear. Only the owner sees
 *     an exception's text, since it may quote a message
 */
public record TriggerStatus(
        Trigger trigger,
        String owner,
        State state,
        long handled,
        long failures,
        @Nullable String lastError,
        @Nullable Instant lastErrorAt) {
    public enum State {
        RUNNING,
        /** Something that it needs is missing, down or refused. It uses no attempts, and goes on by itself. */
        PAUSED,
        DISABLED
    }
}
