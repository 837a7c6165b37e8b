package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.Store;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;

/**
 * Builds a store from a snapshot or a salvage in a folder within its place, and moves it up when it is whole, {@code FORMAT} last.
 * The place itself is not replaced, because it may be a mount point or hold the keys.
 */
final class Restoration {
    private final Path place;
    private final Path staging;

    Restoration(Path place) {
        this.place = place;
        staging = place.resolve(StoreFolder.RESTORING);
    }

    void run(Snapshot.Source snapshot, Consumer<Store> finish) throws IOException {
        requireVacant();
        try (var in = new DataInputStream(new BufferedInputStream(snapshot.open()))) {
            FolderSnapshot.Header header = FolderSnapshot.Header.read(in);
            StoreFolder.requireKnownFormat(header.format(), "The backup");
            build(
                    folder -> {
                        FolderSnapshot.unpack(in, StoreFolder.createForOwner(StoreFolder.databaseIn(folder)));
                        StoreFolder.seal(folder, header.format(), header.sequence());
                    },
                    finish);
        }
    }

    interface Builder {
        /** Leaves a closed store in the folder. */
        void buildIn(Path folder) throws IOException;
    }

    void build(Builder builder, Consumer<Store> finish) throws IOException {
        requireVacant();
        boolean isNewFolder = Files.notExists(place);
        StoreFolder.createForOwner(place);
        FolderLock lock = FolderLock.acquire(place);
        try (lock) {
            requireVacant();
            try {
                clear();
                builder.buildIn(staging);
                markBranches();
                try (Store store = FileStore.open(staging)) {
                    finish.accept(store);
                }
            } catch (IOException | RuntimeException | Error e) {
                StoreFolder.deleteTree(isNewFolder ? place : staging);
                throw e;
            }
            publish();
        }
    }

    private void requireVacant() {
        if (Files.exists(place.resolve("FORMAT")) || (Files.exists(place.resolve("db")) && Files.notExists(staging))) {
            throw new WaybillException(
                    ErrorCode.CONFLICT,
                    place
                            + " holds a store, which a restore never replaces. Stop its server, and move that folder away.");
        }
    }

    /** Removes what a restore that was killed has left, and an earlier store's counts. */
    private void clear() throws IOException {
        for (Path leftover : List.of(
                place.resolve("db"), place.resolve("SYNCED"), place.resolve(StoreFolder.DELIVERY_LOG), staging)) {
            StoreFolder.deleteTree(leftover);
        }
    }

    private void markBranches() throws IOException {
        try (StoreFolder folder = StoreFolder.open(staging);
                Database database = Database.open(folder)) {
            var changes = new Changes();
            database.forEach(
                    Keys.BRANCH, (key, value) -> changes.put(Keys.BRANCH_RESTORED.of(Keys.text(key)), new byte[0]));
            database.write(changes);
            database.sync();
        }
    }

    private void publish() throws IOException {
        StoreFolder.syncDirectory(staging.resolve("db"));
        for (String name : List.of("db", "SYNCED", "FORMAT")) {
            Files.move(staging.resolve(name), place.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            StoreFolder.syncDirectory(place);
        }
        StoreFolder.syncDirectory(place.resolve(".."));
        StoreFolder.deleteTree(staging);
    }
}
