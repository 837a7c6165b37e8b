package dev.waybill.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's durable subscribers, each with a backlog of its own: what Oracle AQ calls a multi-consumer queue's. One is read
 * as the queue {@code TOPIC;subscriber;NAME}, or as a shared durable subscription of its name. Each method needs {@code
 * configure} on the topic. A change is durable on return, and reaches the next message that is sent.
 */
public interface Subscribers {
    /**
     * Adds a subscriber for the caller to read, or changes the rule of one that exists. Its backlog and its consumers stay.
     *
     * @param rule a JMS selector, or null for every message
     */
    void put(String name, @Nullable String rule);

    /** The same, for another principal to read, such as {@code app:billing}. That principal needs {@code receive} too. */
    void put(String name, @Nullable String rule, String owner);

    /**
     * The same, with a target: the engine moves the subscriber's messages on to it, as the owner, and nobody else can receive
     * them. Only that owner or an administrator may set one, with {@code receive} on the topic and {@code send} on the target.
     *
     * @param owner null for the present one, or else the caller
     * @param target a queue or a topic, such as {@code orders@central}. Null keeps the present one, and empty takes it away
     */
    void put(String name, @Nullable String rule, @Nullable String owner, @Nullable String target);

    /** Deletes it with its backlog. Needs {@code purge} too, and fails while it has a consumer. */
    void remove(String name);

    /** By name, and with those that JMS made. */
    List<Subscriber> list();

    /**
     * One subscriber.
     *
     * @param rule empty for every message
     * @param target empty for none
     * @param lastError why its messages do not move on to the target, or null while nothing holds them up
     */
    record Subscriber(
            String name,
            String rule,
            String owner,
            long depth,
            String target,
            @Nullable String lastError,
            @Nullable Instant lastErrorAt) {}
}
