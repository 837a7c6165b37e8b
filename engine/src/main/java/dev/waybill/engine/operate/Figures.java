package dev.waybill.engine.operate;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.Occupancy;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Store;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the store knows of some queues, read at one go, since each call may be a round trip. One thread may use it. */
final class Figures {
    private static final Census NOTHING = new Census(0, 0, 0, 0, 0, 0, 0, OptionalLong.empty());

    private final Map<Long, Census> censuses;
    private final Map<Long, Size> sizes;
    private final ToIntFunction<LiveQueue> consumers;
    private final Doubts doubts;
    private @Nullable Set<Long> inDoubt;

    Figures(Store store, Occupancy occupancy, Doubts doubts, Collection<LiveQueue> queues) {
        List<Long> ids = queues.stream().flatMap(Figures::idsOf).distinct().toList();
        censuses = store.censuses(ids);
        sizes = store.sizes(ids);
        consumers = occupancy.consumers(queues);
        this.doubts = doubts;
    }

    private static boolean isOutgoing(LiveQueue queue) {
        return queue.role() == LiveQueue.Role.MESSAGES && queue.origin().isRemote();
    }

    /** Where the store has its messages: an outgoing queue's in transit lie apart. */
    static Stream<Long> idsOf(LiveQueue queue) {
        return isOutgoing(queue) ? Stream.of(queue.id(), inTransitId(queue)) : Stream.of(queue.id());
    }

    Census census(LiveQueue queue) {
        return requireNonNull(censuses.get(queue.id()));
    }

    /** Empty unless it is an outgoing queue. */
    Census inTransit(LiveQueue queue) {
        return isOutgoing(queue) ? requireNonNull(censuses.get(inTransitId(queue))) : NOTHING;
    }

    long quotaBytes(LiveQueue queue) {
        return requireNonNull(sizes.get(queue.id())).quotaBytes();
    }

    /** On all nodes. */
    int consumers(LiveQueue queue) {
        return consumers.applyAsInt(queue);
    }

    boolean isHeldInDoubt(LiveQueue queue) {
        if (inDoubt == null) {
            inDoubt = doubts.queuesHeld();
        }
        return inDoubt.contains(queue.id());
    }

    private static long inTransitId(LiveQueue queue) {
        return LiveQueue.Role.IN_TRANSIT.idIn(queue.destination());
    }
}
