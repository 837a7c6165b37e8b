package dev.waybill.engine.delivery;

import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the messages that match a selector. It reads each message once, however deep the queue and long the wait. */
final class Selection implements Source, LiveQueue.Watcher {
    private static final int PAGE = 200;

    private final Store store;
    private final Payloads payloads;
    private final LiveQueue queue;
    private final Selector selector;
    private final Predicate<StoredMessage> visible;
    private final Supplier<@Nullable OpaqueKey> correlation;
    private final Arrivals arrivals;
    private final Candidates[] byPriority = new Candidates[Envelope.MAX_PRIORITY + 1];
    private final AtomicBoolean rightsChanged = new AtomicBoolean();
    private final AtomicBoolean newsLost = new AtomicBoolean();
    private boolean passedOverHidden;

    Selection(
            Store store,
            Payloads payloads,
            LiveQueue queue,
            Selector selector,
            Predicate<StoredMessage> visible,
            Arrivals arrivals) {
        this.arrivals = arrivals;
        this.visible = visible;
        this.store = store;
        this.payloads = payloads;
        this.queue = queue;
        this.selector = selector;
        this.correlation = payloads.correlationKey(queue, selector.requiredCorrelationId());
        Arrays.setAll(byPriority, priority -> new Candidates());
    }

    @Override
    public void onReady(Entry entry) {
        OpaqueKey wanted = correlation.get();
        if (wanted == null || wanted.equals(entry.envelope().correlation())) {
            byPriority[entry.envelope().priority()].offer(entry);
            arrivals.wakeOne();
        }
    }

    @Override
    public void onRightsChanged() {
        rightsChanged.set(true);
    }

    @Override
    public void onNewsLost() {
        newsLost.set(true);
    }

    @Override
    public @Nullable Claim claimNext() {
        return next((entry, opened) -> claimIfUnchanged(entry));
    }

    /** Offers each match in turn, until one gives a result. One that gives none comes again only if it is given back. */
    synchronized <T> @Nullable T next(BiFunction<Entry, Payloads.Opened, @Nullable T> take) {
        if ((rightsChanged.getAndSet(false) && passedOverHidden) || newsLost.getAndSet(false)) {
            passedOverHidden = false;
            Arrays.stream(byPriority).forEach(candidates -> candidates.scannedOnlyTo(Scan.START));
        }
        for (int priority = Envelope.MAX_PRIORITY; priority >= 0; priority--) {
            Candidates candidates = byPriority[priority];
            do {
                for (Entry entry = candidates.poll(); entry != null; entry = candidates.poll()) {
                    T result = takeIfMatch(candidates, entry, take);
                    if (result != null) {
                        return result;
                    }
                }
            } while (scanMore(candidates, priority));
        }
        return null;
    }

    @Override
    public Arrivals arrivals() {
        return arrivals;
    }

    @Override
    public void close() {
        queue.watchers().remove(this);
    }

    private <T> @Nullable T takeIfMatch(
            Candidates candidates, Entry entry, BiFunction<Entry, Payloads.Opened, @Nullable T> take) {
        try {
            Payloads.Opened opened = payloads.peekOpened(queue, entry);
            return opened != null && wants(opened.stored(), entry) ? take.apply(entry, opened) : null;
        } catch (RuntimeException | Error e) {
            // It must fail again next time, not be skipped.
            candidates.offer(entry);
            throw e;
        }
    }

    /** An entry that is held or not ready is passed over: the store reports it when that changes. */
    private @Nullable Claim claimIfUnchanged(Entry entry) {
        Claim claim = store.claim(queue.id(), entry.id());
        if (claim != null && !claim.entry().equals(entry)) {
            store.release(claim, 0, false);
            return null;
        }
        return claim;
    }

    private boolean wants(StoredMessage stored, Entry entry) {
        if (!visible.test(stored)) {
            passedOverHidden = true;
            return false;
        }
        return selector.matches(stored, entry.deliveries() + 1);
    }

    private boolean scanMore(Candidates candidates, int priority) {
        OptionalLong from = candidates.beginScan();
        if (from.isEmpty()) {
            return false;
        }
        List<Entry> page;
        try {
            page = store.scan(new Scan(queue.id(), correlation.get(), priority, from.getAsLong(), priority), PAGE);
        } catch (RuntimeException | Error e) {
            candidates.scannedOnlyTo(from.getAsLong());
            throw e;
        }
        if (page.size() == PAGE) {
            candidates.scannedOnlyTo(page.get(PAGE - 1).id());
        }
        page.stream().filter(entry -> entry.state() == Entry.State.READY).forEach(candidates::offer);
        return true;
    }
}
