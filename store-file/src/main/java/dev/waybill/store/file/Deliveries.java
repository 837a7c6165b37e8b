package dev.waybill.store.file;

import dev.waybill.engine.store.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A delivery's count and its acknowledgement must outlive a killed process at once, and a write to RocksDB for each would
 * cost more than the rest of the delivery. So they are lines in a {@link DeliveryLog} until a shared write has them.
 *
 * <p>An old line does no harm: at worst it marks a message as redelivered, and an id is never used again. Callers hold the store's lock.
 */
final class Deliveries implements AutoCloseable {
    private static final int MAX_LINES = 8192;

    private final List<Slot> logged = new ArrayList<>();
    private final Entries entries;
    private final Writer writer;
    private final DeliveryLog log;

    /** Does again what the last process logged, and did not live to write. Needs no lock. */
    Deliveries(Path path, Entries entries, Writer writer) throws IOException {
        this.entries = entries;
        this.writer = writer;
        for (DeliveryLog.Line line : DeliveryLog.read(path)) {
            writer.runLocked(() -> replay(line));
        }
        writer.awaitDurable(writer.lastCommit());
        log = new DeliveryLog(path, MAX_LINES);
    }

    /** Sets a held slot's counts. */
    Entry count(Slot slot, int deliveries, int attempts) {
        Entry counted = slot.entry.withCounts(deliveries, attempts);
        makeRoom();
        writer.writeUnsynced(changes -> {
            if (slot.isOnDisk() && counted.state() == Entry.State.READY) {
                slot.entry = counted;
                slot.countsOnlyLogged = true;
                note(slot);
            } else {
                entries.update(changes, slot, counted);
            }
        });
        return counted;
    }

    /** Removes a held slot's entry, and gives the commit's ticket. */
    long acknowledge(Slot slot) {
        makeRoom();
        return writer.commit(changes -> {
            entries.remove(changes, slot);
            if (slot.isOnDisk()) {
                note(slot);
            }
        });
    }

    /** Gives RocksDB all that only the log has. */
    void save() {
        if (logged.isEmpty()) {
            return;
        }
        writer.writeUnsynced(changes -> logged.stream()
                .filter(slot -> slot.countsOnlyLogged && !slot.removed)
                .forEach(slot -> slot.writeTo(changes)));
        writer.writeAll();
        logged.clear();
        log.rewind();
    }

    /** Comes after the writer's close. The log is kept if the last {@link #save} failed. */
    @Override
    public void close() throws IOException {
        try (log) {
            if (logged.isEmpty()) {
                log.clear();
            }
        }
    }

    private void makeRoom() {
        if (logged.size() >= MAX_LINES) {
            save();
        }
    }

    private void note(Slot slot) {
        Entry entry = slot.entry;
        logged.add(slot);
        log.add(new DeliveryLog.Line(
                slot.removed, entry.queue(), entry.id(), entry.arrivedAt(), entry.deliveries(), entry.attempts()));
    }

    private void replay(DeliveryLog.Line line) {
        QueueHead head = entries.head(line.queue());
        Slot slot = head.find(line.id());
        if (slot == null || slot.entry.arrivedAt() != line.arrivedAt()) {
            return;
        }
        head.hold(slot);
        if (line.removed()) {
            writer.commit(changes -> entries.remove(changes, slot));
        } else if (line.deliveries() > slot.entry.deliveries()) {
            Entry counted = slot.entry.withCounts(line.deliveries(), line.attempts());
            writer.writeUnsynced(changes -> entries.update(changes, slot, counted));
        }
        entries.letGoIfFree(slot);
    }
}
