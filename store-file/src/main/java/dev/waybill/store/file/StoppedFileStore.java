package dev.waybill.store.file;

import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.LeavingStore;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.StoppedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a store of any format that this release knows, straight from its keys and with no migration. */
final class StoppedFileStore implements StoppedStore, LeavingStore {
    private final StoreFolder folder;
    private final Database database;
    private final StoredCatalogue catalogue;
    private final Payloads payloads;
    private final Retirement retirement;
    private final boolean wasRetired;

    private StoppedFileStore(StoreFolder folder, Database database) {
        this.folder = folder;
        this.database = database;
        var totals = new Totals(database);
        catalogue = new StoredCatalogue(database, totals);
        payloads = new Payloads(database, totals);
        retirement = new Retirement(folder.path());
        wasRetired = retirement.isMoving();
    }

    static StoppedFileStore open(Path path, Path scratch) throws IOException {
        StoreFolder folder = StoreFolder.openToRead(path);
        Database database = null;
        try {
            database = Database.openToRead(folder, scratch);
            database.verifyChecksums();
            return new StoppedFileStore(folder, database);
        } catch (IOException | RuntimeException | Error e) {
            try (folder) {
                if (database != null) {
                    database.close();
                }
            }
            throw e;
        }
    }

    @Override
    public void check(Observer observer) {
        new StoreCheck(database, payloads, observer).run();
    }

    @Override
    public void copyTo(Sink sink) {
        catalogue.list("").forEach(sink::definition);
        new StoredContents(database, payloads).copyTo(sink, preparedBranches());
    }

    @Override
    public void retire() throws IOException {
        // Beside no FORMAT, what an upgrade left of it would look like a creation that is to be begun afresh.
        Files.deleteIfExists(folder.creating());
        if (!wasRetired) {
            retirement.begin();
        }
    }

    @Override
    public boolean wasRetired() {
        return wasRetired;
    }

    @Override
    public String markMoved() throws IOException {
        retirement.finish();
        return retirement.wayBack();
    }

    @Override
    public List<Entry> scan(Scan scan, int limit) {
        long queue = scan.queue();
        long fromId = Ids.firstIn(scan);
        long endId = Ids.firstPast(scan);
        if (scan.correlation() != null) {
            return new Correlations(database)
                    .ids(queue, scan.correlation(), fromId, endId, limit, id -> true).stream()
                            .flatMap(id -> find(database, queue, id).stream())
                            .map(slot -> slot.entry)
                            .toList();
        }
        List<Entry> found = new ArrayList<>();
        for (Keys kind : List.of(Keys.READY, Keys.WAITING)) {
            long most = (long) found.size() + limit;
            database.scan(
                    kind.of(queue, fromId),
                    kind.of(queue, endId),
                    (key, value) -> found.add(Slot.decode(key, value).entry) && found.size() < most);
        }
        return found.stream()
                .sorted(Comparator.comparingLong(Entry::id))
                .limit(limit)
                .toList();
    }

    @Override
    public byte @Nullable [] peek(long queue, long id) {
        return find(database, queue, id)
                .map(slot -> payloads.read(slot.content))
                .orElse(null);
    }

    @Override
    public List<PreparedBranch> preparedBranches() {
        List<PreparedBranch> branches = new ArrayList<>();
        database.forEach(Keys.BRANCH, (key, value) -> {
            String id = Keys.text(key);
            boolean restored = database.get(Keys.BRANCH_RESTORED.of(id)) != null;
            branches.add(new PreparedBranch(id, StoredBranch.decode(value).owner(), restored));
        });
        return branches;
    }

    @Override
    public @Nullable CatalogueEntry readCatalogue(String key) {
        return catalogue.read(key);
    }

    @Override
    public List<CatalogueEntry> listCatalogue(String keyPrefix) {
        return catalogue.list(keyPrefix);
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            database.close();
        }
    }

    static Optional<Slot> find(Database database, long queue, long id) {
        return Stream.of(Keys.READY.of(queue, id), Keys.WAITING.of(queue, id))
                .flatMap(key -> Stream.ofNullable(database.get(key)).map(value -> Slot.decode(key, value)))
                .findFirst();
    }
}
