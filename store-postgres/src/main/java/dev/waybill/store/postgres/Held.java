package dev.waybill.store.postgres;

import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A claim of this node's. Its counts are here, and reach the database when it ends. {@link Claims} guards its state. */
final class Held implements Claim {
    private final Database database;
    private final Entry entry;
    private final AtomicReference<byte @Nullable []> payload;

    private final Origin origin;

    State state = State.HELD;
    volatile int deliveries;
    volatile int attempts;
    volatile long dueAt;

    enum State {
        HELD,
        /** A caller's own transaction may have removed it, and anything done to it would wait for that. */
        LENT,
        /** A trip that ends it is on its way. */
        ENDING,
        /** Its holder has let go, and the database has yet to hear of that. */
        OWED,
        ENDED
    }

    /**
     * What is known of its row.
     *
     * @param presumed whether the database would count a delivery by itself, were this node lost
     * @param ownPayload false if its payload may be shared with other queues
     */
    record Origin(boolean presumed, boolean ownPayload) {
        static final Origin UNKNOWN = new Origin(false, false);
    }

    record Key(long queue, long id) {
        static Key of(Entry entry) {
            return new Key(entry.queue(), entry.id());
        }
    }

    Held(Database database, Entry entry, byte @Nullable [] payload, Origin origin) {
        this.database = database;
        this.entry = entry;
        this.payload = new AtomicReference<>(payload);
        this.origin = origin;
        deliveries = entry.deliveries();
        attempts = entry.attempts();
    }

    /** As {@code waybill.hand_over_all} takes them. */
    static long[] fieldsOf(List<Held> claims) {
        return claims.stream()
                .flatMapToLong(claim -> LongStream.of(
                        claim.entry.queue(), claim.entry.id(), claim.dueAt, claim.deliveries, claim.attempts))
                .toArray();
    }

    @Override
    public Entry entry() {
        return entry;
    }

    /** It is kept only until it is first read, since a transaction may hold claims by the thousand. */
    @Override
    public byte[] payload() {
        byte[] kept = payload.getAndSet(null);
        byte[] bytes = kept != null ? kept : Reads.payload(database, entry.queue(), entry.id());
        if (bytes == null) {
            throw Refusal.CLAIM_ENDED.toException(null);
        }
        return bytes;
    }

    boolean isPresumedDelivered() {
        return origin.presumed() && deliveries == entry.deliveries();
    }

    boolean hasOwnPayload() {
        return origin.ownPayload();
    }

    Entry counted() {
        return entry.withCounts(deliveries, attempts);
    }

    /** One that was read ahead counts no attempt if this node is lost, so only its first delivery may go unwritten. */
    static Held read(Database database, ResultSet row) throws SQLException {
        Entry entry = Rows.entry(row);
        int presumed = row.getInt(Rows.AFTER_ENTRY + 2);
        var origin = new Held.Origin(
                presumed == 2 || (presumed == 1 && entry.deliveries() == 0), row.getBoolean(Rows.AFTER_ENTRY + 1));
        return new Held(database, entry, row.getBytes(Rows.AFTER_ENTRY), origin);
    }
}
