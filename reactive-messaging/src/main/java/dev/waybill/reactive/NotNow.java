package dev.waybill.reactive;

import jakarta.ejb.ApplicationException;

/**
 * Says that a message is fine, but something that its handler needs is down. Throw it, or give it to {@code nack}; it also
 * counts as another exception's cause.
 *
 * <p>The message uses no attempt. The channel pauses, then probes with one message at a time until one is acked.
 */
@ApplicationException(rollback = true)
public final class NotNow extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotNow(String reason) {
        super(reason, null, true, false);
    }
}
