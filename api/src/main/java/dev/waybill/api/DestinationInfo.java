package dev.waybill.api;

import java.util.UUID;

/**
 * A queue or a topic.
 *
 * @param id never changes, and is not used again when the name is
 * @param formatName reaches this very queue, whatever it is called; a topic's is empty
 * @param owner the principal that created it
 * @param depth 0 for a topic, whose messages are in its subscriptions. An outgoing queue's leaves out those in transit
 * @param bytes what counts against the queue's quota
 */
public record DestinationInfo(
        String name,
        boolean topic,
        UUID id,
        String formatName,
        String owner,
        QueueSettings settings,
        long depth,
        long bytes) {}
