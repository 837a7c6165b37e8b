package dev.waybill.engine.delivery;

import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks a queue a page at a time. It consumes nothing, counts nothing, and leaves out what has expired. */
public final class Browser {
    private static final int PAGE = 100;

    private final Store store;
    private final Payloads payloads;
    private final InstantSource clock;
    private final Principal reader;
    private final LiveQueue queue;
    private final Selector selector;
    private final boolean content;
    private final Predicate<StoredMessage> visible;
    private final Deque<Entry> page = new ArrayDeque<>();
    private Scan rest;

    public record Seen(Entry entry, StoredMessage stored) {}

    /** The test of what is visible runs for each message, and throws if the right to browse has gone. */
    public Browser(
            Machinery machinery,
            Principal reader,
            LiveQueue queue,
            Selector selector,
            boolean content,
            Predicate<StoredMessage> visible) {
        this.content = content;
        this.visible = visible;
        this.store = machinery.store();
        this.payloads = machinery.payloads();
        this.clock = machinery.clock();
        this.reader = reader;
        this.queue = queue;
        this.selector = selector;
        this.rest = Scan.of(
                queue.id(),
                payloads.correlationKey(queue, selector.requiredCorrelationId()).get());
    }

    /** Null at the end. */
    public @Nullable Seen next() {
        while (!page.isEmpty() || page.addAll(store.scan(rest, PAGE))) {
            Entry entry = page.removeFirst();
            rest = rest.after(entry);
            long now = clock.millis();
            // JMS hides a message until its delivery time.
            boolean hidden = entry.envelope().isExpired(now)
                    || (entry.deliveries() == 0 && entry.envelope().dueAt() > now);
            StoredMessage stored = hidden ? null : payloads.peek(queue, entry);
            if (stored != null && visible.test(stored) && selector.matches(stored, entry.deliveries() + 1)) {
                return new Seen(entry, content ? payloads.showTo(reader, stored) : stored.headers());
            }
        }
        return null;
    }
}
