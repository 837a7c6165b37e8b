package dev.waybill.jms;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An embedded engine's threads: the housekeeper, and as many as asynchronous work needs just now. */
final class EngineThreads implements Executor {
    private final Set<Thread> all = ConcurrentHashMap.newKeySet();
    private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Waits for them to end, unless it is called in one of them. */
    void stop() {
        pool.shutdown();
        try {
            for (Thread thread : all.contains(Thread.currentThread()) ? Set.<Thread>of() : all) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable worker) {
        all.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        var thread = new Thread(worker, "waybill-engine");
        thread.setDaemon(true);
        all.add(thread);
        return thread;
    }
}
