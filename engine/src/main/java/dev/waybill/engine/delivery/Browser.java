package dev.waybill.engine.delivery;

import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Walks a queue a page at a time. It claims nothing, counts nothing, and leaves out what has expired. */
public final class Browser {
    private static final int PAGE = 100;

    private final Store store;
    private final InstantSource clock;
    private final long queue;
    private final Deque<Entry> page = new ArrayDeque<>();
    private @Nullable Entry last;

    public record Seen(Entry entry, StoredMessage stored) {}

    public Browser(Store store, InstantSource clock, long queue) {
        this.store = store;
        this.clock = clock;
        this.queue = queue;
    }

    /** Null at the end. */
    public @Nullable Seen next() {
        while (!page.isEmpty() || page.addAll(store.scan(queue, last, PAGE))) {
            Entry entry = page.removeFirst();
            last = entry;
            byte[] payload = entry.envelope().isExpired(clock.millis()) ? null : store.peek(queue, entry.id());
            if (payload != null) {
                return new Seen(entry, StoredMessage.decode(payload));
            }
        }
        return null;
    }
}
