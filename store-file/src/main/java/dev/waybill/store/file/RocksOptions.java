package dev.waybill.store.file;

import java.nio.file.Path;
import java.util.Properties;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ChecksumType;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;

/** RocksDB's settings, and the native objects that they own. */
final class RocksOptions implements AutoCloseable {
    static final long MAX_COMPACTION_BYTES = 512 << 20;

    private static final long MIB = 1 << 20;
    private static final int WRITE_BUFFERS = 3;

    private final LRUCache cache = new LRUCache(16 * MIB);
    private final BloomFilter filter = new BloomFilter(10);
    private final Options options;

    /** Smaller on a small disk, where the logs and flushes would otherwise leave no room for messages. */
    static long writeBufferBytes(Path folder) {
        return Math.max(MIB / 4, Math.min(16 * MIB, folder.toFile().getTotalSpace() / 128));
    }

    RocksOptions(StoreFolder folder) {
        options = byName().setCreateIfMissing(folder.isNew())
                // Syncing a recycled log changes no file size, so it is far cheaper. Only this recovery mode
                // recycles; SyncMark supplies the strictness that it lacks.
                .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
                .setRecycleLogFileNum(WRITE_BUFFERS)
                .setWriteBufferSize(writeBufferBytes(folder.path()))
                .setMaxCompactionBytes(MAX_COMPACTION_BYTES)
                .setMaxWriteBufferNumber(WRITE_BUFFERS)
                // A flush holds both ends of a queue, so merging it rewrites all of the top level. That is kept small.
                .setMaxBytesForLevelBase(32 * MIB)
                .setTargetFileSizeBase(32 * MIB)
                // A commit's sync would otherwise queue behind a whole table's.
                .setBytesPerSync(MIB)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        // The JDK has it, so a salvage can tell a damaged table's good blocks from its bad.
                        .setChecksumType(ChecksumType.kCRC32c)
                        .setFormatVersion(TableFile.FORMAT_VERSION)
                        .setBlockCache(cache)
                        .setBlockSize(TableFile.BLOCK_BYTES)
                        .setFilterPolicy(filter))
                .setMaxOpenFiles(512)
                .setMaxManifestFileSize(4 * MIB)
                // Each opening makes a new one, also on a full disk.
                .setManifestPreallocationSize(MIB / 16)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(MIB)
                .setKeepLogFileNum(2)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0);
    }

    /** The options that have no setter. */
    private static Options byName() {
        var ofDatabase = new Properties();
        // Each log records where the one before it ended. Otherwise a newer log hides a gap in an older one from
        // SyncMark.
        ofDatabase.setProperty("track_and_verify_wals", "true");
        var ofKeys = new Properties();
        // A key mostly goes next to the last of its letter, so the search for its place starts there.
        ofKeys.setProperty("memtable_insert_with_hint_prefix_extractor", "capped:1");
        // With one letter to a table, a backlog's bodies sink through the levels apart from the keys that keep
        // changing.
        ofKeys.setProperty("sst_partitioner_factory", "{id=SstPartitionerFixedPrefixFactory;length=1}");
        try (DBOptions database = DBOptions.getDBOptionsFromProps(ofDatabase);
                ColumnFamilyOptions keys = ColumnFamilyOptions.getColumnFamilyOptionsFromProps(ofKeys)) {
            return new Options(database, keys);
        }
    }

    Options get() {
        return options;
    }

    @Override
    public void close() {
        options.close();
        filter.close();
        cache.close();
    }
}
