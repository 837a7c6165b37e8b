package dev.waybill.store.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Checks a store before it is opened for writing, since that rewrites the log and would destroy the evidence. */
final class Recovery {
    private static final String CURRENT = "CURRENT";

    private Recovery() {}

    static void requireAllSyncedWrites(StoreFolder folder, Options options) throws IOException {
        long synced = SyncMark.read(folder.syncMark());
        Path database = folder.database();
        try (RocksDB trial = RocksDB.openReadOnly(options, database.toString())) {
            long readable = trial.getLatestSequenceNumber();
            if (readable < synced) {
                // A manifest that has lost its end looks sound, but forgets the newest tables.
                String orManifest = trial.getLiveFilesMetaData().size()
                                < filesIn(database, ".sst").size()
                        ? " Some tables are not listed in " + manifestIn(database) + ", so the damage may be there."
                        : "";
                throw new WaybillException(
                        ErrorCode.STORE_DAMAGED,
                        "The store is damaged: it can be read up to change %d, but %d were synced. Nothing was changed. %s%s"
                                .formatted(readable, synced, describeLogs(database), orManifest));
            }
        } catch (RocksDBException e) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    "The store in " + folder.path() + " cannot be read, and was left as it is: " + explain(e, database),
                    e);
        }
    }

    /** RocksDB does not always say which file it could not read. */
    private static String explain(RocksDBException failure, Path database) throws IOException {
        String said = String.valueOf(failure.getMessage());
        Path current = database.resolve(CURRENT);
        Path manifest = manifestIn(database);
        if (manifest == null) {
            return current + " is missing or damaged";
        } else if (Files.notExists(manifest)) {
            return current + " names " + manifest + ", which is missing";
        } else if (said.contains(database + File.separator)) {
            return said;
        }
        return "%s. The damage is in %s or in the log. %s".formatted(said, manifest, describeLogs(database));
    }

    /** The list of tables, or null if the file that should name it does not. */
    private static @Nullable Path manifestIn(Path database) throws IOException {
        Path current = database.resolve(CURRENT);
        String line = Files.isRegularFile(current) ? Files.readString(current, ISO_8859_1) : "";
        return line.matches("MANIFEST-\\d+\n") ? database.resolve(line.strip()) : null;
    }

    private static String describeLogs(Path database) throws IOException {
        List<String> logs = filesIn(database, ".log");
        return logs.isEmpty()
                ? "There is no .log file in " + database + "."
                : "The log is " + String.join(" and ", logs) + ".";
    }

    private static List<String> filesIn(Path database, String ending) throws IOException {
        try (Stream<Path> files = Files.list(database)) {
            return files.map(Path::toString)
                    .filter(name -> name.endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}
