package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One transaction as one statement, so that it takes one round trip and a paused node keeps no transaction open. It may join many batches. */
final class Trip {
    private final long session;
    private final long now;
    private final Room room = new Room();
    private final Puts puts = new Puts();
    private final Exchange exchange = new Exchange();
    private final List<Entry> removes = new ArrayList<>();
    private final List<Map.Entry<OpaqueKey, Long>> keys = new ArrayList<>();
    private final List<Held> releases = new ArrayList<>();
    private final List<Sql> calls = new ArrayList<>();
    private long witness = Batch.ALL_QUEUES;
    private boolean durable;
    private boolean takesKeys;

    /**
     * How to make it.
     *
     * @param number see {@link Session#nextTrip}
     */
    record Terms(long number, boolean notifies, Exchange.Taker taker) {}

    Trip(long session, long now) {
        this.session = session;
        this.now = now;
    }

    /** About how many bytes the batch adds to a trip. */
    static long weightOf(Batch batch) {
        long weight =
                100L * (1 + batch.removes().size() + batch.catalogueChanges().size());
        for (Batch.Put put : batch.puts()) {
            weight += put.payload().length + 100L * put.queues().size();
        }
        return weight;
    }

    void commit(Batch batch) {
        room.add(batch);
        for (Batch.Put put : batch.puts()) {
            puts.add(put);
            exchange.add(put);
            witness = put.queues().get(0);
            durable |= !put.envelope().express();
        }
        for (Claim claim : batch.removes()) {
            removes.add(claim.entry());
            exchange.remove((Held) claim);
            witness = claim.entry().queue();
            durable |= !claim.entry().envelope().express();
        }
        keys.addAll(batch.uniqueKeys().entrySet());
        takesKeys |= !keys.isEmpty();
        durable |= takesKeys;
        if (!batch.catalogueChanges().isEmpty()) {
            changeCatalogue(batch.catalogueChanges());
        }
    }

    void prepare(PreparedBranch branch, Batch batch, List<Held> claims) {
        room.add(batch);
        var later = new Puts();
        batch.puts().forEach(later::add);
        List<Map.Entry<OpaqueKey, Long>> held = List.copyOf(batch.uniqueKeys().entrySet());
        takesKeys |= !held.isEmpty();
        callDurably(Sql.of(
                "waybill.prepare_branch(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                branch.id(),
                branch.owner(),
                branch.restored(),
                now,
                session,
                Held.fieldsOf(claims),
                later.shares(),
                later.fields(),
                later.bytes(),
                keysOf(held),
                timesOf(held)));
    }

    void release(Held claim) {
        releases.add(claim);
        witness = claim.entry().queue();
    }

    /** Adds a call of a function that returns moves. */
    void call(Sql function) {
        calls.add(function);
    }

    void callDurably(Sql function) {
        durable = true;
        call(function);
    }

    long session() {
        return session;
    }

    long now() {
        return now;
    }

    /** A queue that is sure to have a row of this trip's in the ledger. */
    long witness() {
        return witness;
    }

    /** Makes it, on a connection of the node's own. */
    List<Change> run(Connection connection, Terms terms) throws SQLException {
        if (exchange.isPossible() && room.isEmpty() && keys.isEmpty() && calls.isEmpty() && releases.isEmpty()) {
            return List.of(exchange.run(connection, terms, durable, now, puts));
        }
        return statement(terms.number(), terms.notifies()).query(connection, Change::read);
    }

    private Sql statement(long number, boolean notifies) {
        List<Sql> parts = parts();
        parts.add(0, Sql.of("waybill.begin_brief(?)", durable));
        var text = new StringJoiner(
                " || ",
                "SELECT queue, added, greatest(charged, 0), readied, first_due, first_expiry, ready::text"
                        + (notifies ? ", CASE WHEN readied > 0 THEN waybill.notify(trip >> 32, queue) END" : "")
                        + " FROM waybill.record(",
                ", ?, ?)");
        List<@Nullable Object> values = new ArrayList<>();
        for (Sql part : parts) {
            text.add(part.text());
            values.addAll(part.values());
        }
        values.add(number);
        values.add(witness);
        return new Sql(text.toString(), values);
    }

    /** Says why the server did not commit it. */
    WaybillException explain(SQLException failure) {
        if (Refusal.LOCK_TIMED_OUT.equals(failure.getSQLState()) && !takesKeys) {
            // The role has a lock_timeout of its own.
            return Database.failure(failure);
        }
        try {
            room.explain(failure);
        } catch (WaybillException full) {
            return full;
        }
        return Refusal.of(failure)
                .map(refusal -> refusal.toException(failure))
                .orElseGet(() -> Database.failure(failure));
    }

    /** What may wait for a lock comes first, while the trip holds few. */
    private List<Sql> parts() {
        List<Sql> parts = new ArrayList<>();
        if (!room.isEmpty()) {
            parts.add(room.check());
        }
        if (!keys.isEmpty()) {
            parts.add(Sql.of("waybill.take_keys(?, ?, ?)", now, keysOf(keys), timesOf(keys)));
        }
        parts.addAll(calls);
        if (!releases.isEmpty()) {
            parts.add(Sql.of("waybill.hand_over_all(?, 0, ?)", session, Held.fieldsOf(releases)));
        }
        if (!removes.isEmpty()) {
            parts.add(Sql.of(
                    "waybill.remove(?, ?, ?)",
                    session,
                    removes.stream().mapToLong(Entry::queue).toArray(),
                    removes.stream().mapToLong(Entry::id).toArray()));
        }
        if (!puts.isEmpty()) {
            parts.add(Sql.of("waybill.add(?, ?, ?, ?)", now, puts.shares(), puts.fields(), puts.bytes()));
        }
        return parts;
    }

    /** Of two changes to one key, the later counts. */
    private void changeCatalogue(List<Batch.CatalogueChange> all) {
        Map<String, Batch.CatalogueChange> byKey = new TreeMap<>();
        all.forEach(change -> byKey.put(change.key(), change));
        Collection<Batch.CatalogueChange> changes = byKey.values();
        callDurably(Sql.of(
                "waybill.change_catalogue(?, ?, ?)",
                changes.stream().map(change -> change.key().getBytes(UTF_8)).toArray(byte[][]::new),
                changes.stream()
                        .mapToLong(Batch.CatalogueChange::expectedVersion)
                        .toArray(),
                changes.stream().map(Batch.CatalogueChange::value).toArray(byte[][]::new)));
    }

    static byte[][] keysOf(List<Map.Entry<OpaqueKey, Long>> keys) {
        return keys.stream().map(key -> Rows.bytesOf(key.getKey())).toArray(byte[][]::new);
    }

    static long[] timesOf(List<Map.Entry<OpaqueKey, Long>> keys) {
        return keys.stream().mapToLong(Map.Entry::getValue).toArray();
    }
}
