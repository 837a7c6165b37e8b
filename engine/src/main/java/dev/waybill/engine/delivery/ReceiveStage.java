package dev.waybill.engine.delivery;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * The result of an asynchronous receive. Cancelling a stage that is chained to it cancels the receive, or nobody would settle the
 * message that it goes on to take.
 */
final class ReceiveStage<T> extends CompletableFuture<T> {
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new Chained<>(this);
    }

    private static final class Chained<T> extends CompletableFuture<T> {
        private final CompletableFuture<?> receive;

        Chained(CompletableFuture<?> receive) {
            this.receive = receive;
        }

        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new Chained<>(receive);
        }

        /** Too late once the receive has ended: its message must reach the stage that settles it. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            if (!isDone() && receive.cancel(mayInterruptIfRunning)) {
                // It has inherited a wrapped cancellation, which would not count as one.
                obtrudeException(new CancellationException());
            }
            return isCancelled();
        }
    }
}
