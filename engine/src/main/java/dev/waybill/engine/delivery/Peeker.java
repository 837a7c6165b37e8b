package dev.waybill.engine.delivery;

import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Entry;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Waits for messages that could be received from any of some queues, and takes none. One thread may read it. */
public final class Peeker implements AutoCloseable {
    /** A message that is given back is reported anew, and is not shown again if it is one of the last so many. */
    private static final int REMEMBERED = 10_000;

    /** How soon a wait learns that its sign-in has ended. */
    private static final long RECHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Machinery machinery;
    private final Principal reader;
    private final List<Watched> watched;
    private final List<Selection> selections = new ArrayList<>();
    private final Arrivals arrivals = new Arrivals();
    private final Set<List<Long>> shown = new LinkedHashSet<>();
    private volatile boolean closed;

    /**
     * One of the queues.
     *
     * @param isOpen says whether to look at it just now, and throws if the reader may not go on
     */
    public record Watched(LiveQueue queue, Predicate<StoredMessage> visible, BooleanSupplier isOpen) {}

    /** The index is that of its queue, among those given. */
    public record Found(int index, Browser.Seen seen, Summary summary) {}

    public Peeker(Machinery machinery, Principal reader, List<Watched> watched, Selector selector) {
        this.machinery = machinery;
        this.reader = reader;
        this.watched = watched;
        for (Watched one : watched) {
            var selection = new Selection(
                    machinery.store(), machinery.payloads(), one.queue(), selector, one.visible(), arrivals);
            one.queue().watchers().add(selection);
            selections.add(selection);
        }
    }

    /** Null once the time is up or this is closed. 0 does not wait. */
    public @Nullable Found next(long timeoutNanos) throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            long seen = arrivals.count();
            Found found = closed ? null : look();
            long leftNanos = timeoutNanos - (System.nanoTime() - start);
            if (found != null || closed || leftNanos <= 0) {
                return found;
            }
            arrivals.await(seen, Math.min(leftNanos, RECHECK_NANOS));
        }
    }

    /** For a caller that waits with no thread. */
    public Arrivals arrivals() {
        return arrivals;
    }

    public boolean isDeleted() {
        return watched.stream().anyMatch(one -> one.queue().isDeleted());
    }

    @Override
    public void close() {
        closed = true;
        selections.forEach(Selection::close);
        arrivals.wakeAll();
    }

    private @Nullable Found look() {
        for (int index = 0; index < watched.size(); index++) {
            int queue = index;
            Found found = watched.get(queue).isOpen().getAsBoolean()
                    ? selections.get(queue).next((entry, opened) -> showIfNew(queue, entry, opened))
                    : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private @Nullable Found showIfNew(int index, Entry entry, Payloads.Opened opened) {
        if (entry.envelope().isExpired(machinery.clock().millis())
                || !machinery.store().isAvailable(entry.queue(), entry.id())
                || !shown.add(List.of(entry.queue(), entry.id()))) {
            return null;
        }
        if (shown.size() > REMEMBERED) {
            shown.remove(shown.iterator().next());
        }
        return new Found(
                index,
                new Browser.Seen(entry, machinery.payloads().showTo(reader, opened.stored())),
                Summary.of(opened));
    }
}
