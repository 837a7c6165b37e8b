package dev.waybill.console.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Lease;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The receives that wait, each on a thread that is not the server's, and the messages that callers hold. Thread-safe. */
final class Leases implements AutoCloseable {
    static final int WAITS_FOR_A_CALLER = 100;
    static final int LEASES_FOR_A_CALLER = 1000;

    private static final int WAITS = 1000;
    private static final long HELD_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final ExecutorService waiters = Executors.newCachedThreadPool(Leases::thread);
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Leases::thread);
    private final Map<LeaseConsumer, String> waiting = new HashMap<>();
    private final Map<String, Held> held = new HashMap<>();
    private final Map<String, Integer> heldBy = new HashMap<>();
    private long heldBytes;
    private boolean closed;

    private record Held(Lease lease, String principal, String queue, int sizeBytes, Future<?> lapse) {}

    Leases() {
        timer.setRemoveOnCancelPolicy(true);
    }

    /** The caller must settle the lease, or {@link #hold} it. */
    CompletableFuture<Optional<Lease>> receive(Waybill caller, String queue, Duration wait) {
        requireRoom(caller.principal());
        LeaseConsumer consumer = caller.consume(queue, null);
        boolean waits = false;
        try {
            Optional<Lease> ready = next(consumer, Duration.ZERO);
            if (ready.isPresent() || wait.isZero()) {
                return CompletableFuture.completedFuture(ready);
            }
            CompletableFuture<Optional<Lease>> later = await(caller.principal(), consumer, wait);
            waits = true;
            return later;
        } finally {
            if (!waits) {
                consumer.close();
            }
        }
    }

    /** Returns the id by which this caller can settle the lease, until its term ends. */
    synchronized String hold(Waybill caller, String queue, Lease lease, int sizeBytes, Duration term) {
        if (closed) {
            lease.putBack();
        }
        requireOpen();
        String id = UUID.randomUUID().toString();
        Future<?> lapse = timer.schedule(() -> lapse(id, term), term.toMillis(), TimeUnit.MILLISECONDS);
        held.put(id, new Held(lease, caller.principal(), queue, sizeBytes, lapse));
        heldBy.merge(caller.principal(), 1, Integer::sum);
        heldBytes += sizeBytes;
        return id;
    }

    /** The caller must settle the lease. Somebody else's is answered like one that has lapsed. */
    Lease take(Waybill caller, String id) {
        return find(id).filter(found -> found.principal.equals(caller.principal()))
                .flatMap(found -> {
                    caller.describe(found.queue, Right.RECEIVE);
                    return remove(id);
                })
                .orElseThrow(
                        () -> Problem.notFound("This lease is settled, or has lapsed and its message comes again"));
    }

    @Override
    public void close() {
        List<LeaseConsumer> consumers;
        List<String> ids;
        synchronized (this) {
            closed = true;
            consumers = List.copyOf(waiting.keySet());
            ids = List.copyOf(held.keySet());
        }
        try {
            consumers.forEach(LeaseConsumer::close);
            ids.forEach(id -> remove(id).ifPresent(Lease::putBack));
        } finally {
            waiters.shutdown();
            timer.shutdown();
        }
    }

    private synchronized CompletableFuture<Optional<Lease>> await(
            String principal, LeaseConsumer consumer, Duration wait) {
        requireOpen();
        if (waiting.size() >= WAITS || Collections.frequency(waiting.values(), principal) >= WAITS_FOR_A_CALLER) {
            throw new WaybillException(
                    ErrorCode.BUSY,
                    "At most %d receives can wait for one caller, and %d in all".formatted(WAITS_FOR_A_CALLER, WAITS));
        }
        waiting.put(consumer, principal);
        return CompletableFuture.supplyAsync(
                () -> {
                    try (consumer) {
                        return next(consumer, wait);
                    } finally {
                        synchronized (this) {
                            waiting.remove(consumer);
                        }
                    }
                },
                waiters);
    }

    private synchronized void requireRoom(String principal) {
        if (heldBy.getOrDefault(principal, 0) >= LEASES_FOR_A_CALLER || heldBytes >= HELD_BYTES) {
            throw new WaybillException(ErrorCode.BUSY, "Too many leases are open. Acknowledge or release some first");
        }
    }

    private synchronized void requireOpen() {
        if (closed) {
            throw new WaybillException(ErrorCode.CLOSED, "The console is stopping");
        }
    }

    private void lapse(String id, Duration term) {
        remove(id).ifPresent(lease -> lease.fail(new TimeoutException("A lease of " + term.toSeconds() + " s lapsed")));
    }

    private synchronized Optional<Held> find(String id) {
        return Optional.ofNullable(held.get(id));
    }

    private synchronized Optional<Lease> remove(String id) {
        Held gone = held.remove(id);
        if (gone == null) {
            return Optional.empty();
        }
        gone.lapse.cancel(false);
        heldBy.computeIfPresent(gone.principal, (principal, count) -> count == 1 ? null : count - 1);
        heldBytes -= gone.sizeBytes;
        return Optional.of(gone.lease);
    }

    private static Optional<Lease> next(LeaseConsumer consumer, Duration wait) {
        try {
            return consumer.receive(wait);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private static Thread thread(Runnable task) {
        var thread = new Thread(task, "waybill-console");
        thread.setDaemon(true);
        return thread;
    }
}
