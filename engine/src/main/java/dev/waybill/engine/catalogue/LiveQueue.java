package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Usage;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something to consume from, while the engine runs: a queue, a subscription, or a journal or history that goes with them. */
public final class LiveQueue {
    private final long id;
    private final Role role;
    private final Supplier<DestinationDefinition> destination;
    private final Address origin;
    private final @Nullable SubscriptionName subscription;
    private final boolean temporary;
    private final Arrivals arrivals = new Arrivals();
    private final Set<Watcher> watchers = ConcurrentHashMap.newKeySet();
    private final AtomicInteger consumers = new AtomicInteger();
    private final AtomicLong expressBytesAtMost = new AtomicLong();
    private final Activity activity = new Activity();
    private volatile boolean deleted;
    private volatile @Nullable String whyEnded;
    private volatile long activeAt = Long.MIN_VALUE;

    /** A consumer with a selector. It waits apart, or it would use up wake-ups for messages that it does not want. */
    public interface Watcher {
        /** Must not block or call the store. */
        void onReady(Entry entry);

        /** What it passed over as hidden may now be its to take. */
        void onRightsChanged();

        /** Entries may have become ready without {@link #onReady}. */
        void onNewsLost();

        Arrivals arrivals();
    }

    public enum Role {
        MESSAGES(0),
        JOURNAL(1L << 60),
        HISTORY(1L << 59),
        /** What has left an outgoing queue, and waits for its answer. */
        IN_TRANSIT(1L << 56);

        private final long bit;

        Role(long bit) {
            this.bit = bit;
        }

        long bit() {
            return bit;
        }

        /** Whether its entries are messages, and not the engine's own records. */
        public boolean holdsMessages() {
            return this == MESSAGES || this == JOURNAL;
        }

        @Override
        public String toString() {
            return this == IN_TRANSIT ? "messages in transit" : name().toLowerCase(Locale.ROOT);
        }

        /** The store's number for this part of a queue or topic. */
        public long idIn(DestinationDefinition destination) {
            return destination.id() | bit;
        }
    }

    LiveQueue(
            long id,
            Role role,
            Supplier<DestinationDefinition> destination,
            @Nullable SubscriptionName subscription,
            boolean temporary) {
        this.id = id;
        this.role = role;
        this.destination = destination;
        this.origin = destination.get().address();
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

    /** The origin as it is now, or as it was when it was deleted. */
    public DestinationDefinition destination() {
        return destination.get();
    }

    public Role role() {
        return role;
    }

    /** Whether messages pass through it. A journal and the system's queues only keep them. */
    public boolean isOrdinary() {
        return role == Role.MESSAGES && !destination().isSystem();
    }

    public boolean isReceiveEnabled() {
        return role != Role.MESSAGES || destination().settings().receiveEnabled();
    }

    public @Nullable String subscriptionName() {
        return subscription == null ? null : subscription.name();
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

    public Activity activity() {
        return activity;
    }

    /** What it may hold of the express messages that this node has sent it, on a shared store. */
    public AtomicLong expressBytesAtMost() {
        return expressBytesAtMost;
    }

    /** On this node. */
    int consumerCount() {
        return consumers.get();
    }

    /** A consumer has asked for a message. */
    public void noteActivity(long now) {
        // A write would take this object from the cache of every sender's core.
        if (activeAt != now) {
            activeAt = now;
        }
    }

    /** Whether a consumer on this node waits, or has asked for a message at this time or later. */
    public boolean isAskedSince(long time) {
        return activeAt >= time || arrivals.hasWaiters();
    }

    /** Why a non-durable subscription with this backlog must end, or null. One that is merely slow keeps it on disk. */
    public @Nullable String whyTooFarBehind(Usage usage, long now) {
        String reason;
        if (usage.memoryBytes() >= Limits.NON_DURABLE_BYTES) {
            reason = "it fell " + usage.memoryBytes() + " bytes of express messages behind";
        } else if (usage.bytes() >= Limits.NON_DURABLE_BYTES && isStalled(now)) {
            reason = "it stopped receiving, and fell " + usage.bytes() + " bytes behind";
        } else {
            return null;
        }
        return "was closed, because " + reason + ". A durable one would be kept.";
    }

    /** Whether its consumers here have long asked for nothing, and none on another node has. */
    boolean isStalled(long now) {
        return consumerCount() > 0
                && !isAskedSince(now - Limits.NON_DURABLE_STALL_MILLIS + 1)
                && !activity.elsewhere.isAsking();
    }

    void onReady(Entry entry) {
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
        return deleted;
    }

    public void requireNotDeleted() {
        if (deleted) {
            String unexplained = temporary && origin.kind() == Address.Kind.TOPIC
                    ? "was ended by another node, because it stopped receiving or this node was out of touch with the store"
                    : "was deleted";
            throw new WaybillException(
                    ErrorCode.CLOSED, "The " + this + " " + Objects.requireNonNullElse(whyEnded, unexplained));
        }
    }

    /** Sets what its consumers are told once it is deleted. */
    void explainEnd(String reason) {
        whyEnded = reason;
    }

    void deleted() {
        deleted = true;
        wakeAll();
    }

    /** Has those who wait look again, from the start. */
    void lookAgain() {
        watchers.forEach(Watcher::onNewsLost);
        wakeAll();
    }

    void addConsumer() {
        consumers.incrementAndGet();
    }

    void removeConsumer() {
        consumers.decrementAndGet();
    }

    @Override
    public String toString() {
        if (role != Role.MESSAGES && !destination().isSystem()) {
            return role + " of " + origin;
        }
        if (origin.kind() == Address.Kind.QUEUE) {
            return origin.toString();
        }
        return (subscription == null ? "subscription" : subscription) + " on " + origin;
    }
}
