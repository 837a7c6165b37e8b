package dev.waybill.door;

import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** Doors wait on sockets for as long as they are open, which would empty a server's pool. So they have threads of their own. */
public final class DoorThreads {
    private static final long PATIENCE_MILLIS = 10_000;

    private DoorThreads() {}

    /** Libraries find their parts through the context's loader, which must not be an application's. */
    public static Thread start(String name, Runnable task) {
        var thread = new Thread(null, task, "waybill-" + name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(DoorThreads.class.getClassLoader());
        thread.start();
        return thread;
    }

    /** A thread that a library keeps for longer is left behind: the closed engine refuses it. */
    public static void awaitEnd(Collection<Thread> threads) {
        awaitEnd(threads, PATIENCE_MILLIS);
    }

    public static void awaitEnd(Collection<Thread> threads, long millis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
