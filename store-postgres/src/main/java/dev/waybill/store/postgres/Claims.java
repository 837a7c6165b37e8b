package dev.waybill.store.postgres;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What this node holds. Each claim ends exactly once, also when the database is away just then. Thread-safe. */
final class Claims {
    private final Database database;
    private final Session session;
    private final Writer writer;
    private final Map<Held.Key, Held> held = new HashMap<>();
    private final Set<Held> owed = new HashSet<>();

    /** Shared while entries are on their way to being registered, when they would look like strays. */
    private final ReadWriteLock arriving = new ReentrantReadWriteLock();

    Claims(Database database, Session session, Writer writer) {
        this.database = database;
        this.session = session;
        this.writer = writer;
    }

    /** Registers the entries that the database gives to this session. */
    List<Held> acquire(Supplier<List<Held>> taking) {
        beginArrival();
        List<Held> taken = List.of();
        try {
            taken = taking.get();
            return taken;
        } catch (RuntimeException | Error e) {
            // The server may have committed an answer that could not be read.
            database.noteLostAnswer();
            throw e;
        } finally {
            endArrival(taken);
        }
    }

    /** Comes before a statement that may give entries to this session. The same thread must end it. */
    void beginArrival() {
        arriving.readLock().lock();
    }

    void endArrival(List<Held> taken) {
        register(taken);
        arriving.readLock().unlock();
    }

    /** Has them released shortly. */
    synchronized void owe(List<Held> claims) {
        claims.forEach(claim -> claim.state = Held.State.OWED);
        owed.addAll(claims);
    }

    /** Takes all of them for a trip, or fails. */
    synchronized List<Held> beginEnding(List<Claim> claims) {
        List<Held> ending = new ArrayList<>(claims.size());
        try {
            for (Claim claim : claims) {
                Held one = require(claim);
                one.state = Held.State.ENDING;
                ending.add(one);
            }
        } catch (WaybillException e) {
            ending.forEach(one -> one.state = Held.State.HELD);
            throw e;
        }
        return ending;
    }

    /** After a failure they are the caller's again, unless the caller has gone on or cannot know. */
    synchronized void ended(List<Held> claims, @Nullable Throwable failure, boolean callerWaits) {
        boolean unknown = failure instanceof WaybillException known && known.code() == ErrorCode.OUTCOME_UNKNOWN;
        for (Held claim : claims) {
            if (failure == null) {
                claim.state = Held.State.ENDED;
                held.remove(Held.Key.of(claim.entry()), claim);
            } else if (claim.state == Held.State.ENDING && callerWaits && !unknown) {
                claim.state = Held.State.HELD;
            } else if (claim.state == Held.State.ENDING) {
                claim.state = Held.State.OWED;
                owed.add(claim);
            }
        }
    }

    synchronized void lend(List<Claim> claims) {
        beginEnding(claims).forEach(one -> one.state = Held.State.LENT);
    }

    /** The transaction that it was lent to has ended, or has undone its removal. */
    synchronized void takeBack(Claim claim, boolean removed) {
        if (claim instanceof Held one && one.state == Held.State.LENT) {
            one.state = Held.State.HELD;
            if (removed) {
                ended(List.of(one), null, false);
            }
        }
    }

    Entry countDelivery(Claim claim) {
        Held one = require(claim);
        return count(one, one.deliveries + 1, one.attempts + 1, !one.isPresumedDelivered());
    }

    Entry recount(Claim claim, int deliveries, int attempts) {
        return count(require(claim), deliveries, attempts, true);
    }

    private Entry count(Held one, int deliveries, int attempts, boolean written) {
        if (written) {
            long[] fields = {one.entry().queue(), one.entry().id(), 0, deliveries, attempts};
            writer.write(trip ->
                    trip.call(Sql.of("waybill.hand_over_all(?, ?, ?)", trip.session(), trip.session(), fields)));
        }
        one.deliveries = deliveries;
        one.attempts = attempts;
        return one.counted();
    }

    void annotate(Claim claim, byte[] note) {
        Entry entry = require(claim).entry();
        writer.write(trip ->
                trip.call(Sql.of("waybill.annotate(?, ?, ?, ?)", trip.session(), entry.queue(), entry.id(), note)));
    }

    void release(Claim claim, long dueAt, boolean refundAttempt) {
        Held one;
        synchronized (this) {
            one = require(claim);
            one.dueAt = dueAt;
            one.attempts -= refundAttempt && one.attempts > 0 ? 1 : 0;
            owed.remove(one);
            one.state = Held.State.ENDING;
        }
        giveBack(List.of(one));
    }

    /** Its counts are newer than the database's. */
    synchronized Entry withOwnCounts(Entry stored) {
        Held own = held.get(Held.Key.of(stored));
        return own == null ? stored : stored.withCounts(own.deliveries, own.attempts);
    }

    /** For claims that nobody was given. */
    void releaseUnused(List<Held> claims) {
        if (!claims.isEmpty()) {
            giveBack(takeForRelease(claims));
        }
    }

    void releaseOwed() {
        giveBack(takeForRelease(owed));
    }

    /** Returns whether the database has heard of them all. */
    boolean releaseAll() {
        giveBack(takeForRelease(held.values()));
        synchronized (this) {
            return held.isEmpty();
        }
    }

    /** Frees what the database gave to this session in an answer that was lost, or took back from a crash. False if now is no time. */
    boolean releaseStrays() {
        List<Held> strays = new ArrayList<>();
        // Waiting in line would keep out a trip that a holder of the lock is waiting for.
        if (!arriving.writeLock().tryLock()) {
            return false;
        }
        try {
            Set<Held.Key> known;
            synchronized (this) {
                known = Set.copyOf(held.keySet());
            }
            for (Entry entry :
                    database.read("SELECT " + Rows.ENTRY + " FROM waybill.held_by(?)", Rows::entry, session.id())) {
                if (!known.contains(Held.Key.of(entry))) {
                    strays.add(new Held(database, entry, null, Held.Origin.UNKNOWN));
                }
            }
            register(strays);
        } finally {
            arriving.writeLock().unlock();
        }
        giveBack(takeForRelease(strays));
        return true;
    }

    /** A claim that a failure has left owed can still be released, with its delay. */
    private synchronized Held require(Claim claim) {
        database.requireOpen();
        if (claim instanceof Held one
                && (one.state == Held.State.HELD || one.state == Held.State.OWED)
                && one.equals(held.get(Held.Key.of(one.entry())))) {
            return one;
        }
        throw Refusal.CLAIM_ENDED.toException(null);
    }

    /** An older claim on the same entry was lost in the database, and so has ended. */
    private synchronized void register(List<Held> claims) {
        for (Held claim : claims) {
            claim.state = Held.State.HELD;
            Held older = held.put(Held.Key.of(claim.entry()), claim);
            if (older != null && !older.equals(claim)) {
                older.state = Held.State.ENDED;
            }
        }
    }

    private synchronized List<Held> takeForRelease(Collection<Held> claims) {
        List<Held> taken = claims.stream()
                .filter(claim -> claim.state == Held.State.HELD || claim.state == Held.State.OWED)
                .toList();
        taken.forEach(claim -> claim.state = Held.State.ENDING);
        owed.removeIf(claim -> claim.state != Held.State.OWED);
        return taken;
    }

    private void giveBack(List<Held> claims) {
        if (claims.isEmpty()) {
            return;
        }
        try {
            writer.write(
                    trip -> claims.forEach(trip::release),
                    100L * claims.size(),
                    failure -> ended(claims, failure, false));
        } catch (WaybillException owedNow) {
            // They are released once the database answers.
        }
    }
}
