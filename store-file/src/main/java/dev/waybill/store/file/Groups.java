package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The line of entries behind each group's oldest. It is all on disk, so any number of groups costs no memory. */
final class Groups {
    private static final byte[] NO_VALUE = {};

    private final Database database;

    Groups(Database database) {
        this.database = database;
    }

    /** Adds an entry to the end of its group, and returns whether another is ahead of it. */
    boolean join(Changes changes, long queue, long id, OpaqueKey group) {
        byte[] marker = Keys.GROUP.of(queue, group.high(), group.low());
        boolean blocked = changes.get(database, marker) != null;
        if (blocked) {
            changes.put(
                    place(queue, group, Ids.sequence(id)),
                    new Encoder(Long.BYTES).putLong(id).toBytes());
        } else {
            changes.put(marker, NO_VALUE);
        }
        return blocked;
    }

    /** Takes an entry out of its group, and returns the id of the one that this unblocks. Comes before any join. */
    OptionalLong leave(Changes changes, Entry entry, OpaqueKey group) {
        byte[] own = place(entry.queue(), group, Ids.sequence(entry.id()));
        if (entry.state() == Entry.State.BLOCKED) {
            changes.delete(own);
            return OptionalLong.empty();
        }
        List<Long> next = new ArrayList<>(1);
        database.scan(own, place(entry.queue(), group, Long.MAX_VALUE), (key, value) -> {
            if (!changes.touches(key)) {
                changes.delete(key);
                next.add(new Decoder(value).getLong());
            }
            return next.isEmpty();
        });
        if (next.isEmpty()) {
            changes.delete(Keys.GROUP.of(entry.queue(), group.high(), group.low()));
            return OptionalLong.empty();
        }
        return OptionalLong.of(next.get(0));
    }

    private static byte[] place(long queue, OpaqueKey group, long sequence) {
        return Keys.BLOCKED.of(queue, group.high(), group.low(), sequence);
    }
}
