package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.log.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** An open RocksDB, which is opened again after a full disk. Once it is closed a call throws, where RocksDB would crash the JVM. */
final class RocksHandle {
    private static final Warnings WARNINGS = new Warnings(RocksHandle.class);
    private static final long ROOM_POLL_MILLIS = 200;

    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
    private final StoreFolder folder;
    private final RocksOptions options;
    private volatile RocksDB rocks;
    private volatile boolean closed;
    private volatile boolean awaitingRoom;
    private volatile boolean leaving;
    private volatile boolean compactionsWait;

    interface Call<T> {
        T on(RocksDB rocks) throws RocksDBException, IOException;
    }

    interface Action {
        void on(RocksDB rocks) throws RocksDBException, IOException;
    }

    /** It owns the database and its options. */
    RocksHandle(StoreFolder folder, RocksOptions options, RocksDB rocks) {
        this.folder = folder;
        this.options = options;
        this.rocks = rocks;
    }

    <T> T call(Call<T> call) {
        lifetime.readLock().lock();
        try {
            if (closed) {
                throw new WaybillException(ErrorCode.CLOSED, "The store in " + folder.path() + " is closed");
            }
            return call.on(rocks);
        } catch (RocksDBException | IOException e) {
            throw failure(folder.path(), e);
        } finally {
            lifetime.readLock().unlock();
        }
    }

    void run(Action action) {
        call(open -> {
            action.on(open);
            return true;
        });
    }

    /**
     * A write that found the disk full has changed nothing, but leaves RocksDB refusing all others until it is opened again. That
     * waits for every call to end, so this must not be used within one, unless {@link #stopAwaitingRoom} came first.
     */
    void runWithRoom(Ballast ballast, Action action) {
        while (true) {
            RocksDB used = rocks;
            try {
                run(action);
                return;
            } catch (WaybillException e) {
                if (!(e.getCause() instanceof RocksDBException cause && isForLackOfRoom(cause))
                        || !reopenWithRoom(ballast, used)) {
                    throw e;
                }
            }
        }
    }

    boolean isAwaitingRoom() {
        return awaitingRoom;
    }

    /** From now on a write that meets a full disk fails, as does one that is waiting. */
    void stopAwaitingRoom() {
        leaving = true;
    }

    /** Lets RocksDB compact by itself again, after a full disk. */
    void resumeCompactions() {
        if (compactionsWait) {
            run(open -> {
                open.enableAutoCompaction(List.of(open.getDefaultColumnFamily()));
                compactionsWait = false;
            });
        }
    }

    /** Waits for the calls that are running. The last action is left out if the database could not be opened again. */
    void close(Action lastAction) throws RocksDBException, IOException {
        lifetime.writeLock().lock();
        try (options;
                RocksDB last = rocks) {
            if (!closed) {
                closed = true;
                lastAction.on(last);
            }
        } finally {
            lifetime.writeLock().unlock();
        }
    }

    static WaybillException failure(Path path, Exception cause) {
        Status status = cause instanceof RocksDBException rocksFailure ? rocksFailure.getStatus() : null;
        return status != null && status.getCode() == Status.Code.Corruption
                ? new WaybillException(
                        ErrorCode.STORE_DAMAGED, "The store in " + path + " is damaged: " + cause.getMessage(), cause)
                : new WaybillException(
                        ErrorCode.STORE_UNAVAILABLE, "The store in " + path + " failed: " + cause.getMessage(), cause);
    }

    /** Not a failed sync of the log, after which the system may have dropped what it could not write. */
    private boolean isForLackOfRoom(RocksDBException failure) {
        // The folder's name may have any words in it, and the system's own are in the user's language.
        String text = String.valueOf(failure.getMessage()).replace(folder.path().toString(), "");
        Status status = failure.getStatus();
        boolean full =
                (status != null && status.getSubCode() == Status.SubCode.NoSpace) || text.contains("No space left");
        return text.contains("Writer has previous error") || (full && !text.matches("(?is).*sync.*\\.log.*"));
    }

    /** Waits as long as it takes. False if the store is closed, or being closed. */
    @SuppressWarnings("ReferenceEquality") // Another thread may have opened it again already.
    private synchronized boolean reopenWithRoom(Ballast ballast, RocksDB failed) {
        awaitingRoom = true;
        try {
            ballast.release();
            while (rocks == failed && !leaving && !closed) {
                WARNINGS.warn("A write found the disk of " + folder.path()
                        + " full. The store goes on as soon as it has room");
                if (ballast.tend()) {
                    reopen();
                } else {
                    pause();
                }
            }
            return rocks != failed;
        } catch (RocksDBException | IOException e) {
            throw failure(folder.path(), e);
        } finally {
            awaitingRoom = false;
        }
    }

    /** Holds every other call off meanwhile, since they would have no database. Unless it succeeds, the handle stays closed. */
    private void reopen() throws RocksDBException, IOException {
        lifetime.writeLock().lock();
        try {
            if (closed) {
                return;
            }
            long written = rocks.getLatestSequenceNumber();
            closed = true;
            rocks.close();
            Recovery.requireAllSyncedWrites(folder, options.get());
            // The next one would fill the disk again, and take the room that consumers need.
            options.get().setDisableAutoCompactions(true);
            compactionsWait = true;
            while (closed && !leaving) {
                tryToOpen(written);
            }
        } finally {
            lifetime.writeLock().unlock();
        }
    }

    private void tryToOpen(long written) throws RocksDBException {
        RocksDB opened;
        try {
            opened = RocksDB.open(options.get(), folder.database().toString());
        } catch (RocksDBException e) {
            if (!isForLackOfRoom(e)) {
                throw e;
            }
            pause();
            return;
        }
        if (opened.getLatestSequenceNumber() < written) {
            // A sync on it would report those writes as durable.
            opened.close();
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED, "The log in " + folder.path() + " has lost its last writes");
        }
        rocks = opened;
        closed = false;
    }

    private static void pause() {
        boolean interrupted = Thread.interrupted();
        try {
            Thread.sleep(ROOM_POLL_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
