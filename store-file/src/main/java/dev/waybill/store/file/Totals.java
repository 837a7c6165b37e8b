package dev.waybill.store.file;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;

/** The store's running numbers, saved with each commit. */
final class Totals {
    private long nextSequence = 1;
    private long liveBytes;

    Totals(Database database) {
        byte[] stored = database.get(Keys.TOTALS.of());
        if (stored != null) {
            var in = new Decoder(stored);
            nextSequence = in.getLong();
            liveBytes = in.getLong();
        }
    }

    /** Entries, payloads and catalogue versions all draw on this, so no clock can disturb their order. */
    long nextSequence() {
        return nextSequence++;
    }

    long peekSequence() {
        return nextSequence;
    }

    /** About what the store would take on disk if it held nothing deleted. */
    long liveBytes() {
        return liveBytes;
    }

    void addLiveBytes(long bytes) {
        liveBytes += bytes;
    }

    void save(Changes changes) {
        changes.put(
                Keys.TOTALS.of(),
                new Encoder(2 * Long.BYTES)
                        .putLong(nextSequence)
                        .putLong(liveBytes)
                        .toBytes());
    }
}
