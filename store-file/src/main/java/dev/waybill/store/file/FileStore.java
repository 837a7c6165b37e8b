package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.NoPeers;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.PreparedWork;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.Space;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import dev.waybill.store.file.Writer.Safeguard;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The {@link Store} in a folder. It checks each request in full before it changes anything. */
final class FileStore implements Store {
    /** Many entries that fall due together are readied in turns, so that others get the lock in between. */
    private static final int DUE_PER_WRITE = 1000;

    private static final int LAPSED_KEYS_PER_WRITE = 5000;
    private static final long TIDY_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Peers peers = new NoPeers();
    private final StoreFolder folder;
    private final Database database;
    private final Totals totals;
    private final Payloads payloads;
    private final ExpressMemory expressMemory;
    private final DiskReserve diskReserve;
    private final Quotas quotas;
    private final Notes notes;
    private final UniqueKeys uniqueKeys;
    private final Entries entries;
    private final PreparedBatches prepared;
    private final StoredCatalogue catalogue;
    private final Deliveries deliveries;
    private final Writer writer;
    private final Reclaimer reclaimer;

    /** The ticket of the last put whose caller may go on before it is durable. */
    private final AtomicLong lastPutAhead = new AtomicLong();

    private volatile long tidiedAtNanos = System.nanoTime();
    private volatile InstantSource clock = InstantSource.fixed(Instant.EPOCH);
    private boolean closed;

    private FileStore(
            StoreFolder folder, Database database, long expressLimitBytes, long headLimitBytes, long diskReserveBytes)
            throws IOException {
        this.folder = folder;
        this.database = database;
        totals = new Totals(database);
        payloads = new Payloads(database, totals);
        expressMemory = new ExpressMemory(expressLimitBytes);
        diskReserve = new DiskReserve(folder.path(), database, diskReserveBytes);
        quotas = new Quotas(database);
        notes = new Notes(database, totals, expressMemory);
        uniqueKeys = new UniqueKeys(database, totals);
        entries = new Entries(database, totals, payloads, expressMemory, new HeadMemory(headLimitBytes), quotas, notes);
        writer = new Writer(database, totals, entries);
        deliveries = new Deliveries(folder.deliveryLog(), entries, writer);
        prepared = new PreparedBatches(database, entries, payloads, quotas, uniqueKeys);
        catalogue = new StoredCatalogue(database, totals);
        reclaimer = new Reclaimer(database, RocksOptions.writeBufferBytes(folder.path()));
    }

    static FileStore open(Path path) {
        return open(path, Limits.EXPRESS_BYTES, HeadMemory.defaultLimitBytes(), DiskReserve::defaultWorkingBytes);
    }

    static FileStore open(
            Path path, long expressLimitBytes, long headLimitBytes, ToLongFunction<Path> diskReserveBytes) {
        Path absolute = path.toAbsolutePath().normalize();
        try {
            StoreFolder folder = StoreFolder.open(absolute);
            Database database = null;
            try {
                database = Database.open(folder);
                Upgrade.keepCheckpoint(folder, database);
                folder.recordFormat();
                Recount.run(database);
                database.ballast().tend();
                return new FileStore(
                        folder, database, expressLimitBytes, headLimitBytes, diskReserveBytes.applyAsLong(absolute));
            } catch (IOException | RuntimeException | Error e) {
                try (folder) {
                    if (database != null) {
                        database.close();
                    }
                }
                throw e;
            }
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.STORE_UNAVAILABLE, "The store in " + absolute + " cannot be opened: " + e, e);
        }
    }

    @Override
    public Commit commit(Batch batch) {
        database.ballast().requireRoomToWrite();
        // A line in the delivery log could outlive an earlier put, such as of the copy that its message was sent on as.
        if (batch.isLoneRemoval() && !batch.willBeAwaited() && writer.isDurable(lastPutAhead.get())) {
            Claim claim = batch.removes().get(0);
            return writer.follow(writer.locked(() -> deliveries.acknowledge(current(claim).slot)), Safeguard.LOG);
        }
        long now = clock.millis();
        long ticket = writer.locked(() -> {
            List<FileClaim> removes = current(batch.removes());
            batch.catalogueChanges().forEach(catalogue::requireExpectedVersion);
            requireKeysAndQuota(batch, now);
            expressMemory.requireRoom(batch.puts(), removes);
            diskReserve.take(newBytes(batch, put -> !Payloads.fitsMemory(put)), !removes.isEmpty());
            return writer.commit(changes -> {
                removes.forEach(claim -> entries.remove(changes, claim.slot));
                for (Batch.Put put : batch.puts()) {
                    Content content = Payloads.fitsMemory(put) ? Payloads.inMemory(put) : payloads.write(changes, put);
                    put.queues().forEach(queue -> entries.put(changes, content, put.payload(), queue, now));
                }
                uniqueKeys.take(changes, batch.uniqueKeys());
                batch.catalogueChanges().forEach(change -> catalogue.apply(changes, change));
            });
        });
        if (!batch.willBeAwaited() && !batch.puts().isEmpty()) {
            lastPutAhead.accumulateAndGet(ticket, Math::max);
        }
        return writer.follow(ticket, batch.willBeAwaited() ? Safeguard.NONE : Safeguard.WRITE);
    }

    @Override
    public @Nullable Claim claimNext(long queue) {
        FileClaim claim = writer.locked(() -> entries.claim(entries.head(queue).firstReady()));
        if (claim != null && claim.mustReadDisk()) {
            readAhead(claim.slot);
        }
        return claim;
    }

    @Override
    public @Nullable Claim claim(long queue, long id) {
        return writer.locked(() -> entries.claim(entries.head(queue).find(id)));
    }

    @Override
    public List<Claim> claimExpired(long now, int limit) {
        return writer.locked(() -> entries.claimExpired(now, limit));
    }

    @Override
    public Entry countDelivery(Claim claim) {
        return writer.locked(() -> {
            Slot slot = current(claim).slot;
            return deliveries.count(slot, slot.entry.deliveries() + 1, slot.entry.attempts() + 1);
        });
    }

    @Override
    public Entry recount(Claim claim, int delivered, int attempts) {
        return writer.locked(() -> deliveries.count(current(claim).slot, delivered, attempts));
    }

    @Override
    public void release(Claim claim, long dueAt, boolean refundAttempt) {
        writer.runLocked(() -> {
            Slot slot = current(claim).slot;
            Entry released = released(slot.entry, dueAt, refundAttempt);
            if (slot.countsOnlyLogged || !released.equals(slot.entry)) {
                writer.writeUnsynced(changes -> entries.update(changes, slot, released));
            }
            slot.claim = null;
            entries.letGoIfFree(slot);
        });
    }

    @Override
    public void annotate(Claim claim, byte[] note) {
        writer.runLocked(() -> {
            Slot slot = current(claim).slot;
            writer.writeUnsynced(changes -> notes.write(changes, slot, note));
        });
    }

    @Override
    public byte @Nullable [] note(long queue, long id) {
        return writer.locked(() -> {
            Slot slot = entries.head(queue).find(id);
            return slot == null ? null : notes.read(slot);
        });
    }

    @Override
    public boolean isAvailable(long queue, long id) {
        return writer.locked(() -> {
            Slot slot = entries.head(queue).find(id);
            return slot != null && !slot.isHeld() && slot.entry.state() == Entry.State.READY;
        });
    }

    @Override
    public boolean isKeyTaken(OpaqueKey key) {
        boolean taken = writer.locked(() -> uniqueKeys.isTaken(key, clock.millis()));
        if (taken) {
            // Or a power cut could lose the first message, after its repeat was dropped.
            writer.awaitDurable(writer.lastCommit());
        }
        return taken;
    }

    @Override
    public List<Entry> scan(Scan scan, int limit) {
        return writer.locked(() -> entries.scan(scan, limit));
    }

    @Override
    public byte @Nullable [] peek(long queue, long id) {
        Slot slot = writer.locked(() -> entries.head(queue).find(id));
        byte[] atHand = slot == null ? null : slot.payload;
        return slot == null || atHand != null ? atHand : payloads.read(slot.content);
    }

    @Override
    public long depth(long queue) {
        return writer.locked(() -> entries.depth(queue));
    }

    @Override
    public Usage usage(long queue) {
        return writer.locked(() -> entries.usage(queue));
    }

    @Override
    public Census census(long queue) {
        return writer.locked(() -> entries.census(queue));
    }

    @Override
    public Space space() {
        if (database.handle().isAwaitingRoom()) {
            // Whoever waits may hold the lock.
            return diskReserve.spaceWhileExhausted();
        }
        return diskReserve.space(writer.locked(quotas::totalBytes));
    }

    @Override
    public long nextId(int priority) {
        return Ids.of(priority, writer.locked(totals::peekSequence));
    }

    @Override
    public long commitOrder(Entry entry) {
        return Ids.sequence(entry.id());
    }

    @Override
    public boolean hasRoomFor(long bytes) {
        return writer.locked(() -> diskReserve.tryTake(bytes, true));
    }

    @Override
    public Set<Long> occupiedQueues() {
        return writer.locked(entries::occupiedQueues);
    }

    @Override
    public void prepare(PreparedBranch branch, Batch batch) {
        if (!batch.catalogueChanges().isEmpty()) {
            throw new IllegalArgumentException("A prepared batch cannot change the catalogue");
        }
        database.ballast().requireRoomToWrite();
        long ticket = writer.locked(() -> {
            if (prepared.contains(branch.id())) {
                throw new WaybillException(ErrorCode.CONFLICT, "Branch " + branch.id() + " is prepared already");
            }
            List<FileClaim> removes = current(batch.removes());
            requireKeysAndQuota(batch, clock.millis());
            diskReserve.take(newBytes(batch, put -> true), !removes.isEmpty());
            return writer.commit(changes -> prepared.prepare(changes, branch, batch, removes));
        });
        writer.follow(ticket, Safeguard.NONE).await();
    }

    @Override
    public boolean commitPrepared(String branchId) {
        return finishPrepared(branchId, changes -> prepared.commit(changes, branchId, clock.millis()));
    }

    @Override
    public @Nullable List<Claim> rollbackPrepared(String branchId) {
        List<Claim> claims = new ArrayList<>();
        return finishPrepared(branchId, changes -> claims.addAll(prepared.rollback(changes, branchId))) ? claims : null;
    }

    @Override
    public List<PreparedBranch> preparedBranches() {
        return writer.locked(prepared::list);
    }

    @Override
    public @Nullable PreparedWork preparedWork(String branchId) {
        return writer.locked(() -> prepared.workOf(branchId));
    }

    @Override
    public @Nullable CatalogueEntry readCatalogue(String key) {
        return writer.locked(() -> catalogue.read(key));
    }

    @Override
    public List<CatalogueEntry> listCatalogue(String keyPrefix) {
        return writer.locked(() -> catalogue.list(keyPrefix));
    }

    @Override
    public Snapshot snapshot() throws IOException {
        writer.runLocked(deliveries::save);
        writer.awaitDurable(writer.lastCommit());
        return FolderSnapshot.take(folder, database);
    }

    @Override
    public void maintain(long now) {
        if (database.ballast().tend() && !database.handle().isAwaitingRoom()) {
            tidy(now);
        }
    }

    private void tidy(long now) {
        writer.runLocked(deliveries::save);
        long lastCommit = writer.lastCommit();
        writer.awaitDurable(lastCommit);
        int readied;
        do {
            readied = writer.locked(() -> readyDue(now));
        } while (readied == DUE_PER_WRITE);
        writer.runLocked(
                () -> writer.writeUnsynced(changes -> uniqueKeys.deleteLapsed(changes, now, LAPSED_KEYS_PER_WRITE)));
        if (System.nanoTime() - tidiedAtNanos >= TIDY_INTERVAL_NANOS) {
            tidiedAtNanos = System.nanoTime();
            writer.forceSyncMark();
            writer.runLocked(entries::freeMemory);
            writer.runLocked(diskReserve::review);
            reclaimer.consider(writer.locked(totals::liveBytes), lastCommit, diskReserve.isShort());
        }
    }

    @Override
    public Peers peers() {
        return peers;
    }

    @Override
    public InstantSource clock() {
        return InstantSource.system();
    }

    @Override
    public void setClock(InstantSource source) {
        clock = source;
    }

    @Override
    public void setListener(Listener listener) {
        writer.runLocked(() -> entries.setListener(listener));
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // Closing needs the ballast's room, and must not wait for more.
        database.handle().stopAwaitingRoom();
        database.ballast().release();
        try (folder;
                deliveries;
                reclaimer) {
            writer.close(deliveries::save);
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.STORE_UNAVAILABLE, "The store in " + folder.path() + " did not close cleanly: " + e, e);
        }
    }

    private void requireKeysAndQuota(Batch batch, long now) {
        uniqueKeys.requireFree(batch.uniqueKeys().keySet(), now);
        quotas.requireRoom(batch, queue -> entries.usage(queue).quotaBytes());
    }

    /** The lock is free while the disk is read. */
    private void readAhead(Slot claimed) {
        try {
            ReadAhead run = writer.locked(
                    () -> entries.head(claimed.entry.queue()).laneOf(claimed).toReadAhead());
            if (run.read(database)) {
                writer.runLocked(run::handOver);
            }
        } catch (WaybillException ignored) {
            // The claim that needs the payload meets the fault again, and reports it.
        }
    }

    private int readyDue(long now) {
        List<Slot> due = new ArrayList<>();
        writer.writeUnsynced(changes -> due.addAll(entries.readyDue(changes, now, DUE_PER_WRITE)));
        due.forEach(entries::letGoIfFree);
        return due.size();
    }

    private boolean finishPrepared(String branchId, Consumer<Changes> outcome) {
        long ticket = writer.locked(() -> prepared.contains(branchId) ? writer.commit(outcome) : 0);
        writer.follow(ticket, Safeguard.NONE).await();
        return ticket != 0;
    }

    private static Entry released(Entry entry, long dueAt, boolean refundAttempt) {
        Entry counted = refundAttempt ? entry.withCounts(entry.deliveries(), entry.attempts() - 1) : entry;
        if (dueAt == 0) {
            return counted;
        }
        boolean blocked = entry.state() == Entry.State.BLOCKED;
        return counted.withDueAt(dueAt).withState(blocked ? Entry.State.BLOCKED : Entry.State.DELAYED);
    }

    private static long newBytes(Batch batch, Predicate<Batch.Put> onDisk) {
        long bytes = (long) batch.uniqueKeys().size() * UniqueKeys.KEY_BYTES;
        for (Batch.Put put : batch.puts()) {
            if (!put.moved() && onDisk.test(put)) {
                bytes += put.payload().length + (long) put.queues().size() * Entries.ENTRY_OVERHEAD_BYTES;
            }
        }
        return bytes;
    }

    private List<FileClaim> current(List<Claim> claims) {
        List<FileClaim> checked = new ArrayList<>(claims.size());
        claims.forEach(claim -> checked.add(current(claim)));
        if (checked.size() > 1 && new HashSet<>(checked).size() < checked.size()) {
            throw new IllegalArgumentException("A batch removes one entry twice");
        }
        return checked;
    }

    private FileClaim current(Claim claim) {
        if (claim instanceof FileClaim own && own.isCurrentIn(payloads)) {
            return own;
        }
        throw new WaybillException(ErrorCode.CONFLICT, "The claim on a message has ended");
    }
}
