package dev.waybill.store.postgres;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.database.Publication;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CallersTransactions;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.PreparedWork;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.Space;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Queues in a PostgreSQL database that other nodes, and SQL, may be using too. */
final class PostgresStore implements Store {
    private static final int DELAYS_PER_TRIP = 1000;
    private static final int DELAY_TRIPS_PER_TICK = 10;

    private final Database database;
    private final Session session;
    private final Reports reports;
    private final Writer writer;
    private final Claims claims;
    private final Claimer claimer;
    private final Picker picker;
    private final HandOffs handOffs;
    private final Reads reads;
    private final Branches branches;
    private final CallersConnections callers;
    private final Chores chores;
    private final Watch watch;
    private final PostgresPeers peers;
    private final Publisher publisher;
    private final AtomicBoolean closing = new AtomicBoolean();

    private PostgresStore(Database database, Duration lease) {
        this.database = database;
        publisher = new Publisher(database);
        session = new Session(database, lease);
        peers = new PostgresPeers(database, session);
        reports = new Reports(database);
        writer = new Writer(database, session, reports, this::handOffs);
        claims = new Claims(database, session, writer);
        claimer = new Claimer(database, session, claims, reports);
        picker = new Picker(database, session, claims, reports, claimer);
        handOffs = new HandOffs(database, claims, claimer);
        reads = new Reads(database, writer, claims);
        branches = new Branches(database, writer, claims);
        callers = new CallersConnections(database, session, writer, claims, reports);
        chores = new Chores(database, session, claims, claimer, peers, writer.lostAnswers);
        watch = new Watch(database, session, reports, chores, peers.log);
    }

    /** It owns the database, and closes it if the start fails. */
    static Store open(Database database, Duration lease) {
        try {
            Schema.prepare(database);
            var store = new PostgresStore(database, lease);
            store.watch.start();
            store.chores.routine().start();
            store.claimer.refiller().start();
            return store;
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public Commit commit(Batch batch) {
        return KeyWaits.patiently(() -> commitOnce(batch));
    }

    private Commit commitOnce(Batch batch) {
        database.requireOpen();
        if (batch.isEmpty()) {
            return Commit.DURABLE;
        }
        List<Held> removed = claims.beginEnding(batch.removes());
        if (onlyAcknowledges(batch)) {
            return writer.writeSoon(
                    trip -> trip.commit(batch), Trip.weightOf(batch), failure -> claims.ended(removed, failure, false));
        }
        peers.turns.commit(
                batch,
                fill -> writer.write(
                        fill.andThen(trip -> publisher.addTo(trip, batch)),
                        Trip.weightOf(batch),
                        failure -> claims.ended(removed, failure, true)));
        batch.uniqueKeys().values().forEach(reports.due::lowerTo);
        return Commit.DURABLE;
    }

    @Override
    public @Nullable Claim claimNext(long queue) {
        return claimer.next(queue);
    }

    @Override
    public void noteConsumerGone(long queue) {
        claimer.giveBackAhead(queue);
    }

    @Override
    public List<Claim> claimMany(long queue, int limit) {
        return claimer.many(queue, limit);
    }

    @Override
    public @Nullable Claim claim(long queue, long id) {
        return picker.byId(queue, id);
    }

    @Override
    public List<Claim> claimAll(List<Entry> entries) {
        return List.copyOf(picker.all(entries));
    }

    @Override
    public List<Claim> claimExpired(long now, int limit) {
        database.requireOpen();
        List<Claim> expired = new ArrayList<>();
        reports.expiry.sweepIfDue(now, (earliest, latest) -> {
            expired.addAll(picker.expired(earliest, now, limit));
            try {
                return database.readOne("SELECT waybill.first_expiry(?, ?)", row -> row.getLong(1), earliest, latest);
            } catch (WaybillException e) {
                Settlement.giveBack(this, expired, e);
                throw e;
            }
        });
        return expired;
    }

    @Override
    public Entry countDelivery(Claim claim) {
        return claims.countDelivery(claim);
    }

    @Override
    public Entry recount(Claim claim, int deliveries, int attempts) {
        return claims.recount(claim, deliveries, attempts);
    }

    @Override
    public void release(Claim claim, long dueAt, boolean refundAttempt) {
        claims.release(claim, dueAt, refundAttempt);
    }

    @Override
    public void annotate(Claim claim, byte[] note) {
        claims.annotate(claim, note);
    }

    @Override
    public byte @Nullable [] note(long queue, long id) {
        return reads.note(queue, id);
    }

    @Override
    public boolean isAvailable(long queue, long id) {
        claimer.giveBackAhead(queue);
        return Reads.isAvailable(database, queue, id);
    }

    @Override
    public boolean isKeyTaken(OpaqueKey key) {
        return reads.isKeyTaken(key);
    }

    @Override
    public List<Entry> scan(Scan scan, int limit) {
        return reads.scan(scan, limit);
    }

    @Override
    public byte @Nullable [] peek(long queue, long id) {
        return reads.peek(queue, id);
    }

    @Override
    public List<byte[]> peekAll(long queue, List<Long> ids) {
        return reads.peekAll(queue, ids);
    }

    @Override
    public long depth(long queue) {
        return reads.depth(queue);
    }

    @Override
    public Usage usage(long queue) {
        return reads.usage(queue);
    }

    @Override
    public Census census(long queue) {
        claimer.giveBackAhead(queue);
        return requireNonNull(censuses(List.of(queue)).get(queue));
    }

    @Override
    public Map<Long, Size> sizes(Collection<Long> queues) {
        return reads.sizes(queues);
    }

    @Override
    public Map<Long, Census> censuses(Collection<Long> queues) {
        return reads.censuses(queues);
    }

    @Override
    public Space space() {
        return reads.space();
    }

    @Override
    public long nextId(int priority) {
        return reads.nextId(priority);
    }

    @Override
    public long commitOrder(Entry entry) {
        return Rows.numberOf(entry.id());
    }

    @Override
    public boolean hasRoomFor(long bytes) {
        return true;
    }

    @Override
    public Set<Long> occupiedQueues() {
        return reads.occupiedQueues();
    }

    @Override
    public void prepare(PreparedBranch branch, Batch batch) {
        KeyWaits.patiently(() -> {
            branches.prepare(branch, batch);
            return true;
        });
    }

    @Override
    public boolean commitPrepared(String branchId) {
        return branches.commit(branchId);
    }

    @Override
    public @Nullable List<Claim> rollbackPrepared(String branchId) {
        return branches.rollBack(branchId);
    }

    @Override
    public List<PreparedBranch> preparedBranches() {
        return branches.list();
    }

    @Override
    public @Nullable PreparedWork preparedWork(String branchId) {
        return branches.work(branchId);
    }

    @Override
    public @Nullable CatalogueEntry readCatalogue(String key) {
        return reads.readCatalogue(key);
    }

    @Override
    public List<CatalogueEntry> listCatalogue(String keyPrefix) {
        return reads.listCatalogue(keyPrefix);
    }

    @Override
    public Snapshot snapshot() {
        throw new WaybillException(ErrorCode.NOT_SUPPORTED, "A PostgreSQL store is backed up with pg_dump");
    }

    @Override
    public void maintain(long now) {
        writer.flush();
        for (int trips = 0; trips < DELAY_TRIPS_PER_TICK; trips++) {
            reports.due.sweepIfDue(now, (earliest, latest) -> endDelays(earliest, now, latest));
        }
    }

    @Override
    public Map<String, Instant> preparedTimes() {
        return branches.times();
    }

    @Override
    public Peers peers() {
        return peers;
    }

    @Override
    public CallersTransactions callersTransactions() {
        return callers;
    }

    @Override
    public InstantSource clock() {
        return session.clock();
    }

    @Override
    public void setClock(InstantSource clock) {
        writer.setClock(clock);
    }

    @Override
    public void publish(Supplier<Publication> publication) {
        publisher.start(publication.get(), this);
    }

    @Override
    public void setListener(Listener listener) {
        reports.setListener(listener);
    }

    @Override
    public void close() {
        if (closing.getAndSet(true)) {
            return;
        }
        try (database) {
            chores.routine().askToStop();
            claimer.refiller().askToStop();
            claimer.refiller().join();
            writer.flush();
            boolean holdsNothing = claims.releaseAll();
            watch.askToStop();
            // The notification ends the watch's wait.
            database.once(connection -> Sql.of("NOTIFY waybill").query(connection, row -> true));
            watch.join();
            chores.routine().join();
            if (holdsNothing) {
                database.once(session::end);
            }
        } catch (SQLException unreachable) {
            // The session lapses, and another node or the next start frees what it held.
        } finally {
            watch.askToStop();
            watch.join();
            chores.routine().join();
        }
    }

    private HandOffs handOffs() {
        return handOffs;
    }

    private long endDelays(long earliest, long now, long latest) {
        long first = firstDue(earliest, latest);
        if (first > now) {
            return first;
        }
        writer.write(trip -> trip.call(Sql.of("waybill.end_delays(?, ?, ?)", first, now, DELAYS_PER_TRIP)));
        return firstDue(first, latest);
    }

    private long firstDue(long earliest, long latest) {
        return database.readOne("SELECT waybill.first_due(?, ?)", row -> row.getLong(1), earliest, latest);
    }

    /** Only the loss of the session can refuse it, and nobody waits to see it, so it can ride with a later trip. */
    private static boolean onlyAcknowledges(Batch batch) {
        return batch.puts().isEmpty()
                && batch.catalogueChanges().isEmpty()
                && batch.uniqueKeys().isEmpty()
                && batch.removes().stream()
                        .allMatch(claim -> claim.entry().envelope().group() == null);
    }
}
