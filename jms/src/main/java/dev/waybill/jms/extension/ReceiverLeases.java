package dev.waybill.jms.extension;

import dev.waybill.api.Lease;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.AsyncReceives;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.log.Warnings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** {@link LeaseConsumer} on one of the engine's receivers. */
final class ReceiverLeases implements LeaseConsumer {
    private static final Warnings WARNINGS = new Warnings(ReceiverLeases.class);

    private final AsyncReceives asyncReceives;
    private final Supplier<Receiver> opener;
    private volatile Receiver receiver;

    ReceiverLeases(AsyncReceives asyncReceives, Supplier<Receiver> opener) {
        this.asyncReceives = asyncReceives;
        this.opener = opener;
        this.receiver = opener.get();
    }

    @Override
    public Optional<Lease> receive(Duration timeout) throws InterruptedException {
        Receiver current = receiver;
        try {
            return Optional.ofNullable(current.receive(Extensions.nanos(timeout)))
                    .map(DeliveryLease::begin);
        } catch (WaybillException e) {
            if (!current.isDeleted()) {
                throw e;
            }
            resubscribe(current);
            return receive(timeout);
        }
    }

    @Override
    public CompletionStage<Optional<Lease>> receiveAsync(Duration timeout) {
        Receiver current = receiver;
        if (current.isDeleted()) {
            resubscribe(current);
        }
        return asyncReceives.start(receiver, Extensions.nanos(timeout), DeliveryLease::begin, Lease::putBack);
    }

    @Override
    public synchronized void close() {
        receiver.close();
    }

    /** A non-durable subscription that falls too far behind is dropped. */
    private synchronized void resubscribe(Receiver dropped) {
        if (!dropped.isClosed()) {
            WARNINGS.warn(
                    "A consumer fell too far behind, or its node lost touch with the store, and has lost the backlog of its "
                            + dropped + ". Make the subscription durable, or the consumer faster");
            receiver = opener.get();
            dropped.close();
        }
    }
}
