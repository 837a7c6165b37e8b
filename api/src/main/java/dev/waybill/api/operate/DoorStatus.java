package dev.waybill.api.operate;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The AMQP listener, a gateway or the mail transfer, on one server. Counts and errors are since that server started.
 *
 * @param name the listener's address, the gateway's name or the mail address
 * @param detail what it is doing, or what it waits for
 * @param received messages that came in by it; for mail, letters
 * @param sent those that went out
 * @param lastError it may be long over, which the state tells
 */
public record DoorStatus(
        Kind kind,
        String name,
        String server,
        State state,
        String detail,
        long received,
        long sent,
        @Nullable String lastError,
        @Nullable Instant lastErrorAt) {
    public enum Kind {
        AMQP,
        GATEWAY,
        MAIL
    }

    public enum State {
        WORKING,
        /** It keeps trying, and messages wait. */
        FAILING,
        /** Another server of this store does the work, and this one takes over if that stops. */
        STANDBY
    }
}
