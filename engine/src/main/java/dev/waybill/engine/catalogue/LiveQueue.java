package dev.waybill.engine.catalogue;

import dev.waybill.engine.message.Address;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Something to consume from, while the engine runs: a queue, or a subscription. */
public final class LiveQueue {
    private final long id;
    private final Address origin;
    private final @Nullable SubscriptionName subscription;
    private final Arrivals arrivals = new Arrivals();
    private final AtomicInteger consumers = new AtomicInteger();
    private final LongAdder dropped = new LongAdder();

    LiveQueue(long id, Address origin, @Nullable SubscriptionName subscription) {
        this.id = id;
        this.origin = origin;
        this.subscription = subscription;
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

    public Arrivals arrivals() {
        return arrivals;
    }

    /** Express messages that have expired here since the start. */
    public LongAdder dropped() {
        return dropped;
    }

    public int consumerCount() {
        return consumers.get();
    }

    public void consumerClosed() {
        consumers.decrementAndGet();
    }

    LiveQueue consumerOpened() {
        consumers.incrementAndGet();
        return this;
    }

    @Override
    public String toString() {
        return subscription == null ? origin.toString() : subscription + " on " + origin;
    }
}
