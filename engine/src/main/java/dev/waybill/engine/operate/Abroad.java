package dev.waybill.engine.operate;

import dev.waybill.api.network.Gap;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Census;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a status needs to know of the network. It checks no right. */
public interface Abroad {
    /** Whether it is the empty queue for the receipts of a node that has left. Nobody can delete that, so no list shows it. */
    static boolean isSpent(@Nullable OutgoingQueue queue) {
        return queue != null
                && queue.state() == OutgoingQueue.State.NOT_JOINED
                && queue.waiting() + queue.inTransit() == 0
                && Address.queue(queue.name()).isNotices();
    }

    /** How an outgoing queue with these counts fares, or null if it has just been deleted. */
    @Nullable
    OutgoingQueue outgoing(LiveQueue queue, Census waiting, Census inTransit);

    /** Those that nobody has dismissed, oldest first. */
    List<Gap> gaps();
}
