package dev.waybill.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store's folder: locked, of a known format, and readable by its owner alone. */
final class StoreFolder implements AutoCloseable {
    private static final String FORMAT_PREFIX = "waybill-file-store ";
    private static final String FORMAT = FORMAT_PREFIX + 3;

    /** Each later format only adds keys, and fields at the ends of values. */
    private static final Set<String> READABLE = Set.of(FORMAT_PREFIX + 1, FORMAT_PREFIX + 2, FORMAT);

    /** Where a restore builds the store. */
    static final String RESTORING = "restoring";

    static final String DELIVERY_LOG = "DELIVERIES";
    static final String SNAPSHOT_PREFIX = "snapshot-";

    private final Path path;
    private final @Nullable FolderLock lock;
    private final boolean isNew;

    private StoreFolder(Path path, @Nullable FolderLock lock, boolean isNew) {
        this.path = path;
        this.lock = lock;
        this.isNew = isNew;
    }

    static StoreFolder open(Path path) throws IOException {
        createForOwner(path);
        FolderLock lock = FolderLock.acquire(path);
        try {
            boolean isNew = !Files.exists(path.resolve("FORMAT"));
            var folder = new StoreFolder(path, lock, isNew);
            if (isNew) {
                folder.begin();
            } else {
                folder.checkFormat();
                folder.deleteLeftovers();
            }
            return folder;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Creates and changes nothing. */
    static StoreFolder openToRead(Path path) throws IOException {
        var unlocked = new StoreFolder(path, null, false);
        if (Files.notExists(unlocked.formatFile())) {
            unlocked.requireNoRemains();
            throw new WaybillException(ErrorCode.INVALID_SETTING, "There is no store in " + path);
        }
        unlocked.checkFormat();
        return new StoreFolder(path, FolderLock.acquireToRead(path), false);
    }

    /** The same for one whose own files may be damaged or missing. */
    static StoreFolder openToSalvage(Path path) throws IOException {
        try {
            return openToRead(path);
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.STORE_DAMAGED) {
                throw e;
            }
            return new StoreFolder(path, FolderLock.acquireToRead(path), false);
        }
    }

    Path path() {
        return path;
    }

    Path database() {
        return databaseIn(path);
    }

    static Path databaseIn(Path store) {
        return store.resolve("db");
    }

    boolean needsUpgrade() throws IOException {
        return !isNew && !storedFormat().equals(FORMAT);
    }

    Path syncMark() {
        return path.resolve("SYNCED");
    }

    /** A store that was killed may have counts and acknowledgements that only a start gives to RocksDB. */
    static boolean hasLoggedDeliveries(Path path) {
        return path.resolve(DELIVERY_LOG).toFile().length() > 0;
    }

    Path deliveryLog() {
        return path.resolve(DELIVERY_LOG);
    }

    Path nativeLibraries() {
        return path.resolve("native");
    }

    /** Whether the store has yet to be created; a creation that a crash cut short counts. */
    boolean isNew() {
        return isNew;
    }

    /** Call it before the first write. A missing file is damage from then on, and an older release refuses the store. */
    void recordFormat() throws IOException {
        if (!isNew && storedFormat().equals(FORMAT)) {
            return;
        }
        Files.writeString(
                creating(),
                FORMAT + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.SYNC);
        Files.move(creating(), path.resolve("FORMAT"), StandardCopyOption.ATOMIC_MOVE);
        syncDirectory(path);
        syncDirectory(path.resolve(".."));
    }

    private void requireNoRemains() {
        new Retirement(path).requireInService();
        if (Files.exists(path.resolve(RESTORING))) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED, "A restore into " + path + " was cut short. Run 'waybill restore' again.");
        }
        if (Files.exists(database()) && !Files.exists(creating())) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    path.resolve("FORMAT") + " is missing, though " + database()
                            + " exists. If this folder is not a Waybill store, choose another.");
        }
    }

    private void begin() throws IOException {
        requireNoRemains();
        Files.writeString(creating(), "");
        // An unfinished creation holds no messages, and RocksDB may refuse what it left.
        try (Stream<Path> leftovers = Files.list(createForOwner(database()))) {
            for (Path file : leftovers.toList()) {
                Files.delete(file);
            }
        }
    }

    private void checkFormat() throws IOException {
        requireKnownFormat(storedFormat(), formatFile().toString());
    }

    static void requireKnownFormat(String found, String file) {
        if (!found.matches(FORMAT_PREFIX + "\\d+")) {
            throw new WaybillException(ErrorCode.STORE_DAMAGED, file + " does not name a Waybill store format");
        }
        if (!READABLE.contains(found)) {
            throw new WaybillException(
                    ErrorCode.UNKNOWN_FORMAT,
                    "%s says '%s', and this release reads '%s'. Use the release that wrote it."
                            .formatted(file, found, FORMAT));
        }
    }

    String storedFormat() throws IOException {
        return new String(Files.readAllBytes(formatFile()), UTF_8).strip();
    }

    private Path formatFile() {
        return new Retirement(path).formatFile();
    }

    Path creating() {
        return path.resolve("FORMAT.new");
    }

    static Path createForOwner(Path folder) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        return isPosix(folder) ? Files.createDirectories(folder, ownerOnly) : Files.createDirectories(folder);
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /** Makes a store of a folder that has a database. */
    static void seal(Path folder, String format, long sequence) throws IOException {
        try (var mark = new SyncMark(folder.resolve("SYNCED"))) {
            mark.record(sequence);
        }
        Files.writeString(
                folder.resolve("FORMAT"),
                format + "\n",
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE,
                StandardOpenOption.SYNC);
        syncDirectory(folder);
    }

    static void syncDirectory(Path directory) throws IOException {
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }

    /** What a kill left of a backup, or of a restore that had all but ended. */
    private void deleteLeftovers() throws IOException {
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(
                path, "{" + SNAPSHOT_PREFIX + "????????-????-????-????-????????????," + RESTORING + "}")) {
            for (Path leftover : leftovers) {
                deleteTree(leftover);
            }
        }
    }

    static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }
}
