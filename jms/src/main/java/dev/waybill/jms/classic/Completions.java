package dev.waybill.jms.classic;

import dev.waybill.engine.store.Commit;
import dev.waybill.jms.error.Calls;
import dev.waybill.log.Warnings;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a session's {@link CompletionListener}s, one at a time and in send order, once each send is durable. */
final class Completions {
    private static final Warnings WARNINGS = new Warnings(Completions.class);

    /** A sender this far ahead of its callbacks waits, so that their messages cannot fill the heap. */
    private static final int MAX_PENDING = 1000;

    private @Nullable ExecutorService executor;
    private volatile @Nullable Thread callbackThread;
    private int pending;

    synchronized void add(Commit commit, Message message, CompletionListener listener) {
        if (!isCallbackThread()) {
            awaitFewerThan(MAX_PENDING);
        }
        if (executor == null) {
            // With no core thread, the one thread ends by itself when the sends stop.
            executor = new ThreadPoolExecutor(
                    0,
                    1,
                    200,
                    TimeUnit.MILLISECONDS,
                    new LinkedBlockingQueue<>(),
                    task -> new Thread(task, "waybill-sends"));
        }
        pending++;
        executor.execute(() -> complete(commit, message, listener));
    }

    /** A callback that waited for callbacks would wait for itself. */
    void refuseFromCallback(String method) throws JMSException {
        if (isCallbackThread()) {
            throw new jakarta.jms.IllegalStateException(
                    "A CompletionListener cannot call " + method + " on its own session");
        }
    }

    void awaitAll(String method) throws JMSException {
        refuseFromCallback(method);
        awaitFewerThan(1);
    }

    private boolean isCallbackThread() {
        return Thread.currentThread().equals(callbackThread);
    }

    private synchronized void awaitFewerThan(int count) {
        boolean interrupted = false;
        while (pending >= count) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void complete(Commit commit, Message message, CompletionListener listener) {
        callbackThread = Thread.currentThread();
        try {
            Calls.run(commit::await);
            call(() -> listener.onCompletion(message));
        } catch (JMSException e) {
            call(() -> listener.onException(message, e));
        } finally {
            synchronized (this) {
                pending--;
                notifyAll();
            }
        }
    }

    private static void call(Runnable callback) {
        try {
            callback.run();
        } catch (RuntimeException e) {
            WARNINGS.warn(
                    "A CompletionListener threw, which does not change its send's outcome. Catch the exception in the listener",
                    Warnings.withoutText(e));
        }
    }
}
