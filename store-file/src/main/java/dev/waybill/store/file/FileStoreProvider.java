package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.LeavingStore;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.StoppedStore;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Opens {@code waybill:file:DIR}. */
public final class FileStoreProvider implements StoreProvider {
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
        Path folder = folder(location).toAbsolutePath().normalize();
        return folder.endsWith("store") ? folder.resolveSibling("keys") : folder.resolve("keys");
    }

    @Override
    public void restore(String location, Snapshot.Source snapshot, Consumer<Store> finish) throws IOException {
        new Restoration(folder(location).toAbsolutePath().normalize()).run(snapshot, finish);
    }

    @Override
    public StoppedStore openStopped(String location, Path scratch) throws IOException {
        return StoppedFileStore.open(folder(location).toAbsolutePath().normalize(), scratch);
    }

    @Override
    public boolean exists(String location) {
        return Files.isDirectory(folder(location));
    }

    @Override
    public LeavingStore openToLeave(String location, Path scratch) throws IOException {
        Path folder = folder(location).toAbsolutePath().normalize();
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

    private static Path folder(String location) {
        if (location.isEmpty()) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The URL names no folder: use waybill:file:DIR");
        }
        try {
            return Path.of(location);
        } catch (InvalidPathException e) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The store's folder is no path: " + e.getMessage());
        }
    }
}
