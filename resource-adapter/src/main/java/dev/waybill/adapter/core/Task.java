package dev.waybill.adapter.core;

import jakarta.resource.spi.work.HintsContext;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkContext;
import jakarta.resource.spi.work.WorkContextProvider;
import java.util.List;

/** Something for the server's threads to run. */
public final class Task implements Work, WorkContextProvider {
    private static final long serialVersionUID = 1L;

    private final transient Runnable body;
    private final HintsContext hints = new HintsContext();

    private Task(boolean longRunning, Runnable body) {
        this.body = body;
        // No name hint: Payara would log three lines for each delivery.
        hints.setHint(HintsContext.LONGRUNNING_HINT, longRunning);
    }

    public static Task longRunning(Runnable body) {
        return new Task(true, body);
    }

    public static Task brief(Runnable body) {
        return new Task(false, body);
    }

    @Override
    public void run() {
        body.run();
    }

    /** Tasks end when the adapter stops them, which is after the work in flight is done. */
    @Override
    public void release() {}

    @Override
    public List<WorkContext> getWorkContexts() {
        return List.of(hints);
    }
}
