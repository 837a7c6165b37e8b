package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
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
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB as an ordered map of bytes. */
final class Database implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Database.class.getName());

    private final Path path;
    private final RocksHandle handle;
    private final @Nullable Ballast ballast;

    /** Null if the database is only read. */
    private final @Nullable SyncMark mark;

    private final Outbox outbox = new Outbox(this::handToRocks);
    private final WriteOptions unsynced = new WriteOptions();
    private final CompactRangeOptions compaction = new CompactRangeOptions();

    private Database(Path path, RocksHandle handle, @Nullable SyncMark mark, @Nullable Ballast ballast) {
        this.path = path;
        this.handle = handle;
        this.mark = mark;
        this.ballast = ballast;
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
            return new Database(folder.path(), new RocksHandle(folder, options, rocks), mark, ballast);
        } catch (RocksDBException | IOException | RuntimeException e) {
            options.close();
            if (mark != null) {
                mark.close();
            }
            throw e instanceof WaybillException known ? known : RocksHandle.failure(folder.path(), e);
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
            return new Database(folder.path(), new RocksHandle(folder, options, rocks), null, null);
        } catch (RocksDBException | IOException | RuntimeException e) {
            options.close();
            throw e instanceof WaybillException known ? known : RocksHandle.failure(folder.path(), e);
        }
    }

    /** Makes a database of its own in a new folder, with links to the tables. Returns a sequence that it reaches. */
    long checkpoint(Path folder) {
        return handle.call(rocks -> {
            long sequence = rocks.getLatestSequenceNumber();
            try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
                checkpoint.createCheckpoint(folder.toString());
            }
            return sequence;
        });
    }

    /** Reads every block of every table. */
    void verifyChecksums() {
        handle.run(RocksDB::verifyChecksum);
    }

    byte @Nullable [] get(byte[] key) {
        outbox.writeAll();
        return handle.call(rocks -> Optional.ofNullable(rocks.get(key))).orElse(null);
    }

    /** Visits the keys from {@code from} up to but not including {@code to}, until the visitor returns false. */
    void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        outbox.writeAll();
        handle.run(rocks -> {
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

    void forEach(Keys kind, BiConsumer<byte[], byte[]> visitor) {
        scan(kind.of(), kind.end(), (key, value) -> {
            visitor.accept(key, value);
            return true;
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

    RocksHandle handle() {
        return handle;
    }

    private void handToRocks(Changes changes) {
        handle.runWithRoom(ballast(), rocks -> {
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
        handle.runWithRoom(ballast(), rocks -> {
            long sequence = rocks.getLatestSequenceNumber();
            rocks.syncWal();
            requireNonNull(mark).record(sequence);
        });
    }

    void forceSyncMark() {
        handle.run(rocks -> requireNonNull(mark).force());
    }

    long tableBytes() {
        return handle.call(rocks -> rocks.getLongProperty("rocksdb.live-sst-files-size"));
    }

    /** Rewrites the tables without what was deleted. Closing the database cuts it short. */
    void compact() {
        handle.run(rocks -> rocks.compactRange(rocks.getDefaultColumnFamily(), null, null, compaction));
    }

    /** One thread may call this, once. */
    @Override
    public void close() throws IOException {
        compaction.setCanceled(true);
        try (mark;
                unsynced;
                compaction;
                FlushOptions flush = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            handle.close(rocks -> {
                if (mark != null) {
                    rocks.flush(flush);
                }
            });
        } catch (RocksDBException e) {
            LOG.log(
                    Level.WARNING,
                    "The store in " + path
                            + " could not be flushed. Nothing is lost: the next start replays its log. Check the disk before then",
                    e);
        }
    }
}
