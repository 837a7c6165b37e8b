package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Checks a store before it is opened for writing, since that rewrites the log and would destroy the evidence. */
final class Recovery {
    private Recovery() {}

    static void requireAllSyncedWrites(StoreFolder folder, Options options) throws IOException {
        long synced = SyncMark.read(folder.syncMark());
        long readable;
        try (RocksDB trial = RocksDB.openReadOnly(options, folder.database().toString())) {
            readable = trial.getLatestSequenceNumber();
        } catch (RocksDBException e) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    "The store in " + folder.path() + " cannot be read, and was left as it is: " + e.getMessage(),
                    e);
        }
        if (readable < synced) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    ("The store's log is damaged: it can be read up to change %d, but %d were synced. "
                                    + "Nothing was changed. The log is %s in %s.")
                            .formatted(readable, synced, logFiles(folder), folder.database()));
        }
    }

    private static List<String> logFiles(StoreFolder folder) throws IOException {
        try (Stream<Path> files = Files.list(folder.database())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }
}
