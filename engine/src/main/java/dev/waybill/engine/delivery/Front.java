package dev.waybill.engine.delivery;

import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.store.ArrivalOrder;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue's oldest entries, whatever their priorities, delays and groups, for one thread that sends them on. It ends before
 * any that somebody else holds, which the rest must not overtake.
 */
public final class Front implements Source {
    private static final int PAGE = 500;

    private final Store store;
    private final long queue;
    private final int most;
    private final Arrivals unheard = new Arrivals();
    private final Deque<Claim> claims = new ArrayDeque<>();
    private boolean read;
    private int found;
    private int claimed;

    public Front(Store store, long queue, int most) {
        this.store = store;
        this.queue = queue;
        this.most = most;
    }

    /** Whether it has given nothing, because the queue is empty or was not read. */
    public boolean isEmpty() {
        return found == 0;
    }

    /** Whether it has given nothing, because the oldest entry is held. */
    public boolean isHeldUp() {
        return found > 0 && claimed == 0;
    }

    @Override
    public @Nullable Claim claimNext() {
        if (!read) {
            read = true;
            claim(oldest());
        }
        return claims.poll();
    }

    @Override
    public Arrivals arrivals() {
        return unheard;
    }

    @Override
    public void close() {
        for (Claim left = claims.poll(); left != null; left = claims.poll()) {
            store.release(left, 0, false);
        }
    }

    private List<Entry> oldest() {
        List<Entry> page = store.scan(Scan.of(queue), PAGE);
        // One look is enough for a queue that keeps up.
        Stream<Entry> inOrder = page.size() < PAGE
                ? page.stream().sorted(Comparator.comparingLong(store::commitOrder))
                : Stream.generate(new ArrivalOrder(store, Scan.of(queue))::next).takeWhile(Objects::nonNull);
        List<Entry> oldest = new ArrayList<>();
        long bytes = 0;
        for (Entry entry : inOrder.limit(most).toList()) {
            if (bytes < Settlement.BATCH_BYTES) {
                oldest.add(entry);
                bytes += entry.sizeBytes();
            }
        }
        return oldest;
    }

    private void claim(List<Entry> entries) {
        found = entries.size();
        if (found > 0) {
            claims.addAll(store.claimUnbroken(entries));
            claimed = claims.size();
        }
    }
}
