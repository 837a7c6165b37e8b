package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.store.ArrivingStore;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes another store's contents in one transaction. Entries keep their ids, which both stores lay out alike. */
final class Filling extends WholeStore implements ArrivingStore {
    private static final long BYTES_PER_TRIP = 4 << 20;
    private static final int ROW_BYTES = 1000;

    private final Map<String, PreparedStatement> inserts = new HashMap<>();
    private long waitingBytes;
    private long highestNumber = 1;

    /** A node that starts meanwhile waits for its session, and then finds all or nothing. */
    Filling(Database database) {
        super(database, "ISOLATION LEVEL READ COMMITTED");
        if (isEmpty()) {
            run("LOCK TABLE waybill.sessions, waybill.catalogue IN EXCLUSIVE MODE");
        }
    }

    @Override
    public boolean isEmpty() {
        return !hasLiveNodes() && !holds("""
                EXISTS (SELECT FROM waybill.catalogue) OR EXISTS (SELECT FROM waybill.entries)
                    OR EXISTS (SELECT FROM waybill.unique_keys) OR EXISTS (SELECT FROM waybill.branches)""");
    }

    @Override
    public void definition(CatalogueEntry definition) {
        highestNumber = Math.max(highestNumber, definition.version());
        insert(
                "INSERT INTO waybill.catalogue (key, version, value) VALUES (?, ?, ?)",
                definition.key().getBytes(UTF_8),
                definition.version(),
                definition.value());
    }

    @Override
    public void entry(WholeEntry whole) {
        Entry entry = whole.entry();
        Envelope envelope = entry.envelope();
        boolean shared = whole.share() != 0;
        highestNumber = Math.max(highestNumber, Math.max(Rows.numberOf(entry.id()), whole.share()));
        if (shared) {
            // The recount says how many share it.
            insert(
                    "INSERT INTO waybill.shared_payloads (id, entries, payload) VALUES (?, 0, ?) ON CONFLICT DO NOTHING",
                    whole.share(),
                    whole.payload());
        }
        insert(
                "INSERT INTO waybill.entries (" + Rows.ENTRY + ", shared_payload, note, payload)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?)",
                entry.queue(),
                entry.id(),
                Math.max(envelope.dueAt(), whole.firstDueAt()),
                envelope.expiresAt(),
                entry.arrivedAt(),
                envelope.chargedTo(),
                entry.sizeBytes(),
                entry.deliveries(),
                entry.attempts(),
                stateOf(entry),
                envelope.express(),
                Rows.bytesOrNull(envelope.group()),
                Rows.bytesOrNull(envelope.correlation()),
                whole.share(),
                whole.note(),
                shared ? null : whole.payload());
    }

    @Override
    public void key(OpaqueKey key, long until) {
        insert("INSERT INTO waybill.unique_keys (key, until) VALUES (?, ?)", Rows.bytesOf(key), until);
    }

    @Override
    public void branch(WholeBranch whole) {
        flush();
        var puts = new Puts();
        whole.puts().forEach(puts::add);
        List<Map.Entry<OpaqueKey, Long>> keys = List.copyOf(whole.keys().entrySet());
        // Counts that are null stay as they are.
        Long[] claims = whole.removes().stream()
                .flatMap(held -> Stream.of(held.queue(), held.id(), 0L, null, null))
                .toArray(Long[]::new);
        run(
                "SELECT waybill.prepare_branch(?, ?, ?, waybill.now(), 0, ?, ?, ?, ?, ?, ?) IS NULL",
                whole.branch().id(),
                whole.branch().owner(),
                whole.branch().restored(),
                claims,
                puts.shares(),
                puts.fields(),
                puts.bytes(),
                Trip.keysOf(keys),
                Trip.timesOf(keys));
    }

    @Override
    public void copyTo(Sink sink) {
        flush();
        super.copyTo(sink);
    }

    @Override
    public void commit() {
        flush();
        run("SELECT setval('waybill.numbers', greatest(?, nextval('waybill.numbers')))", highestNumber);
        run("SELECT waybill.recount(), waybill.begin_brief(true)");
        try {
            connection.commit();
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    private void insert(String sql, @Nullable Object... values) {
        try {
            PreparedStatement statement = inserts.get(sql);
            if (statement == null) {
                statement = connection.prepareStatement(sql);
                inserts.put(sql, statement);
            }
            for (int i = 0; i < values.length; i++) {
                if (values[i] == null || values[i] instanceof byte[]) {
                    // A null with no type would have the driver prepare the statement afresh.
                    statement.setBytes(i + 1, (byte[]) values[i]);
                } else {
                    statement.setObject(i + 1, values[i]);
                }
                waitingBytes += values[i] instanceof byte[] bytes ? bytes.length : 0;
            }
            statement.addBatch();
        } catch (SQLException e) {
            throw Database.failure(e);
        }
        waitingBytes += ROW_BYTES;
        if (waitingBytes >= BYTES_PER_TRIP) {
            flush();
        }
    }

    private void flush() {
        try {
            for (PreparedStatement statement : inserts.values()) {
                statement.executeBatch();
            }
            waitingBytes = 0;
        } catch (SQLException e) {
            // The batch's own message quotes its values.
            throw Database.failure(e.getNextException() == null ? e : e.getNextException());
        }
    }

    private static int stateOf(Entry entry) {
        return switch (entry.state()) {
            case READY -> 0;
            case DELAYED -> entry.isScheduled() ? 1 : 2;
            case BLOCKED -> 3;
        };
    }
}
