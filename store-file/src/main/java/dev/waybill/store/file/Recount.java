package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.store.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds the counts that formats 1 and 2 lack. It is one write, so a crash leaves it undone or done. */
final class Recount {
    private Recount() {}

    static void run(Database database) {
        Map<Long, Counts> queues = new HashMap<>();
        database.forEach(Keys.DEPTH, (key, value) -> {
            if (value.length == Counts.EARLIER_BYTES) {
                queues.put(Keys.number(key, 0), Counts.decode(value));
            }
        });
        if (queues.isEmpty()) {
            return;
        }
        var quotas = new Quotas(database);
        var changes = new Changes();
        // A ready entry matters only if it is charged.
        for (Keys kind : quotas.forgetCharges() ? List.of(Keys.WAITING, Keys.READY) : List.of(Keys.WAITING)) {
            database.forEach(kind, (key, value) -> {
                Entry entry = Slot.decode(key, value).entry;
                requireNonNull(queues.get(entry.queue())).addKind(entry, 1);
                quotas.count(changes, entry, 1);
            });
        }
        queues.forEach((queue, counts) -> changes.put(Keys.DEPTH.of(queue), counts.encode()));
        database.write(changes);
    }
}
