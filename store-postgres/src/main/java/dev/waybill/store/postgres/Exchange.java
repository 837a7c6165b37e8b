package dev.waybill.store.postgres;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.News;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a trip as it is filled, and makes it by the cheaper {@code waybill.exchange} if it is plain enough. */
final class Exchange {
    private static final long NO_QUEUE = -1;
    private static final int LARGEST_KEPT_BYTES = 64 << 10;
    private static final String MANY =
            "SELECT ready::text, claimed%s FROM waybill.exchange(?, ?, ?, ?, ?, ?, ?, ?, ?, ?::waybill.mark)";
    private static final String QUIET_MANY = MANY.formatted("");
    private static final String NOTIFYING_MANY =
            MANY.formatted(", CASE WHEN ready IS NOT NULL THEN waybill.notify(?, ?) END");
    private static final String REMOVING_ONE = "SELECT waybill.exchange_one(?, ?, ?, ?, ?)";
    private static final String ONE = "waybill.exchange_one(?, ?, ?, ?, ?, ?, ?, ?, ?, ?::bytea, ?, ?::waybill.mark)";
    private static final String QUIET_ONE = "SELECT " + ONE;
    private static final String NOTIFYING_ONE =
            "SELECT id, CASE WHEN id > 0 THEN waybill.notify(?, ?) END FROM " + ONE + " id";

    private final List<Batch.Put> added = new ArrayList<>();
    private final List<Entry> removed = new ArrayList<>();
    private boolean plain = true;
    private long queue = NO_QUEUE;
    private long growth;
    private long firstExpiry;

    /** Takes new entries that consumers on this node are waiting for, so that they need no trip to claim them. */
    interface Taker {
        /** A mark at which the queue had nothing ready, or null if the entries are not wanted. {@link #take} must follow a mark. */
        @Nullable
        String expect(long queue, int entries);

        /** There are none if the entries were added unclaimed, or not at all. A large payload is left out. */
        void take(long queue, Map<Entry, Optional<byte[]>> entries);
    }

    /** The new entries are all ready, or all claimed. */
    private record Result(@Nullable String ready, List<Long> claimed) {}

    void add(Batch.Put put) {
        Envelope envelope = put.envelope();
        note(put.queues().get(0), envelope);
        plain &= put.queues().size() == 1 && envelope.dueAt() == 0;
        added.add(put);
        growth += put.payload().length;
        if (envelope.expiresAt() != 0 && (firstExpiry == 0 || envelope.expiresAt() < firstExpiry)) {
            firstExpiry = envelope.expiresAt();
        }
    }

    void remove(Held claim) {
        Entry entry = claim.entry();
        note(entry.queue(), entry.envelope());
        plain &= entry.state() == Entry.State.READY && claim.hasOwnPayload();
        removed.add(entry);
        growth -= entry.sizeBytes();
    }

    boolean isPossible() {
        return plain && queue != NO_QUEUE;
    }

    Change run(Connection connection, Trip.Terms terms, boolean durable, long now, Puts puts) throws SQLException {
        String mark = added.isEmpty() ? null : terms.taker().expect(queue, added.size());
        Map<Entry, Optional<byte[]>> claimed = new LinkedHashMap<>();
        try {
            boolean notifies = terms.notifies() && !added.isEmpty();
            List<@Nullable Object> values =
                    new ArrayList<>(notifies ? List.of(terms.number() >> 32, queue) : List.of());
            Collections.addAll(values, terms.number(), durable, queue);
            Result result = added.size() <= 1 && removed.size() <= 1
                    ? one(values, notifies, now, mark)
                            .query(connection, Exchange::readOne)
                            .get(0)
                    : many(values, notifies, now, mark, puts)
                            .query(connection, Exchange::readMany)
                            .get(0);
            for (int i = 0; i < result.claimed().size(); i++) {
                Batch.Put put = added.get(i);
                claimed.put(
                        new Entry(
                                queue,
                                result.claimed().get(i),
                                put.envelope(),
                                Entry.State.READY,
                                0,
                                0,
                                put.payload().length,
                                now),
                        Optional.of(put.payload()).filter(payload -> payload.length <= LARGEST_KEPT_BYTES));
            }
            return new Change(new News(queue, added.size(), 0, added.size()), 0, firstExpiry, result.ready());
        } finally {
            if (mark != null) {
                terms.taker().take(queue, claimed);
            }
        }
    }

    private Sql one(List<@Nullable Object> values, boolean notifies, long now, @Nullable String mark) {
        Collections.addAll(
                values, growth, removed.isEmpty() ? 0L : removed.get(0).id());
        if (added.isEmpty()) {
            return new Sql(REMOVING_ONE, values);
        }
        Envelope envelope = added.get(0).envelope();
        var payload = new JoinedBytes();
        payload.add(added.get(0).payload());
        Collections.addAll(values, now, Rows.idOf(envelope.priority(), 0), envelope.expiresAt(), envelope.express());
        Collections.addAll(values, Rows.bytesOrNull(envelope.correlation()), payload, mark);
        return new Sql(notifies ? NOTIFYING_ONE : QUIET_ONE, values);
    }

    private Sql many(List<@Nullable Object> values, boolean notifies, long now, @Nullable String mark, Puts puts) {
        long[] ids = removed.stream().mapToLong(Entry::id).toArray();
        Collections.addAll(values, ids, now, puts.fields(), puts.bytes(), growth, firstExpiry, mark);
        return new Sql(notifies ? NOTIFYING_MANY : QUIET_MANY, values);
    }

    private static Result readOne(ResultSet row) throws SQLException {
        long id = row.getLong(1);
        return new Result(id > 0 ? Rows.only(id) : null, id < 0 ? List.of(-id) : List.of());
    }

    private static Result readMany(ResultSet row) throws SQLException {
        return new Result(
                row.getString(1),
                row.getObject(2) == null
                        ? List.of()
                        : List.of((Long[]) row.getArray(2).getArray()));
    }

    private void note(long itsQueue, Envelope envelope) {
        plain &= (queue == NO_QUEUE || queue == itsQueue) && envelope.group() == null && envelope.chargedTo() == 0;
        queue = itsQueue;
    }
}
