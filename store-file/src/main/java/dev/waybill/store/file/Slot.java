package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry while it is in memory, with who holds it. There is never more than one for an entry that is held. */
final class Slot {
    private static final List<Entry.State> STORED_STATES =
            List.of(Entry.State.READY, Entry.State.DELAYED, Entry.State.BLOCKED);

    private static final int KEY_BYTES = Keys.READY.of(0, 0).length;

    final Content content;
    Entry entry;

    @Nullable
    FileClaim claim;

    /** How many writes must become durable before anyone may claim it. */
    int unsyncedWrites;

    /** False until its put is durable. */
    boolean accepted = true;

    boolean removed;

    /** Whether its counts have risen since the database was given them. */
    boolean countsOnlyLogged;

    /** A copy of what is on disk, from the put until the first claim or until memory is short. */
    volatile byte @Nullable [] payload;

    boolean isReadAhead;

    /** When it fell due, if it was sent for a later time; else 0. */
    long firstDueAt;

    /** 0 if it has no note. */
    int noteBytes;

    /** The note of an entry that is not on disk. */
    byte @Nullable [] noteInMemory;

    Slot(Entry entry, Content content) {
        this.entry = entry;
        this.content = content;
    }

    static Slot decode(byte[] key, byte[] value) {
        if (key.length != KEY_BYTES) {
            throw Decoder.damaged("a key of " + key.length + " bytes");
        }
        var in = new Decoder(value);
        Content content = Content.decode(in);
        var entry = new Entry(
                Keys.number(key, 0),
                Keys.number(key, 1),
                content.envelope(),
                getState(in),
                in.getInt(),
                in.getInt(),
                content.sizeBytes(),
                // Format 1 ends here.
                in.hasMore() ? in.getLong() : 0);
        var slot = new Slot(entry, content);
        slot.noteBytes = in.hasMore() ? in.getInt() : 0;
        slot.firstDueAt = in.hasMore() ? in.getLong() : 0;
        return slot;
    }

    private static Entry.State getState(Decoder in) {
        int state = in.getByte();
        if (state < 0 || state >= STORED_STATES.size()) {
            throw Decoder.damaged("the unknown state " + state);
        }
        return STORED_STATES.get(state);
    }

    byte[] key() {
        return (entry.state() == Entry.State.READY ? Keys.READY : Keys.WAITING).of(entry.queue(), entry.id());
    }

    void writeTo(Changes changes) {
        changes.put(key(), encode());
        countsOnlyLogged = false;
    }

    byte[] encode() {
        var out = new Encoder();
        content.encode(out, entry.envelope());
        out.putByte(STORED_STATES.indexOf(entry.state()))
                .putInt(entry.deliveries())
                .putInt(entry.attempts())
                .putLong(entry.arrivedAt())
                .putInt(noteBytes);
        return (firstDueAt == 0 ? out : out.putLong(firstDueAt)).toBytes();
    }

    long id() {
        return entry.id();
    }

    long waitingSince() {
        return Math.max(entry.arrivedAt(), firstDueAt);
    }

    boolean isOnDisk() {
        return content.inMemory() == null;
    }

    boolean isHeld() {
        return claim != null || unsyncedWrites > 0;
    }
}
