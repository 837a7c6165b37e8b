package dev.waybill.api.network;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages for one queue of another node.
 *
 * @param name {@code QUEUE@NODE}. Receipts and replies to temporary queues share {@code system$@NODE}
 * @param waiting those that have not left, which can be browsed, moved and purged under that name
 * @param inTransit those that have left, and are kept until the destination answers
 * @param route the nodes that they pass, ending with theirs, or empty if none can leave now
 * @param lastError empty once messages have arrived since
 */
public record OutgoingQueue(
        String name,
        String node,
        State state,
        long waiting,
        long inTransit,
        @Nullable Instant oldest,
        List<String> route,
        String lastError,
        @Nullable Instant lastErrorAt) {
    public enum State {
        IDLE,
        SENDING,
        /** A routing node takes them, and a link beyond it is down. */
        RELAYED,
        /** The destination or a routing node cannot take them yet, as when it is full. */
        HELD_UP,
        NO_ROUTE,
        /** Its receiving is switched off. */
        PAUSED,
        NOT_JOINED
    }
}
