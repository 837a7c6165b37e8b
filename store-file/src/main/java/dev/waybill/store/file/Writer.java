package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Commit;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The store's lock, and its one path to disk. A commit is made in memory under the lock. Its write and its sync are
 * shared with others', and run outside it.
 *
 * <p>Memory changes before the disk does. So once a change has failed midway the two may differ, and the store
 * refuses everything until it is reopened.
 */
final class Writer {
    private static final Logger LOG = System.getLogger(Writer.class.getName());

    /** A monitor, because it spins before it sleeps: it is mostly held for far less time than a wake-up takes. */
    private final Object lock = new Object();

    private final Deque<Unsynced> unsynced = new ArrayDeque<>();
    private final GroupCommit groupCommit = new GroupCommit(this::syncAndReveal, new Committers(System::nanoTime));
    private final Database database;
    private final Outbox outbox;
    private final Totals totals;
    private final Entries entries;
    private long lastCommit;
    private volatile @Nullable WaybillException refusal;

    /** How a commit outlives a process that is killed before its sync. */
    enum Safeguard {
        /** It is written at once. */
        WRITE,
        /** {@link Deliveries} has logged it. */
        LOG,
        /** It need not, because nobody relies on it before it is awaited. */
        NONE
    }

    private record Unsynced(long ticket, List<Slot> hidden) {}

    Writer(Database database, Totals totals, Entries entries) {
        this.database = database;
        this.outbox = database.outbox();
        this.totals = totals;
        this.entries = entries;
    }

    <T extends @Nullable Object> T locked(Supplier<T> work) {
        synchronized (lock) {
            WaybillException refused = refusal;
            if (refused != null) {
                throw new WaybillException(refused.code(), String.valueOf(refused.getMessage()), refused.getCause());
            }
            return work.get();
        }
    }

    void runLocked(Runnable work) {
        locked(() -> {
            work.run();
            return true;
        });
    }

    /** Makes changes that outlive the process, and that a power cut may undo without harm. The caller holds the lock. */
    void writeUnsynced(Consumer<Changes> work) {
        var changes = new Changes();
        try {
            work.accept(changes);
            if (!changes.isEmpty()) {
                database.write(changes);
            }
        } catch (RuntimeException | Error e) {
            throw stop(ErrorCode.STORE_UNAVAILABLE, e);
        }
    }

    /** Makes changes that must become durable, and gives their ticket, or 0 if none is for the disk. The caller holds the lock. */
    long commit(Consumer<Changes> work) {
        var changes = new Changes();
        try {
            work.accept(changes);
            if (changes.isEmpty()) {
                changes.hidden().forEach(entries::reveal);
                return 0;
            }
            totals.save(changes);
            lastCommit = outbox.add(changes);
            unsynced.add(new Unsynced(lastCommit, changes.hidden()));
            return lastCommit;
        } catch (RuntimeException | Error e) {
            throw stop(ErrorCode.OUTCOME_UNKNOWN, e);
        }
    }

    /** Does what follows a {@link #commit}, without the lock. */
    Commit follow(long ticket, Safeguard safeguard) {
        if (ticket == 0) {
            return Commit.DURABLE;
        }
        if (safeguard == Safeguard.WRITE || outbox.isPressing(ticket)) {
            write(ticket, ErrorCode.OUTCOME_UNKNOWN);
        }
        groupCommit.committed(safeguard == Safeguard.NONE);
        return () -> awaitDurable(ticket);
    }

    /** Has every commit so far outlive the process. */
    void writeAll() {
        write(lastCommit(), ErrorCode.STORE_UNAVAILABLE);
    }

    /** The ticket of the newest commit. */
    long lastCommit() {
        return locked(() -> lastCommit);
    }

    boolean isDurable(long ticket) {
        return groupCommit.hasSynced(ticket);
    }

    void awaitDurable(long ticket) {
        groupCommit.await(ticket);
    }

    /** A disk that fails this sync cannot be trusted with the log's either. */
    void forceSyncMark() {
        try {
            database.forceSyncMark();
        } catch (RuntimeException e) {
            throw stop(ErrorCode.STORE_UNAVAILABLE, e);
        }
    }

    /** Does the last work under the lock, refuses all further, and makes what was committed durable. */
    void close(Runnable lastWork) {
        long last = 0;
        synchronized (lock) {
            if (refusal == null) {
                lastWork.run();
                last = lastCommit;
            }
            refusal = new WaybillException(ErrorCode.CLOSED, "The store is closed");
        }
        groupCommit.await(last);
    }

    private long syncAndReveal() {
        long synced;
        try {
            synced = outbox.writeAll();
            database.sync();
        } catch (RuntimeException | Error e) {
            throw stop(ErrorCode.OUTCOME_UNKNOWN, e);
        }
        synchronized (lock) {
            while (!unsynced.isEmpty() && unsynced.getFirst().ticket() <= synced) {
                unsynced.removeFirst().hidden().forEach(entries::reveal);
            }
        }
        return synced;
    }

    private void write(long ticket, ErrorCode onFailure) {
        try {
            outbox.writeUpTo(ticket);
        } catch (RuntimeException | Error e) {
            throw stop(onFailure, e);
        }
    }

    private WaybillException stop(ErrorCode code, Throwable cause) {
        String message = "The store stopped after a failed write. Remove the cause and restart: " + cause.getMessage();
        if (refusal == null) {
            refusal = new WaybillException(ErrorCode.STORE_UNAVAILABLE, message, cause);
            LOG.log(Level.ERROR, message, cause);
        }
        return new WaybillException(code, message, cause);
    }
}
