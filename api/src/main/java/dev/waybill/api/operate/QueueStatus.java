package dev.waybill.api.operate;

import dev.waybill.api.network.OutgoingQueue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue at one moment. A topic's figures are the sums of its subscribers', and it has no findings of its own.
 *
 * @param name what every other call takes
 * @param destination the queue or topic whose settings and ACL apply
 * @param depth the sum of {@code ready}, {@code inFlight}, {@code scheduled} and {@code blocked}
 * @param inFlight in a consumer's hands, or in a transaction. An outgoing queue's are in transit: they have left, and have no answer yet
 * @param scheduled waiting for a delivery time, or for another attempt
 * @param blocked behind an older message of their group
 * @param dead dead letters that died here, wherever they are now
 * @param deadHere dead letters that it holds, wherever they died
 * @param maxBytes its quota, or null for none
 * @param oldestAt since when the oldest message has waited, or null if none has. One that is sent for later waits from that time
 * @param inPerSecond over the last minute, as is {@code outPerSecond}
 * @param outgoing an outgoing queue's state, route and last error, or null for any other
 */
public record QueueStatus(
        String name,
        Kind kind,
        String destination,
        String label,
        boolean isPublic,
        boolean sendEnabled,
        boolean receiveEnabled,
        long depth,
        long ready,
        long inFlight,
        long scheduled,
        long blocked,
        long dead,
        long deadHere,
        long bytes,
        @Nullable Long maxBytes,
        int consumers,
        @Nullable Instant oldestAt,
        double inPerSecond,
        double outPerSecond,
        Totals totals,
        List<Finding> findings,
        @Nullable OutgoingQueue outgoing) {

    public enum Kind {
        QUEUE,
        TOPIC,
        SUBSCRIBER,
        JOURNAL,
        SYSTEM,
        /** Holds messages for a queue of another node, and has no consumers. */
        OUTGOING
    }

    /**
     * Counts since this node started, of what all the nodes that share its store have done.
     *
     * @param dropped expired or failed without becoming dead letters
     */
    public record Totals(long entered, long consumed, long failedAttempts, long deadLettered, long dropped) {}
}
