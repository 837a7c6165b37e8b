package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.OpaqueKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keys that only one commit may take, each until its time. They are all on disk. Callers hold the store's lock. */
final class UniqueKeys {
    /** About what one takes on disk. */
    static final int KEY_BYTES = 70;

    private static final byte[] NO_VALUE = {};

    private final Database database;
    private final Totals totals;
    private final Set<OpaqueKey> prepared = new HashSet<>();
    private final Timeline lapses;

    UniqueKeys(Database database, Totals totals) {
        this.database = database;
        this.totals = totals;
        this.lapses = new Timeline(database, Keys.UNIQUE_LAPSE);
    }

    boolean isTaken(OpaqueKey key, long now) {
        byte[] until = database.get(Keys.UNIQUE.of(key.high(), key.low()));
        return until != null && new Decoder(until).getLong() > now;
    }

    void requireFree(Set<OpaqueKey> keys, long now) {
        for (OpaqueKey key : keys) {
            if (prepared.contains(key) || isTaken(key, now)) {
                throw new WaybillException(
                        ErrorCode.CONFLICT,
                        "Another transaction has sent a message with the same duplicate key, and has yet to finish");
            }
        }
    }

    void take(Changes changes, Map<OpaqueKey, Long> keys) {
        keys.forEach((key, until) -> {
            byte[] name = Keys.UNIQUE.of(key.high(), key.low());
            byte[] lapsed = database.get(name);
            if (lapsed == null) {
                totals.addLiveBytes(KEY_BYTES);
            } else {
                changes.delete(Keys.UNIQUE_LAPSE.of(new Decoder(lapsed).getLong(), key.high(), key.low()));
            }
            changes.put(name, new Encoder(Long.BYTES).putLong(until).toBytes());
            byte[] lapse = Keys.UNIQUE_LAPSE.of(until, key.high(), key.low());
            changes.put(lapse, NO_VALUE);
            lapses.expect(lapse);
        });
    }

    /** Holds keys for a prepared batch. */
    void hold(Set<OpaqueKey> keys) {
        prepared.addAll(keys);
    }

    void letGo(Set<OpaqueKey> keys) {
        prepared.removeAll(keys);
    }

    void deleteLapsed(Changes changes, long now, int limit) {
        List<byte[]> lapsed = lapses.takeReached(now, limit);
        for (byte[] key : lapsed) {
            changes.delete(key);
            changes.delete(Keys.UNIQUE.of(Keys.number(key, 1), Keys.number(key, 2)));
        }
        if (!lapsed.isEmpty()) {
            totals.addLiveBytes((long) -KEY_BYTES * lapsed.size());
            totals.save(changes);
        }
    }

    static byte[] encode(Map<OpaqueKey, Long> keys) {
        var out = new Encoder();
        keys.forEach((key, until) -> out.putLong(key.high()).putLong(key.low()).putLong(until));
        return out.toBytes();
    }

    static Map<OpaqueKey, Long> decode(byte @Nullable [] stored) {
        Map<OpaqueKey, Long> keys = new HashMap<>();
        for (var in = new Decoder(stored == null ? NO_VALUE : stored); in.hasMore(); ) {
            keys.put(new OpaqueKey(in.getLong(), in.getLong()), in.getLong());
        }
        return keys;
    }
}
