package dev.waybill.api;

import jakarta.jms.Message;

/**
 * One received message, which no other consumer gets until the lease is settled. Leases are settled one by one, in any
 * order and from any thread, outside any transaction. The first call settles it, and later ones return false.
 *
 * <p>If the process ends first, the message comes again and has used an attempt.
 */
public interface Lease {
    Message message();

    /** Removes the message. Durable on return. */
    boolean acknowledge();

    /**
     * Uses an attempt. The message comes again after its queue's retry delay or, if that was the last attempt, becomes a
     * dead letter that quotes the cause.
     */
    boolean fail(Throwable cause);

    /** Puts the message back with no attempt used, and pauses the consumer as {@link WaybillMessage#notNow} does. */
    boolean notNow(String reason);

    /** Puts the message back with no attempt used and no pause, for a consumer that is stopping. */
    boolean putBack();
}
