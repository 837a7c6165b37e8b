package dev.waybill.api.operate;

import jakarta.jms.Message;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message in its queue.
 *
 * @param position names its place there, for as long as it stays
 * @param dueAt when it may next be delivered, if it is waiting for a time
 * @param sizeBytes as stored, with its headers
 * @param heldBy the principal who has it, and null if nobody has, or a transaction from before the start
 * @param signer null if it is unsigned. A signature is checked at each reading, and a message that fails goes to the quarantine
 * @param encrypted in the store
 * @param failures its failed attempts, as {@link dev.waybill.api.DeadLetters#FAILURES} gives them, or empty
 */
public record FoundMessage(
        String position,
        State state,
        Instant arrivedAt,
        @Nullable Instant dueAt,
        int attempts,
        int sizeBytes,
        @Nullable String heldBy,
        @Nullable Instant heldSince,
        @Nullable String signer,
        boolean encrypted,
        String failures,
        Message message) {

    public enum State {
        READY,
        IN_FLIGHT,
        /** Sent for a later time. */
        SCHEDULED,
        /** Waiting for another attempt. */
        RETRYING,
        BLOCKED
    }
}
