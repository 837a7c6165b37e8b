package dev.waybill.trials.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the manual says that queues do, as plain lists. */
final class Model {
    static final int MAX_ATTEMPTS = 3;
    static final long FIRST_RETRY_MILLIS = 1010;
    static final long MAX_RETRY_MILLIS = 1530;
    static final long DUPLICATE_WINDOW_MILLIS = 10_050;

    /** The texts of the dead letters. */
    final List<String> dead = new ArrayList<>();

    /** The texts of what was consumed from each queue, in that order. */
    private final Map<String, List<String>> consumed = new HashMap<>();

    /** Each in commit order. */
    private final Map<String, List<Item>> queues = new TreeMap<>();

    private final Map<String, Long> keysUntil = new HashMap<>();

    /** A group is null for none, and a time 0. */
    record Sent(String text, List<String> queues, int priority, String group, long dueAt, long expiresAt) {
        /** Histories share a clock, so only a time from the history's own start is the same in a replay. */
        Sent since(long start) {
            return new Sent(
                    text,
                    queues,
                    priority,
                    group,
                    dueAt == 0 ? 0 : dueAt - start,
                    expiresAt == 0 ? 0 : expiresAt - start);
        }
    }

    static final class Item {
        final String queue;
        final Sent sent;
        long dueAt;
        int deliveries;
        int attempts;
        boolean held;

        Item(String queue, Sent sent) {
            this.queue = queue;
            this.sent = sent;
            dueAt = sent.dueAt();
        }
    }

    void add(Sent sent) {
        sent.queues().forEach(queue -> items(queue).add(new Item(queue, sent)));
    }

    boolean isKeyFree(String key, long now) {
        return keysUntil.getOrDefault(key, 0L) <= now;
    }

    void takeKey(String key, long now) {
        keysUntil.put(key, now + DUPLICATE_WINDOW_MILLIS);
    }

    int depth(String queue) {
        return items(queue).size();
    }

    /** What a consumer gets next, or null. */
    Item receive(String queue, long now) {
        Set<String> justUnblocked = new HashSet<>();
        Item next = front(queue, now, justUnblocked);
        while (next != null && next.attempts >= MAX_ATTEMPTS) {
            // A restart ended its last attempt.
            bury(next);
            justUnblocked.add(next.sent.group());
            next = front(queue, now, justUnblocked);
        }
        if (next != null) {
            next.held = true;
            next.deliveries++;
            next.attempts++;
        }
        return next;
    }

    void consume(Item item) {
        remove(item);
        consumedFrom(item.queue).add(item.sent.text());
    }

    List<String> consumedFrom(String queue) {
        return consumed.computeIfAbsent(queue, name -> new ArrayList<>());
    }

    void bury(Item item) {
        remove(item);
        dead.add(item.sent.text());
    }

    void fail(Item item, boolean delayed, long now) {
        item.held = false;
        if (item.attempts >= MAX_ATTEMPTS) {
            bury(item);
        } else if (delayed) {
            item.dueAt = now + Math.min(FIRST_RETRY_MILLIS << (item.attempts - 1), MAX_RETRY_MILLIS);
        }
    }

    void refund(Item item) {
        item.held = false;
        item.attempts--;
    }

    void expire(long now) {
        queues.values().stream()
                .flatMap(List::stream)
                .filter(item -> !item.held && item.sent.expiresAt() != 0 && item.sent.expiresAt() <= now)
                .toList()
                .forEach(this::bury);
    }

    private Item front(String queue, long now, Set<String> justUnblocked) {
        Set<String> groupsSeen = new HashSet<>();
        Item best = null;
        for (Item item : items(queue)) {
            boolean oldestOfItsGroup = item.sent.group() == null || groupsSeen.add(item.sent.group());
            // Only housekeeping ends a delay, even one that passed while the message was blocked.
            boolean late = item.sent.group() != null && item.dueAt != 0 && justUnblocked.contains(item.sent.group());
            if (oldestOfItsGroup
                    && !late
                    && !item.held
                    && item.dueAt <= now
                    && (best == null || item.sent.priority() > best.sent.priority())) {
                best = item;
            }
        }
        return best;
    }

    private void remove(Item item) {
        assertThat(items(item.queue).remove(item)).isTrue();
    }

    private List<Item> items(String queue) {
        return queues.computeIfAbsent(queue, name -> new ArrayList<>());
    }
}
