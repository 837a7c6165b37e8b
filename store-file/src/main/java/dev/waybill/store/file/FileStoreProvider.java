package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.LeavingStore;
import dev.waybill.engine.store.Salvaging;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.StoppedStore;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Observer;
import java.util.function.Consumer;

/** Opens {@code waybill:file:DIR}. */
public final class FileStoreProvider implements StoreProvider, Salvaging {
    @Override
    public String scheme() {
        return "file";
    }

    @Override
    public Store open(String location) {
        return FileStore.open(folder(location));
    }

    /** A server's data folder has {@code keys} beside {@code store}. Any other store keeps them within its own folder. */
    @Override
    public Path keysFolder(String location) {
        Path folder = folder(location);
        return folder.endsWith("store") ? folder.resolveSibling("keys") : folder.resolve("keys");
    }

    @Override
    public void restore(String location, Snapshot.Source snapshot, Consumer<Store> finish) throws IOException {
        new Restoration(folder(location)).run(snapshot, finish);
    }

    @Override
    public void salvage(String location, Path into, Observer observer, Consumer<Store> finish) throws IOException {
        Path damaged = folder(location);
        try (StoreFolder held = StoreFolder.openToSalvage(damaged)) {
            new Restoration(into).build(staging -> Rescue.run(held.path(), staging, observer), finish);
            copyKeys(damaged.resolve("keys"), into.resolve("keys"));
        }
    }

    @Override
    public StoppedStore openStopped(String location, Path scratch) throws IOException {
        return StoppedFileStore.open(folder(location), scratch);
    }

    @Override
    public boolean exists(String location) {
        return Files.isDirectory(folder(location));
    }

    @Override
    public LeavingStore openToLeave(String location, Path scratch) throws IOException {
        Path folder = folder(location);
        new Retirement(folder).requireNotMoved();
        if (Files.isDirectory(folder.resolve("db"))) {
            // A copy may lack the lock's files, and a server could then start there during the move.
            FolderLock.acquire(folder).close();
        }
        if (StoreFolder.hasLoggedDeliveries(folder)) {
            FileStore.open(folder).close();
        }
        return StoppedFileStore.open(folder, scratch);
    }

    /** Those of a store that keeps them within its folder, which the new one is to replace. */
    private static void copyKeys(Path keys, Path copy) throws IOException {
        if (Files.isDirectory(keys)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(keys, Files::isRegularFile)) {
                for (Path file : files) {
                    Path same = Files.copy(
                            file,
                            StoreFolder.createForOwner(copy).resolve(file.getFileName()),
                            StandardCopyOption.COPY_ATTRIBUTES);
                    try (FileChannel written = FileChannel.open(same)) {
                        written.force(true);
                    }
                }
            }
        }
    }

    private static Path folder(String location) {
        if (location.isEmpty()) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The URL names no folder: use waybill:file:DIR");
        }
        try {
            return Path.of(location).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The store's folder is no path: " + e.getMessage());
        }
    }
}
