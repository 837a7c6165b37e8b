package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Commit;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The store's lock, and its one path to disk. Changes are made and written under the lock, with no sync; the sync is
 * shared, and runs outside it.
 *
 * <p>Memory changes before the disk does. So once a change has failed midway the two may differ, and the store
 * refuses everything until it is reopened.
 */
final class Writer {
    private static final Logger LOG = System.getLogger(Writer.class.getName());

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Unsynced> unsynced = new ArrayDeque<>();
    private final GroupCommit groupCommit = new GroupCommit(this::syncAndReveal);
    private final Database database;
    private final Totals totals;
    private final Entries entries;
    private long lastCommit;
    private volatile @Nullable WaybillException refusal;

    private record Unsynced(long sequence, List<Slot> hidden) {}

    Writer(Database database, Totals totals, Entries entries) {
        this.database = database;
        this.totals = totals;
        this.entries = entries;
    }

    <T extends @Nullable Object> T locked(Supplier<T> work) {
        lock.lock();
        try {
            WaybillException refused = refusal;
            if (refused != null) {
                throw new WaybillException(refused.code(), String.valueOf(refused.getMessage()), refused.getCause());
            }
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    void runLocked(Runnable work) {
        locked(() -> {
            work.run();
            return true;
        });
    }

    /** Makes changes that a power cut may undo without harm. The caller holds the lock. */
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

    /** Makes changes that must become durable. The caller holds the lock, and awaits the result without it. */
    Commit commit(Consumer<Changes> work) {
        var changes = new Changes();
        try {
            work.accept(changes);
            if (changes.isEmpty()) {
                changes.hidden().forEach(entries::reveal);
                return Commit.DURABLE;
            }
            totals.save(changes);
            long sequence = database.write(changes);
            lastCommit = sequence;
            unsynced.add(new Unsynced(sequence, changes.hidden()));
            return () -> groupCommit.await(sequence);
        } catch (RuntimeException | Error e) {
            throw stop(ErrorCode.OUTCOME_UNKNOWN, e);
        }
    }

    /** The sequence of the newest commit. The caller holds the lock. */
    long lastCommit() {
        return lastCommit;
    }

    void awaitDurable(long sequence) {
        groupCommit.await(sequence);
    }

    /** Refuses all further work, and makes what was committed durable. */
    void close() {
        long last;
        lock.lock();
        try {
            last = refusal == null ? lastCommit : 0;
            refusal = new WaybillException(ErrorCode.CLOSED, "The store is closed");
        } finally {
            lock.unlock();
        }
        groupCommit.await(last);
    }

    private long syncAndReveal() {
        long synced;
        try {
            synced = database.sync();
        } catch (RuntimeException e) {
            throw stop(ErrorCode.OUTCOME_UNKNOWN, e);
        }
        lock.lock();
        try {
            while (!unsynced.isEmpty() && unsynced.getFirst().sequence() <= synced) {
                unsynced.removeFirst().hidden().forEach(entries::reveal);
            }
        } finally {
            lock.unlock();
        }
        return synced;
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
