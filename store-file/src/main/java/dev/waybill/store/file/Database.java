package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.log.Warnings;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB as an ordered map of bytes. A call after {@link #close} throws, where RocksDB would crash the JVM. */
final class Database implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Database.class.getName());

    private static final Warnings WARNINGS = new Warnings(Database.class);
    private static final long ROOM_POLL_MILLIS = 200;

    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
    private final Path path;
    private final RocksOptions options;
    private final @Nullable Ballast ballast;

    /** Null if the database is only read. */
    private final @Nullable SyncMark mark;

    private final Outbox outbox = new Outbox(this::handToRocks);
    private final WriteOptions unsynced = new WriteOptions();
    private final CompactRangeOptions compaction = new CompactRangeOptions();
    private volatile RocksDB rocks;
    private boolean closed;
    private volatile boolean awaitingRoom;
    private volatile boolean leaving;
    private volatile boolean compactionsWait;

    private Database(
            Path path, RocksOptions options, RocksDB rocks, @Nullable SyncMark mark, @Nullable Ballast ballast) {
        this.ballast = ballast;
        this.path = path;
        this.options = options;
        this.rocks = rocks;
        this.mark = mark;
    }

    static Database open(StoreFolder folder) throws IOException {
        var ballast = new Ballast(folder.path());
        NativeLibrary.load(folder.nativeLibraries());
        var options = new RocksOptions(folder);
        SyncMark mark = null;
        try {
            if (!folder.isNew()) {
                Recovery.requireAllSyncedWrites(folder, options.get());
            }
            mark = new SyncMark(folder.syncMark());
            if (folder.isNew()) {
                mark.record(0);
                mark.force();
            }
            RocksDB rocks = RocksDB.open(options.get(), folder.database().toString());
            return new Database(folder.path(), options, rocks, mark, ballast);
        } catch (RocksDBException | IOException | RuntimeException e) {
            options.close();
            if (mark != null) {
                mark.close();
            }
            throw e instanceof WaybillException known ? known : failure(folder.path(), e);
        }
    }

    /** Writes nothing in the store's folder. */
    static Database openToRead(StoreFolder folder, Path scratch) throws IOException {
        NativeLibrary.load(scratch.resolve("native"));
        var options = new RocksOptions(folder);
        try {
            Recovery.requireAllSyncedWrites(folder, options.get());
            RocksDB rocks =
                    RocksDB.openReadOnly(options.get(), folder.database().toString());
            return new Database(folder.path(), options, rocks, null, null);
        } catch (RocksDBException | IOException | RuntimeException e) {
            options.close();
            throw e instanceof WaybillException known ? known : failure(folder.path(), e);
        }
    }

    /** Makes a database of its own in a new folder, with links to the tables. Returns a sequence that it reaches. */
    long checkpoint(Path folder) {
        return call(() -> {
            long sequence = rocks.getLatestSequenceNumber();
            try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
                checkpoint.createCheckpoint(folder.toString());
            }
            return sequence;
        });
    }

    /** Reads every block of every table. */
    void verifyChecksums() {
        run(() -> rocks.verifyChecksum());
    }

    byte @Nullable [] get(byte[] key) {
        outbox.writeAll();
        return call(() -> Optional.ofNullable(rocks.get(key))).orElse(null);
    }

    /** Visits the keys from {@code from} up to but not including {@code to}, until the visitor returns false. */
    void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        outbox.writeAll();
        run(() -> {
            // Without the bound, RocksDB would walk past any number of deleted keys to find the next live one.
            try (var bound = new Slice(to);
                    ReadOptions bounded = new ReadOptions().setIterateUpperBound(bound);
                    RocksIterator keys = rocks.newIterator(bounded)) {
                keys.seek(from);
                while (keys.isValid() && visitor.test(keys.key(), keys.value())) {
                    keys.next();
                }
                keys.status();
            }
        });
    }

    /** For changes that need not be written yet. Every read writes them first. */
    Outbox outbox() {
        return outbox;
    }

    /** Applies the changes as one, and hands them to the operating system with no sync. */
    void write(Changes changes) {
        outbox.writeUpTo(outbox.add(changes));
    }

    Ballast ballast() {
        return requireNonNull(ballast);
    }

    /** Lets RocksDB compact by itself again, after a full disk. */
    void resumeCompactions() {
        if (compactionsWait) {
            run(() -> rocks.enableAutoCompaction(List.of(rocks.getDefaultColumnFamily())));
            compactionsWait = false;
        }
    }

    boolean isAwaitingRoom() {
        return awaitingRoom;
    }

    /** Comes before a close, which needs the ballast's room, and must not wait for more. */
    void stopAwaitingRoom() {
        leaving = true;
        ballast().release();
    }

    private void handToRocks(Changes changes) {
        runWithRoom(() -> {
            try (var batch = new WriteBatch()) {
                for (var change : changes.all()) {
                    byte[] value = Changes.bytesOf(change.getValue());
                    if (value == null) {
                        batch.delete(change.getKey().array());
                    } else {
                        batch.put(change.getKey().array(), value);
                    }
                }
                rocks.write(unsynced, batch);
            }
        });
    }

    /** Makes every write so far durable. One thread at a time may call this. */
    void sync() {
        runWithRoom(() -> {
            long sequence = rocks.getLatestSequenceNumber();
            rocks.syncWal();
            requireNonNull(mark).record(sequence);
        });
    }

    void forceSyncMark() {
        run(requireNonNull(mark)::force);
    }

    long tableBytes() {
        return call(() -> rocks.getLongProperty("rocksdb.live-sst-files-size"));
    }

    /** Rewrites the tables without what was deleted. Closing the database cuts it short. */
    void compact() {
        run(() -> rocks.compactRange(rocks.getDefaultColumnFamily(), null, null, compaction));
    }

    /** One thread may call this, once. */
    @Override
    public void close() throws IOException {
        compaction.setCanceled(true);
        lifetime.writeLock().lock();
        try (options;
                mark;
                unsynced;
                compaction;
                RocksDB last = rocks;
                FlushOptions flush = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            closed = true;
            if (mark != null && last.isOwningHandle()) {
                last.flush(flush);
            }
        } catch (RocksDBException e) {
            LOG.log(
                    Level.WARNING,
                    "The store in " + path
                            + " could not be flushed. Nothing is lost: the next start replays its log. Check the disk before then",
                    e);
        } finally {
            lifetime.writeLock().unlock();
        }
    }

    private interface Call<T> {
        T get() throws RocksDBException, IOException;
    }

    private interface Action {
        void run() throws RocksDBException, IOException;
    }

    /** A write that found the disk full has changed nothing, but leaves RocksDB refusing all others until it is opened again. */
    private void runWithRoom(Action action) {
        while (true) {
            RocksDB used = rocks;
            try {
                run(action);
                return;
            } catch (WaybillException e) {
                if (!isForLackOfRoom(e) || !reopenWithRoom(used)) {
                    throw e;
                }
            }
        }
    }

    /** Not a failed sync of the log, after which the system may have dropped what it could not write. */
    private static boolean isForLackOfRoom(WaybillException failure) {
        String text = failure.getCause() instanceof RocksDBException cause ? String.valueOf(cause.getMessage()) : "";
        return text.contains("Writer has previous error")
                || (text.matches("(?s).*(No space left|not enough space).*") && !text.matches("(?s).*sync.*\\.log.*"));
    }

    /** Waits as long as it takes. False if the store is being closed. */
    @SuppressWarnings("ReferenceEquality") // Another thread may have opened it again already.
    private synchronized boolean reopenWithRoom(RocksDB failed) {
        awaitingRoom = true;
        try {
            ballast().release();
            while (rocks == failed && !leaving) {
                if (!ballast().tend() || !tryToReopen()) {
                    pause();
                }
            }
            return rocks != failed;
        } finally {
            awaitingRoom = false;
        }
    }

    /** Holds every other call off until it has succeeded, since they would have no database. */
    private boolean tryToReopen() {
        WARNINGS.warn("A write found the disk of " + path + " full. The store goes on as soon as it has room");
        lifetime.writeLock().lock();
        try {
            long written = rocks.getLatestSequenceNumber();
            rocks.close();
            // The next one would fill the disk again, and take the room that consumers need.
            options.get().setDisableAutoCompactions(true);
            compactionsWait = true;
            while (!leaving) {
                try {
                    rocks = RocksDB.open(
                            options.get(), StoreFolder.databaseIn(path).toString());
                    if (rocks.getLatestSequenceNumber() < written) {
                        throw new WaybillException(
                                ErrorCode.STORE_DAMAGED, "The log in " + path + " has lost its last writes");
                    }
                    return true;
                } catch (RocksDBException e) {
                    if (!isForLackOfRoom(failure(path, e))) {
                        throw failure(path, e);
                    }
                    pause();
                }
            }
            return false;
        } finally {
            closed |= !rocks.isOwningHandle();
            lifetime.writeLock().unlock();
        }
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

    private void run(Action action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    private <T> T call(Call<T> call) {
        lifetime.readLock().lock();
        try {
            if (closed) {
                throw new WaybillException(ErrorCode.CLOSED, "The store in " + path + " is closed");
            }
            return call.get();
        } catch (RocksDBException | IOException e) {
            throw failure(path, e);
        } finally {
            lifetime.readLock().unlock();
        }
    }

    private static WaybillException failure(Path path, Exception cause) {
        Status status = cause instanceof RocksDBException rocksFailure ? rocksFailure.getStatus() : null;
        return status != null && status.getCode() == Status.Code.Corruption
                ? new WaybillException(
                        ErrorCode.STORE_DAMAGED, "The store in " + path + " is damaged: " + cause.getMessage(), cause)
                : new WaybillException(
                        ErrorCode.STORE_UNAVAILABLE, "The store in " + path + " failed: " + cause.getMessage(), cause);
    }
}
