package dev.waybill.api.network;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Messages that a destination once answered for and no longer knows, because it was restored or reinstalled. Both nodes note it.
 *
 * @param queue its name on the destination
 * @param first and {@code last} count the messages that have left the source for that queue
 * @param after when the last message that the destination still knows came, if there is one
 */
public record Gap(
        String source,
        String destination,
        String queue,
        long first,
        long last,
        @Nullable Instant after,
        Instant foundAt) {}
