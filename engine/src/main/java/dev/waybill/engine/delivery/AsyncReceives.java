package dev.waybill.engine.delivery;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Arrivals;
import dev.waybill.engine.message.Limits;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Receives that hold a thread only to take a message and hand it over, and none while they wait. */
public final class AsyncReceives {
    private final Set<Wait<?>> waits = ConcurrentHashMap.newKeySet();
    private final Executor threads;
    private volatile boolean closed;

    /** The executor must not block, or run a task in the caller's thread. */
    public AsyncReceives(Executor threads) {
        this.threads = threads;
    }

    /**
     * Completes with nothing once the time is up or the receiver is closed. Cancelling it loses no message.
     *
     * @param begin makes the result of a delivery
     * @param undo gives back a result that came too late to be wanted
     */
    public <T> CompletableFuture<Optional<T>> start(
            Receiver receiver, long timeoutNanos, Function<Delivery, T> begin, Consumer<T> undo) {
        if (waits.size() >= Limits.ASYNCHRONOUS_RECEIVES) {
            throw new WaybillException(
                    ErrorCode.BUSY, Limits.ASYNCHRONOUS_RECEIVES + " asynchronous receives are waiting already");
        }
        var wait = new Wait<>(receiver, timeoutNanos, begin, undo);
        waits.add(wait);
        if (closed) {
            close();
        } else {
            wait.wake();
        }
        return wait.result;
    }

    /** Wakes those that no arrival will: the overdue, the cancelled, and those whose consumer has resumed. Called often. */
    public void tick() {
        waits.stream().filter(Wait::isDue).forEach(Wait::wake);
    }

    public void close() {
        closed = true;
        waits.forEach(wait ->
                wait.result.completeExceptionally(new WaybillException(ErrorCode.CLOSED, "The engine is closed")));
        waits.removeIf(wait -> wait.result.isDone());
    }

    private final class Wait<T> {
        final CompletableFuture<Optional<T>> result = new ReceiveStage<>();

        private final Receiver receiver;
        private final long timeoutNanos;
        private final Function<Delivery, T> begin;
        private final Consumer<T> undo;
        private final long start = System.nanoTime();
        private final ClassLoader callersLoader = Thread.currentThread().getContextClassLoader();
        private final AtomicBoolean running = new AtomicBoolean();
        private final Runnable callback = this::wake;
        private volatile @Nullable Arrivals awaited;

        Wait(Receiver receiver, long timeoutNanos, Function<Delivery, T> begin, Consumer<T> undo) {
            this.receiver = receiver;
            this.timeoutNanos = timeoutNanos;
            this.begin = begin;
            this.undo = undo;
        }

        boolean isDue() {
            return result.isDone() || isOver() || (awaited == null && receiver.isOpen());
        }

        void wake() {
            if (running.compareAndSet(false, true)) {
                try {
                    threads.execute(this::run);
                } catch (RuntimeException noThread) {
                    // The next tick tries again.
                    awaited = null;
                    running.set(false);
                }
            }
        }

        /** The caller's own code runs here, as the result completes. */
        private void run() {
            Thread thread = Thread.currentThread();
            ClassLoader own = thread.getContextClassLoader();
            thread.setContextClassLoader(callersLoader);
            try {
                attempt();
            } catch (InterruptedException | RuntimeException | Error e) {
                end();
                result.completeExceptionally(e);
            } finally {
                thread.setContextClassLoader(own);
            }
        }

        private void attempt() throws InterruptedException {
            Optional.ofNullable(awaited).ifPresent(arrivals -> arrivals.cancel(callback));
            Arrivals arrivals = receiver.arrivals();
            long seen = arrivals.count();
            Delivery delivery = result.isDone() ? null : receiver.receive(0);
            if (delivery != null || result.isDone() || isOver()) {
                end();
                Optional<T> value = Optional.ofNullable(delivery).map(begin);
                if (!result.complete(value)) {
                    value.ifPresent(undo);
                }
            } else if (receiver.isOpen()) {
                awaited = arrivals;
                running.set(false);
                arrivals.callBack(seen, callback);
            } else {
                receiver.passOnWakeUp();
                awaited = null;
                running.set(false);
            }
        }

        /** It may have been woken for a message that it has not taken. */
        private void end() {
            waits.remove(this);
            receiver.passOnWakeUp();
        }

        private boolean isOver() {
            return receiver.isClosed() || System.nanoTime() - start >= timeoutNanos;
        }
    }
}
