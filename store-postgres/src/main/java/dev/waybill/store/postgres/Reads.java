package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Space;
import dev.waybill.engine.store.Usage;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The store's questions. Each is one round trip, after this node's own acknowledgements have reached the server. */
final class Reads {
    /** For more, it is quicker to read all the totals. */
    private static final int FEW_QUEUES = 16;

    private static final int PART_BYTES = 2 << 20;
    private static final String DEFINITIONS = "SELECT key, version, value FROM waybill.catalogue_between(?, ?)";

    private final Database database;
    private final Writer writer;
    private final Claims claims;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(int wholeBytes, byte @Nullable [] bytes) {}

    Reads(Database database, Writer writer, Claims claims) {
        this.database = database;
        this.writer = writer;
        this.claims = claims;
    }

    /** A large one comes in parts, because the driver may hold an answer three times over. */
    static byte @Nullable [] payload(Database database, long queue, long id) {
        ByteBuffer payload = null;
        while (payload == null || payload.hasRemaining()) {
            int offset = payload == null ? 0 : payload.position();
            List<Part> parts = database.read(
                    "SELECT * FROM waybill.payload_part(?, ?, ?, ?)",
                    row -> new Part(row.getInt(1), row.getBytes(2)),
                    queue,
                    id,
                    offset,
                    PART_BYTES);
            if (parts.isEmpty()) {
                return null;
            }
            int wholeBytes = parts.get(0).wholeBytes();
            byte[] bytes = parts.get(0).bytes();
            if (bytes == null || bytes.length != Math.min(PART_BYTES, wholeBytes - offset)) {
                throw new WaybillException(
                        ErrorCode.STORE_DAMAGED,
                        "Entry %d of queue %d lacks its payload, or a part of it".formatted(id, queue));
            }
            payload = (payload == null ? ByteBuffer.allocate(wholeBytes) : payload).put(bytes);
        }
        return payload.array();
    }

    static boolean isAvailable(Database database, long queue, long id) {
        return !database.read("SELECT FROM waybill.entry(?, ?) WHERE holder = 0 AND state = 0", row -> true, queue, id)
                .isEmpty();
    }

    static Sql scanning(Scan scan, int limit) {
        return Sql.of(
                "SELECT " + Rows.ENTRY + " FROM waybill.scan(?, ?::bytea, ?, ?, ?)",
                scan.queue(),
                Rows.bytesOrNull(scan.correlation()),
                Math.max(scan.afterId(), Rows.idOf(scan.priority(), 0)),
                Rows.idOf(scan.lowestPriority() - 1, 0),
                limit);
    }

    static Sql listing(String keyPrefix) {
        byte[] first = keyPrefix.getBytes(UTF_8);
        // No UTF-8 has this byte.
        return Sql.of(DEFINITIONS, first, Encoder.join(first, new byte[] {(byte) 0xFF}));
    }

    List<Entry> scan(Scan scan, int limit) {
        return flushed().read(scanning(scan, limit), row -> claims.withOwnCounts(Rows.entry(row)));
    }

    byte @Nullable [] peek(long queue, long id) {
        return payload(flushed(), queue, id);
    }

    List<byte[]> peekAll(long queue, List<Long> ids) {
        return flushed()
                .read(
                        """
                SELECT payload FROM unnest(?::bigint[]) WITH ORDINALITY asked (id, place), waybill.payload_of(?, id) payload
                WHERE payload IS NOT NULL ORDER BY place""",
                        row -> row.getBytes(1),
                        ids.stream().mapToLong(id -> id).toArray(),
                        queue);
    }

    byte @Nullable [] note(long queue, long id) {
        return flushed()
                .read("SELECT note FROM waybill.entry(?, ?) WHERE note IS NOT NULL", row -> row.getBytes(1), queue, id)
                .stream()
                .findFirst()
                .orElse(null);
    }

    boolean isKeyTaken(OpaqueKey key) {
        return database.readOne(
                "SELECT waybill.is_key_taken(?, ?)", row -> row.getBoolean(1), Rows.bytesOf(key), writer.now());
    }

    long depth(long queue) {
        return flushed().readOne("SELECT depth FROM waybill.tally(?)", row -> row.getLong(1), queue);
    }

    Usage usage(long queue) {
        return flushed()
                .readOne(
                        "SELECT bytes, bytes + prepared_bytes + charged_bytes FROM waybill.tally(?)",
                        row -> new Usage(row.getLong(1), 0, row.getLong(2)),
                        queue);
    }

    Map<Long, Size> sizes(Collection<Long> queues) {
        return forEach(
                queues,
                "SELECT queue, depth, bytes + prepared_bytes + charged_bytes FROM " + totalsOf(queues),
                row -> new Size(row.getLong(2), row.getLong(3)),
                new Size(0, 0));
    }

    Map<Long, Census> censuses(Collection<Long> queues) {
        String occupied = queues.size() <= FEW_QUEUES ? "unnest(?::bigint[]) queue" : totalsOf(queues);
        return forEach(
                queues,
                "SELECT queue, counts.* FROM " + occupied + ", waybill.census(queue) counts",
                row -> new Census(
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        row.getObject(9) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(9))),
                new Census(0, 0, 0, 0, 0, 0, 0, OptionalLong.empty()));
    }

    /** SQL cannot see how much of the server's disk is free. */
    Space space() {
        database.requireInTouch();
        long quotaBytes = usage(Batch.ALL_QUEUES).quotaBytes();
        return database.readOne(
                "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class WHERE relnamespace = 'waybill'::regnamespace AND relkind = 'r'",
                row -> new Space(row.getLong(1), Long.MAX_VALUE, 0, quotaBytes));
    }

    long nextId(int priority) {
        return Rows.idOf(
                priority,
                database.readOne("SELECT last_value + is_called::integer FROM waybill.numbers", row -> row.getLong(1)));
    }

    Set<Long> occupiedQueues() {
        return Set.copyOf(flushed()
                .read("SELECT queue FROM waybill.tallies() WHERE depth > 0 AND queue >= 0", row -> row.getLong(1)));
    }

    @Nullable
    CatalogueEntry readCatalogue(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return database.read(DEFINITIONS, Rows::catalogueEntry, bytes, bytes).stream()
                .findFirst()
                .orElse(null);
    }

    List<CatalogueEntry> listCatalogue(String keyPrefix) {
        return database.read(listing(keyPrefix), Rows::catalogueEntry);
    }

    private static String totalsOf(Collection<Long> queues) {
        return queues.size() <= FEW_QUEUES
                ? "unnest(?::bigint[]) asked, waybill.tally(asked)"
                : "(SELECT * FROM waybill.tallies() WHERE (queue IN (SELECT unnest(?::bigint[]))) IS TRUE OFFSET 0) totals";
    }

    /** The statement takes the queues, and begins each row with one. It may leave out those that are empty. */
    private <T> Map<Long, T> forEach(Collection<Long> queues, String sql, Sql.Row<T> figures, T ofEmpty) {
        Map<Long, T> all = new HashMap<>();
        queues.forEach(queue -> all.put(queue, ofEmpty));
        if (!queues.isEmpty()) {
            flushed()
                    .read(
                            sql,
                            row -> Map.entry(row.getLong(1), figures.read(row)),
                            queues.stream().mapToLong(Long::longValue).toArray())
                    .forEach(found -> all.put(found.getKey(), found.getValue()));
        }
        return all;
    }

    private Database flushed() {
        writer.flush();
        return database;
    }
}
