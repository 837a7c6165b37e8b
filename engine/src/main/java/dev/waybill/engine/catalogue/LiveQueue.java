package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Entry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Something to consume from, while the engine runs: a queue, or a subscription. */
public final class LiveQueue {
    private final long id;
    private final Address origin;
    private final @Nullable SubscriptionName subscription;
    private final boolean temporary;
    private final Arrivals arrivals = new Arrivals();
    private final Set<Watcher> watchers = ConcurrentHashMap.newKeySet();
    private final AtomicInteger consumers = new AtomicInteger();
    private final LongAdder dropped = new LongAdder();
    private volatile @Nullable String whyDeleted;
    private volatile long activeAt = Long.MAX_VALUE;

    /** A consumer with a selector. It waits apart, or it would use up wake-ups for messages that it does not want. */
    public interface Watcher {
        /** Must not block or call the store. */
        void onReady(Entry entry);

        /** What it passed over as hidden may now be its to take. */
        void onRightsChanged();

        Arrivals arrivals();
    }

    LiveQueue(long id, Address origin, @Nullable SubscriptionName subscription, boolean temporary) {
        this.id = id;
        this.origin = origin;
        this.subscription = subscription;
        this.temporary = temporary;
    }

    public long id() {
        return id;
    }

    /** The queue itself, or the subscription's topic. Its settings and rights apply. */
    public Address origin() {
        return origin;
    }

    public @Nullable SubscriptionName subscription() {
        return subscription;
    }

    /** Whether it ends with its owner: a temporary queue, or a non-durable subscription. */
    public boolean isTemporary() {
        return temporary;
    }

    public Arrivals arrivals() {
        return arrivals;
    }

    public Set<Watcher> watchers() {
        return watchers;
    }

    /** Messages that have expired here since the start without becoming dead letters. */
    public LongAdder dropped() {
        return dropped;
    }

    public int consumerCount() {
        return consumers.get();
    }

    /** A consumer has asked for a message. */
    public void noteActivity(long now) {
        activeAt = now;
    }

    boolean isIdleSince(long time) {
        return activeAt <= time && !arrivals.hasWaiters();
    }

    public void onReady(Entry entry) {
        arrivals.wakeOne();
        for (Watcher watcher : watchers) {
            watcher.onReady(entry);
        }
    }

    public void wakeAll() {
        arrivals.wakeAll();
        watchers.forEach(watcher -> watcher.arrivals().wakeAll());
    }

    public boolean isDeleted() {
        return whyDeleted != null;
    }

    public void requireNotDeleted() {
        String reason = whyDeleted;
        if (reason != null) {
            throw new WaybillException(ErrorCode.CLOSED, "The " + this + " " + reason);
        }
    }

    void deleted(String reason) {
        whyDeleted = reason;
        wakeAll();
    }

    /** Returns how many there now are. */
    int addConsumers(int difference) {
        return consumers.addAndGet(difference);
    }

    void requireNoConsumer() {
        if (consumers.get() > 0) {
            throw new WaybillException(ErrorCode.IN_USE, "The " + this + " has a consumer");
        }
    }

    @Override
    public String toString() {
        if (origin.kind() == Address.Kind.QUEUE) {
            return origin.toString();
        }
        return (subscription == null ? "subscription" : subscription) + " on " + origin;
    }
}
