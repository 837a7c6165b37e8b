package dev.waybill.engine.send;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Says which queues a message goes to. */
public final class Router {
    /** About what a message takes besides its body. */
    private static final int HEAD_BYTES = 256;

    private final Store store;
    private final Catalogue catalogue;
    private final InstantSource clock;

    public Router(Store store, Catalogue catalogue, InstantSource clock) {
        this.store = store;
        this.catalogue = catalogue;
        this.clock = clock;
    }

    /** Named recipients take the place of the subscribers that would want it. */
    public List<Long> route(
            DestinationDefinition destination,
            @Nullable String publisher,
            StoredMessage stored,
            Set<String> recipients) {
        Address address = destination.address();
        if (!recipients.isEmpty() && !address.isRemote()) {
            return recipients.stream()
                    .map(name -> recipient(address, name, publisher, stored))
                    .toList();
        }
        if (address.kind() == Address.Kind.QUEUE) {
            return List.of(destination.id());
        }
        List<Long> targets = new ArrayList<>();
        for (SubscriptionDefinition subscription : catalogue.subscriptionsOf(address)) {
            if (subscription.terms().wants(stored, publisher) && keepsUp(subscription, stored)) {
                targets.add(subscription.queueId());
            }
        }
        if (targets.isEmpty() && destination.settings().requiresSubscriber()) {
            throw noRecipient("No subscriber of " + address + " wants the message");
        }
        return targets;
    }

    /**
     * Whether an express message must go to the disk, because subscriptions that lag would otherwise take the memory that all
     * destinations share. Durable ones get less of it, since they may be away for good.
     */
    boolean wouldCrowdMemory(DestinationDefinition destination, Message message, List<Long> targets) {
        if (message.persistent()
                || destination.address().kind() == Address.Kind.QUEUE
                || store.peers().isShared()) {
            return false;
        }
        long all = 0;
        long durable = 0;
        for (long target : targets) {
            long bytes = store.usage(target).memoryBytes() + message.body().sizeBytes();
            LiveQueue queue = catalogue.queues().find(target);
            all += bytes;
            durable += queue != null && queue.isTemporary() ? 0 : bytes;
        }
        return all > Limits.EXPRESS_BYTES / 2 || durable > Limits.EXPRESS_BYTES / 16;
    }

    private long recipient(Address address, String name, @Nullable String publisher, StoredMessage stored) {
        if (address.kind() == Address.Kind.QUEUE) {
            throw noRecipient("Recipients are a topic's subscribers, and this is the " + address);
        }
        SubscriptionDefinition subscriber;
        try {
            subscriber = catalogue.subscriber(address.name(), name);
        } catch (WaybillException e) {
            throw noRecipient(String.valueOf(e.getMessage()));
        }
        // JMS promises a consumer that its own selector holds.
        if (!subscriber.managed() && !subscriber.terms().wants(stored, publisher)) {
            throw noRecipient(
                    "The " + subscriber.terms().name() + " has a selector of its own, which the message fails");
        }
        return subscriber.queueId();
    }

    private static WaybillException noRecipient(String why) {
        return new WaybillException(ErrorCode.NO_RECIPIENT, "Nothing was sent. " + why);
    }

    /** Ends a non-durable subscription that would hold others up. */
    private boolean keepsUp(SubscriptionDefinition subscription, StoredMessage stored) {
        LiveQueue queue =
                subscription.terms().durable() ? null : catalogue.queues().find(subscription.queueId());
        if (queue == null) {
            return subscription.terms().durable();
        }
        Usage usage = store.peers().isShared() ? estimate(queue, stored) : store.usage(queue.id());
        String reason = usage == null ? null : queue.whyTooFarBehind(usage, clock.millis());
        if (reason == null) {
            return true;
        }
        catalogue.endSubscription(queue, reason);
        return false;
    }

    /**
     * Asking a shared store is a round trip, so it is asked only once this node may have put the subscription past the bound for
     * express messages. The subscriber's own node watches for a stall.
     */
    private @Nullable Usage estimate(LiveQueue queue, StoredMessage stored) {
        AtomicLong express = queue.expressBytesAtMost();
        long bytes = (long) stored.message().body().sizeBytes() + HEAD_BYTES;
        if (stored.message().persistent() || express.getAndAdd(bytes) < Limits.NON_DURABLE_BYTES) {
            return null;
        }
        Usage usage = store.usage(queue.id());
        long behind = express.accumulateAndGet(usage.bytes(), Math::min);
        express.addAndGet(bytes);
        return new Usage(usage.bytes(), behind, usage.quotaBytes());
    }
}
