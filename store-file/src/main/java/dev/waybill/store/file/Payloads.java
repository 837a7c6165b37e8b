package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each payload once, for as long as an entry needs it. */
final class Payloads {
    /** RocksDB reads a table a block at a time, so one huge value would slow every look-up of a key near it. */
    private static final int PIECE_BYTES = 32 << 10;

    private static final int MAX_RECENT_SHARERS = 10_000;

    private final Database database;
    private final Totals totals;

    /** The counts that were last written, by payload id. Subscribers mostly take a message at about the same time. */
    private final Map<Long, Integer> recentSharers = new HashMap<>();

    Payloads(Database database, Totals totals) {
        this.database = database;
        this.totals = totals;
    }

    /** A group's order is kept on disk, so an express message that has a group goes there too. */
    static boolean fitsMemory(Batch.Put put) {
        return put.envelope().express() && put.envelope().group() == null;
    }

    static boolean isOnePiece(Content content) {
        return content.sizeBytes() <= PIECE_BYTES;
    }

    static Content inMemory(Batch.Put put) {
        return new Content(put.envelope(), 0, put.payload().length, false, put.payload());
    }

    Content write(Changes changes, Batch.Put put) {
        int sharers = put.queues().size();
        var content = new Content(put.envelope(), totals.nextSequence(), put.payload().length, sharers > 1, null);
        for (int offset = 0; hasPieceAt(content, offset); offset += PIECE_BYTES) {
            int length = Math.min(PIECE_BYTES, content.sizeBytes() - offset);
            changes.put(Keys.PAYLOAD.of(content.payloadId(), offset), ByteBuffer.wrap(put.payload(), offset, length));
        }
        if (content.shared()) {
            setSharers(changes, content, sharers);
        }
        totals.addLiveBytes(content.sizeBytes());
        return content;
    }

    /** Needs no lock. */
    byte @Nullable [] read(Content content) {
        if (content.inMemory() != null) {
            return content.inMemory();
        }
        long id = content.payloadId();
        if (isOnePiece(content)) {
            return database.get(Keys.PAYLOAD.of(id, 0));
        }
        ByteBuffer whole = ByteBuffer.allocate(content.sizeBytes());
        database.scan(
                Keys.PAYLOAD.of(id),
                Keys.PAYLOAD.of(id + 1),
                (key, piece) -> whole.put(piece).hasRemaining());
        return whole.hasRemaining() ? null : whole.array();
    }

    /** One entry no longer needs it. */
    void release(Changes changes, Content content) {
        int others = content.shared() ? sharers(changes, content) - 1 : 0;
        if (others > 0) {
            setSharers(changes, content, others);
        } else {
            delete(changes, content);
        }
    }

    void delete(Changes changes, Content content) {
        for (int offset = 0; hasPieceAt(content, offset); offset += PIECE_BYTES) {
            changes.delete(Keys.PAYLOAD.of(content.payloadId(), offset));
        }
        if (content.shared()) {
            changes.delete(Keys.SHARERS.of(content.payloadId()));
            recentSharers.remove(content.payloadId());
        }
        totals.addLiveBytes(-content.sizeBytes());
    }

    private static boolean hasPieceAt(Content content, int offset) {
        return offset == 0 || offset < content.sizeBytes();
    }

    private int sharers(Changes changes, Content content) {
        Integer recent = recentSharers.get(content.payloadId());
        return recent != null
                ? recent
                : new Decoder(requireNonNull(changes.get(database, Keys.SHARERS.of(content.payloadId())))).getInt();
    }

    private void setSharers(Changes changes, Content content, int sharers) {
        if (recentSharers.size() >= MAX_RECENT_SHARERS) {
            recentSharers.clear();
        }
        recentSharers.put(content.payloadId(), sharers);
        changes.put(
                Keys.SHARERS.of(content.payloadId()),
                new Encoder(Integer.BYTES).putInt(sharers).toBytes());
    }
}
