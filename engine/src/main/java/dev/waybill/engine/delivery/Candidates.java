package dev.waybill.engine.delivery;

import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one priority that a selector has yet to try. They come from one pass over the queue, and from the
 * store's word of each entry that becomes ready. If too many wait, the pass is wound back instead.
 */
final class Candidates {
    private static final int MAX_WAITING = 1000;
    private static final long ALL_SEEN = Long.MAX_VALUE;

    private final TreeMap<Long, Entry> waiting = new TreeMap<>();

    /** Every ready entry up to this id is waiting, or has been tried. */
    private long seenTo = Scan.START;

    /** One that lies ahead is left for the pass to find. */
    synchronized void offer(Entry entry) {
        if (entry.id() > seenTo) {
            return;
        }
        waiting.put(entry.id(), entry);
        if (waiting.size() > MAX_WAITING) {
            seenTo = waiting.pollLastEntry().getKey() - 1;
        }
    }

    synchronized @Nullable Entry poll() {
        return waiting.isEmpty() ? null : waiting.pollFirstEntry().getValue();
    }

    /** Gives the id to scan after, if the pass is not over. Offers are taken meanwhile, since a scan can miss them. */
    synchronized OptionalLong beginScan() {
        long from = seenTo;
        seenTo = ALL_SEEN;
        return from == ALL_SEEN ? OptionalLong.empty() : OptionalLong.of(from);
    }

    /** The scan stopped at this id, so the rest must wait their turn. */
    synchronized void scannedOnlyTo(long id) {
        seenTo = Math.min(seenTo, id);
        waiting.tailMap(seenTo, false).clear();
    }
}
