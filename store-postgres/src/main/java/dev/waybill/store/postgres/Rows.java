package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How entries, ids and keys look in the database. */
final class Rows {
    /** What {@link #entry} reads. The next column is {@link #AFTER_ENTRY}. */
    static final String ENTRY =
            "queue, id, due_at, expires_at, arrived_at, charged_to, size, deliveries, attempts, state, express, group_key, correlation";

    static final int AFTER_ENTRY = 14;

    private static final int NUMBER_BITS = 56;
    private static final List<Entry.State> STATES =
            List.of(Entry.State.READY, Entry.State.DELAYED, Entry.State.DELAYED, Entry.State.BLOCKED);

    private Rows() {}

    /** Reads key, version and value. */
    static CatalogueEntry catalogueEntry(ResultSet row) throws SQLException {
        return new CatalogueEntry(new String(row.getBytes(1), UTF_8), row.getLong(2), row.getBytes(3));
    }

    static Entry entry(ResultSet row) throws SQLException {
        long id = row.getLong(2);
        var envelope = new Envelope(
                Envelope.MAX_PRIORITY - (int) (id >> NUMBER_BITS),
                // A ready entry keeps the time when it fell due, for its age.
                row.getInt(10) == 0 ? 0 : row.getLong(3),
                row.getLong(4),
                row.getBoolean(11),
                keyOf(row.getBytes(12)),
                keyOf(row.getBytes(13)),
                row.getLong(6));
        return new Entry(
                row.getLong(1),
                id,
                envelope,
                STATES.get(row.getInt(10)),
                row.getInt(8),
                row.getInt(9),
                row.getInt(7),
                row.getLong(5));
    }

    static long idOf(int priority, long number) {
        return ((long) (Envelope.MAX_PRIORITY - priority) << NUMBER_BITS) + number;
    }

    static long numberOf(long id) {
        return id & ((1L << NUMBER_BITS) - 1);
    }

    /** The multirange of one id. */
    static String only(long id) {
        return "{[" + id + "," + (id + 1) + ")}";
    }

    /** The text is that of a multirange which is not empty. */
    static long lowestIn(String ids) {
        return Long.parseLong(ids, "{[".length(), ids.indexOf(','), 10);
    }

    static byte[] bytesOf(OpaqueKey key) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(key.high())
                .putLong(key.low())
                .array();
    }

    static byte @Nullable [] bytesOrNull(@Nullable OpaqueKey key) {
        return key == null ? null : bytesOf(key);
    }

    static @Nullable OpaqueKey keyOf(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new OpaqueKey(in.getLong(), in.getLong());
    }
}
