package dev.waybill.api.network;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a peer's link fares.
 *
 * @param lastContact since this server's start
 * @param lastError empty if there has been none
 * @param carrying what this node holds on its way there for others
 */
public record PeerStatus(
        Peer peer,
        State state,
        @Nullable Instant lastContact,
        String lastError,
        @Nullable Instant lastErrorAt,
        long carrying) {
    public enum State {
        UP,
        DOWN,
        PAUSED,
        NO_LINK
    }
}
