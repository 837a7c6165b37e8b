package dev.waybill.api;

/**
 * A queue or a topic.
 *
 * @param owner the principal that created it
 * @param depth 0 for a topic, whose messages are in its subscriptions
 */
public record DestinationInfo(String name, boolean topic, String owner, QueueSettings settings, long depth) {}
