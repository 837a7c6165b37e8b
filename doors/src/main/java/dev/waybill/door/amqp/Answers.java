package dev.waybill.door.amqp;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Commit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Answers that wait for the disk. All that came in one read share a sync. */
final class Answers {
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    private record Waiting(Commit commit, Runnable durable, Consumer<WaybillException> failed) {}

    void after(Commit commit, Runnable durable, Consumer<WaybillException> failed) {
        waiting.add(new Waiting(commit, durable, failed));
    }

    void give() {
        for (Waiting next; (next = waiting.poll()) != null; ) {
            try {
                next.commit().await();
            } catch (WaybillException e) {
                next.failed().accept(e);
                continue;
            }
            next.durable().run();
        }
    }
}
