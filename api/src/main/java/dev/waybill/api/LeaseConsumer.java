package dev.waybill.api;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Receives messages as {@link Lease}s, and takes none in advance. Thread-safe. Failures are {@link WaybillException}s. */
public interface LeaseConsumer extends AutoCloseable {
    /** Waits for the next message. Empty once the time is up, or this consumer is closed. */
    Optional<Lease> receive(Duration timeout) throws InterruptedException;

    /**
     * The same, with no thread held while it waits. The stage completes on a thread of Waybill's, outside any transaction.
     * Cancelling it, or a stage that is chained to it, through {@code toCompletableFuture} loses nothing.
     */
    CompletionStage<Optional<Lease>> receiveAsync(Duration timeout);

    /** Ends every wait. Leases in hand stay valid, and must still be settled. */
    @Override
    void close();
}
