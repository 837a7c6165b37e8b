package dev.waybill.door.amqp;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Gives their turns to those of a connection's outlets that may have something to send. */
final class Outlets {
    private static final long SCAN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Set<Outlet> due = new LinkedHashSet<>();
    private final Map<Outlet, Long> alarms = new HashMap<>();
    private long scannedAt = System.nanoTime();

    void wake(Outlet outlet) {
        due.add(outlet);
    }

    void wakeIn(Outlet outlet, long millis) {
        alarms.put(outlet, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis));
    }

    void forget(Outlet outlet) {
        due.remove(outlet);
        alarms.remove(outlet);
    }

    /** Returns whether any wants another turn. */
    boolean pump() {
        long now = System.nanoTime();
        if (now - scannedAt >= SCAN_NANOS) {
            scannedAt = now;
            alarms.forEach((outlet, at) -> {
                if (now - at >= 0) {
                    due.add(outlet);
                }
            });
        }
        for (Outlet outlet : List.copyOf(due)) {
            forget(outlet);
            outlet.pump();
        }
        return !due.isEmpty();
    }
}
