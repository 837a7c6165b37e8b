package dev.waybill.jms.extension;

import dev.waybill.api.Lease;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.jms.classic.Received;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.FailureText;
import jakarta.jms.Message;
import java.util.concurrent.atomic.AtomicBoolean;

/** A delivery that is settled by itself, in no session. */
final class DeliveryLease implements Lease {
    private final Delivery delivery;
    private final Message message;
    private final AtomicBoolean settled = new AtomicBoolean();

    private DeliveryLease(Delivery delivery) {
        this.delivery = delivery;
        this.message = Received.toJms(delivery, () -> Calls.run(this::acknowledge));
    }

    /** Counts the attempt. If that fails, the message goes back. */
    static Lease begin(Delivery delivery) {
        try {
            var lease = new DeliveryLease(delivery);
            delivery.handOver();
            return lease;
        } catch (RuntimeException | Error e) {
            delivery.release();
            throw e;
        }
    }

    @Override
    public Message message() {
        return message;
    }

    @Override
    public boolean acknowledge() {
        return settle(() -> delivery.acknowledge().await());
    }

    @Override
    public boolean fail(Throwable cause) {
        return settle(() -> delivery.recordFailure(FailureText.of(cause)));
    }

    @Override
    public boolean notNow(String reason) {
        return settle(() -> delivery.notNow(reason));
    }

    @Override
    public boolean putBack() {
        return settle(delivery::refund);
    }

    private boolean settle(Runnable outcome) {
        if (settled.getAndSet(true)) {
            return false;
        }
        try {
            outcome.run();
        } finally {
            // Does nothing after an acknowledgement.
            delivery.release();
        }
        return true;
    }
}
