package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.News;
import dev.waybill.engine.store.RelayQueues;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.WorkQueues;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The queues that exist, by their number in the store, and the numbers that may have left entries behind. */
public final class LiveQueues implements Store.Listener {
    private final Map<Long, LiveQueue> byId = new ConcurrentHashMap<>();
    private final Set<Long> abandoned = new LinkedHashSet<>();
    private final Store store;

    /** News of queues that another node may have just made. */
    private final Map<Long, News> early = new HashMap<>();

    private final AtomicBoolean suspectsAll = new AtomicBoolean(true);

    LiveQueues(Store store) {
        this.store = store;
    }

    /** Null if the queue has been deleted, or this node has yet to hear of it: see {@link Catalogue#queue}. */
    public @Nullable LiveQueue find(long id) {
        return byId.get(id);
    }

    public Collection<LiveQueue> all() {
        return byId.values();
    }

    @Override
    public void onEntry(Entry entry) {
        LiveQueue queue = find(entry.queue());
        if (queue == null) {
            suspect(entry.queue());
        } else if (entry.state() == Entry.State.READY) {
            queue.onReady(entry);
        }
    }

    @Override
    public void onAdded(Entry entry) {
        LiveQueue queue = find(entry.queue());
        if (queue != null) {
            queue.activity().entered.increment();
        }
        long payer = entry.envelope().chargedTo();
        LiveQueue origin = payer == 0 ? null : find(payer);
        if (origin != null) {
            origin.activity().deadLettered.increment();
        }
    }

    @Override
    public boolean followsEntries(long id) {
        LiveQueue queue = find(id);
        return queue != null && !queue.watchers().isEmpty();
    }

    @Override
    public void onNews(News news) {
        LiveQueue queue = Optional.ofNullable(find(news.queue())).orElseGet(() -> findOrKeep(news));
        if (queue != null) {
            count(queue, news);
            queue.arrivals().wake(news.ready());
        }
    }

    @Override
    public void onNewsLost() {
        suspectsAll.set(true);
        all().forEach(LiveQueue::lookAgain);
    }

    /** Has every consumer that waits look again at what it may have. */
    public void rightsChanged() {
        for (LiveQueue queue : all()) {
            queue.watchers().forEach(LiveQueue.Watcher::onRightsChanged);
            queue.wakeAll();
        }
    }

    /** Notes that the store has entries under this number, in case no queue owns them. */
    private synchronized void suspect(long id) {
        if (!byId.containsKey(id)
                && !ReservedQueues.contains(id)
                && !WorkQueues.contains(id)
                && !RelayQueues.contains(id)) {
            abandoned.add(id);
        }
    }

    /** Takes a number that has entries, and no queue that this node knows. */
    public Optional<Long> takeAbandoned() {
        if (suspectsAll.getAndSet(false)) {
            try {
                store.occupiedQueues().forEach(this::suspect);
            } catch (RuntimeException e) {
                suspectsAll.set(true);
                throw e;
            }
        }
        synchronized (this) {
            Optional<Long> id = abandoned.stream().findFirst();
            id.ifPresent(abandoned::remove);
            return id;
        }
    }

    /** No queue will ever have this number. */
    synchronized void dropNews(long id) {
        early.remove(id);
    }

    LiveQueue get(long id) {
        return requireNonNull(byId.get(id));
    }

    synchronized void add(LiveQueue queue) {
        byId.putIfAbsent(queue.id(), queue);
        abandoned.remove(queue.id());
        News news = early.remove(queue.id());
        if (news != null) {
            count(queue, news);
        }
    }

    void delete(long id) {
        requireNonNull(byId.remove(id)).deleted();
        try {
            // An entry that comes later is suspected when the store reports it. A shared store is asked by the sweep.
            if (store.peers().isShared() || store.depth(id) > 0) {
                suspect(id);
            }
        } catch (WaybillException ignored) {
            // The store is closed or has failed, and the next start sweeps.
        }
    }

    private synchronized @Nullable LiveQueue findOrKeep(News news) {
        LiveQueue queue = find(news.queue());
        if (queue == null
                && news.queue() != Batch.ALL_QUEUES
                && !ReservedQueues.contains(news.queue())
                && !RelayQueues.contains(news.queue())) {
            abandoned.add(news.queue());
            early.merge(
                    news.queue(),
                    news,
                    (old, more) ->
                            new News(old.queue(), old.added() + more.added(), old.charged() + more.charged(), 0));
        }
        return queue;
    }

    private static void count(LiveQueue queue, News news) {
        queue.activity().entered.add(news.added());
        queue.activity().deadLettered.add(news.charged());
    }
}
