package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import org.jspecify.annotations.Nullable;

/** Keeps each payload once, for as long as an entry needs it. */
final class Payloads {
    private final Database database;
    private final Totals totals;

    Payloads(Database database, Totals totals) {
        this.database = database;
        this.totals = totals;
    }

    /** A group's order is kept on disk, so an express message that has a group goes there too. */
    static boolean fitsMemory(Batch.Put put) {
        return put.envelope().express() && put.envelope().group() == null;
    }

    static Content inMemory(Batch.Put put) {
        return new Content(put.envelope(), 0, put.payload().length, false, put.payload());
    }

    Content write(Changes changes, Batch.Put put) {
        int sharers = put.queues().size();
        var content = new Content(put.envelope(), totals.nextSequence(), put.payload().length, sharers > 1, null);
        changes.put(Keys.PAYLOAD.of(content.payloadId()), put.payload());
        if (content.shared()) {
            setSharers(changes, content, sharers);
        }
        totals.addLiveBytes(content.sizeBytes());
        return content;
    }

    /** Needs no lock. */
    byte @Nullable [] read(Content content) {
        return content.inMemory() != null ? content.inMemory() : database.get(Keys.PAYLOAD.of(content.payloadId()));
    }

    /** One entry no longer needs it. */
    void release(Changes changes, Content content) {
        int others = 0;
        if (content.shared()) {
            byte[] sharers = requireNonNull(changes.get(database, Keys.SHARERS.of(content.payloadId())));
            others = new Decoder(sharers).getInt() - 1;
        }
        if (others > 0) {
            setSharers(changes, content, others);
        } else {
            delete(changes, content);
        }
    }

    void delete(Changes changes, Content content) {
        changes.delete(Keys.PAYLOAD.of(content.payloadId()));
        if (content.shared()) {
            changes.delete(Keys.SHARERS.of(content.payloadId()));
        }
        totals.addLiveBytes(-content.sizeBytes());
    }

    private static void setSharers(Changes changes, Content content, int sharers) {
        changes.put(
                Keys.SHARERS.of(content.payloadId()),
                new Encoder(Integer.BYTES).putInt(sharers).toBytes());
    }
}
