package dev.waybill.store.file;

import org.jspecify.annotations.Nullable;

/** The bytes that an entry carries besides its payload. They are kept where it is. Callers hold the store's lock. */
final class Notes {
    private final Database database;
    private final Totals totals;
    private final ExpressMemory expressMemory;

    Notes(Database database, Totals totals, ExpressMemory expressMemory) {
        this.database = database;
        this.totals = totals;
        this.expressMemory = expressMemory;
    }

    void write(Changes changes, Slot slot, byte[] note) {
        resize(slot, note.length);
        if (slot.isOnDisk()) {
            changes.put(key(slot), note);
            slot.writeTo(changes);
            totals.save(changes);
        } else {
            slot.noteInMemory = note;
        }
    }

    byte @Nullable [] read(Slot slot) {
        return slot.isOnDisk() && slot.noteBytes > 0 ? database.get(key(slot)) : slot.noteInMemory;
    }

    void delete(Changes changes, Slot slot) {
        if (slot.isOnDisk() && slot.noteBytes > 0) {
            changes.delete(key(slot));
        }
        resize(slot, 0);
    }

    private void resize(Slot slot, int bytes) {
        if (slot.isOnDisk()) {
            totals.addLiveBytes((long) bytes - slot.noteBytes);
        } else {
            expressMemory.add((long) bytes - slot.noteBytes);
        }
        slot.noteBytes = bytes;
    }

    private static byte[] key(Slot slot) {
        return Keys.NOTE.of(slot.entry.queue(), slot.id());
    }
}
