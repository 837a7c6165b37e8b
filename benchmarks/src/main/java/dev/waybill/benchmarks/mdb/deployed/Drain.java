package dev.waybill.benchmarks.mdb.deployed;

import dev.waybill.benchmarks.Ledger;
import jakarta.transaction.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** One backlog's way through the MDB, which is held back until all of it is queued. */
public final class Drain {
    /** One for the server's life, so that a message that comes again in a later drain is noticed. */
    static final Ledger CONSUMED = new Ledger();

    private static final int LONGEST_MINUTES = 2;
    private static volatile Drain current = new Drain(0);

    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final CompletableFuture<Long> ended = new CompletableFuture<>();
    private final AtomicInteger uncommitted;

    private Drain(int messages) {
        uncommitted = new AtomicInteger(messages);
    }

    static Drain expect(int messages) {
        var next = new Drain(messages);
        current = next;
        return next;
    }

    static Drain awaitOpen() {
        Drain drain = current;
        drain.opened.join();
        return drain;
    }

    /** Lets the MDB go, and returns the nanoseconds until its last commit. */
    long time() throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        opened.complete(true);
        return ended.get(LONGEST_MINUTES, TimeUnit.MINUTES) - start;
    }

    void onCompletion(byte[] body, int status) {
        try {
            if (status != Status.STATUS_COMMITTED) {
                throw new IllegalStateException("A delivery's transaction ended with status " + status);
            }
            CONSUMED.onReceived(body);
            if (uncommitted.decrementAndGet() == 0) {
                ended.complete(System.nanoTime());
            }
        } catch (IllegalStateException e) {
            ended.obtrudeException(e);
        }
    }

    /** Throws if a message came again after the last one. */
    void requireNoFailure() {
        ended.join();
    }
}
