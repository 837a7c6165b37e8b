package dev.waybill.store.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The keys on disk of a kind that begins with a time. Each is given once, unless it is expected again. */
final class Timeline {
    /** A search also sees for how long nothing comes, up to this, so that an idle store is not searched at each tick. */
    private static final long FORESIGHT_MILLIS = 1000;

    private final Database database;
    private final Keys kind;

    /** Every key below this has been given. It spares each search the deleted keys that earlier ones left. */
    private byte[] floor;

    Timeline(Database database, Keys kind) {
        this.database = database;
        this.kind = kind;
        this.floor = kind.of();
    }

    /** For each key that is written. The write must be in the outbox before the next search. */
    void expect(byte[] key) {
        if (Arrays.compareUnsigned(key, floor) < 0) {
            floor = key;
        }
    }

    /** Returns fewer than the limit only when no more have been reached. */
    List<byte[]> takeReached(long now, int limit) {
        byte[] end = kind.of(now + 1);
        List<byte[]> reached = new ArrayList<>();
        if (Arrays.compareUnsigned(floor, end) < 0) {
            byte[][] next = {kind.of(now + FORESIGHT_MILLIS)};
            database.scan(floor, next[0], (key, value) -> {
                if (reached.size() < limit && Arrays.compareUnsigned(key, end) < 0) {
                    return reached.add(key);
                }
                next[0] = key;
                return false;
            });
            floor = next[0];
        }
        return reached;
    }
}
