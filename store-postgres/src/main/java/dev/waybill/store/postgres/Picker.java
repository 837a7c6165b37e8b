package dev.waybill.store.postgres;

import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Claims entries out of their turn: by id, or because they have expired. Thread-safe. */
record Picker(Database database, Session session, Claims claims, Reports reports, Claimer inTurn) {
    /** For claims that come by the thousand. */
    private static final String WITH_SMALL_PAYLOAD = "SELECT " + Rows.ENTRY
            + ", CASE WHEN size <= 8192 THEN coalesce(payload, waybill.shared_payload(shared_payload)) END,"
            + " shared_payload IS NULL, presumed FROM ";

    @Nullable
    Claim byId(long queue, long id) {
        inTurn.giveBackAhead(queue);
        List<Held> taken = claims.acquire(() ->
                database.read(WITH_SMALL_PAYLOAD + "waybill.claim(?, ?, ?)", this::held, session.id(), queue, id));
        if (taken.isEmpty() && Reads.isAvailable(database, queue, id)) {
            reports.remindLater(queue, Rows.only(id));
        }
        return taken.isEmpty() ? null : taken.get(0);
    }

    List<Held> all(List<Entry> entries) {
        long[] queues = entries.stream().mapToLong(Entry::queue).toArray();
        LongStream.of(queues).distinct().forEach(inTurn::giveBackAhead);
        return claims.acquire(() -> database.read(
                WITH_SMALL_PAYLOAD + "unnest(?::bigint[], ?::bigint[]) wanted (q, its_id), waybill.claim(?, q, its_id)",
                this::held,
                queues,
                entries.stream().mapToLong(Entry::id).toArray(),
                session.id()));
    }

    List<Held> expired(long earliest, long now, int most) {
        return claims.acquire(() -> database.read(
                WITH_SMALL_PAYLOAD + "waybill.claim_expired(?, ?, ?, ?)",
                this::held,
                session.id(),
                earliest,
                now,
                most));
    }

    private Held held(ResultSet row) throws SQLException {
        return Held.read(database, row);
    }
}
