package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.PreparedWork;
import dev.waybill.store.file.StoredBranch.Put;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Batches between prepare and their outcome: payloads written, entries not yet made. Callers hold the lock. */
final class PreparedBatches {
    private final Map<String, Prepared> byId = new LinkedHashMap<>();
    private final Entries entries;
    private final Payloads payloads;
    private final Quotas quotas;
    private final UniqueKeys uniqueKeys;

    private record Prepared(
            PreparedBranch branch, List<Put> puts, List<FileClaim> removes, Map<OpaqueKey, Long> keys) {}

    /** Takes up the claims of the batches that were prepared before the restart. */
    PreparedBatches(Database database, Entries entries, Payloads payloads, Quotas quotas, UniqueKeys uniqueKeys) {
        this.quotas = quotas;
        this.uniqueKeys = uniqueKeys;
        this.entries = entries;
        this.payloads = payloads;
        database.forEach(Keys.BRANCH, (key, value) -> {
            String id = Keys.text(key);
            boolean restored = database.get(Keys.BRANCH_RESTORED.of(id)) != null;
            remember(resume(
                    id,
                    restored,
                    StoredBranch.decode(value),
                    UniqueKeys.decode(database.get(Keys.BRANCH_KEYS.of(id)))));
        });
    }

    boolean contains(String branchId) {
        return byId.containsKey(branchId);
    }

    List<PreparedBranch> list() {
        return byId.values().stream().map(Prepared::branch).toList();
    }

    @Nullable
    PreparedWork workOf(String branchId) {
        Prepared prepared = byId.get(branchId);
        return prepared == null
                ? null
                : new PreparedWork(
                        count(prepared.puts().stream().flatMap(put -> put.queues().stream())),
                        count(prepared.removes().stream()
                                .map(claim -> claim.entry().queue())));
    }

    private static Map<Long, Long> count(Stream<Long> queues) {
        return queues.collect(Collectors.groupingBy(queue -> queue, Collectors.counting()));
    }

    void prepare(Changes changes, PreparedBranch branch, Batch batch, List<FileClaim> removes) {
        List<Put> written = new ArrayList<>();
        for (Batch.Put put : batch.puts()) {
            written.add(new Put(payloads.write(changes, put), put.queues()));
        }
        var prepared = new Prepared(branch, written, removes, batch.uniqueKeys());
        if (!prepared.keys().isEmpty()) {
            changes.put(Keys.BRANCH_KEYS.of(branch.id()), UniqueKeys.encode(prepared.keys()));
        }
        changes.put(Keys.BRANCH.of(branch.id()), encode(prepared));
        remember(prepared);
    }

    void commit(Changes changes, String branchId, long now) {
        Prepared prepared = take(changes, branchId);
        prepared.removes().forEach(claim -> entries.remove(changes, claim.slot));
        for (Put put : prepared.puts()) {
            put.queues().forEach(queue -> entries.put(changes, put.content(), null, queue, now));
        }
        uniqueKeys.take(changes, prepared.keys());
    }

    List<Claim> rollback(Changes changes, String branchId) {
        Prepared prepared = take(changes, branchId);
        prepared.puts().forEach(put -> payloads.delete(changes, put.content()));
        prepared.removes().forEach(claim -> claim.prepared = false);
        return List.copyOf(prepared.removes());
    }

    private void remember(Prepared prepared) {
        prepared.removes().forEach(claim -> claim.prepared = true);
        reserveRoom(prepared, 1);
        uniqueKeys.hold(prepared.keys().keySet());
        byId.put(prepared.branch().id(), prepared);
    }

    private Prepared take(Changes changes, String branchId) {
        changes.delete(Keys.BRANCH.of(branchId));
        Prepared prepared = requireNonNull(byId.remove(branchId));
        if (!prepared.keys().isEmpty()) {
            changes.delete(Keys.BRANCH_KEYS.of(branchId));
        }
        if (prepared.branch().restored()) {
            changes.delete(Keys.BRANCH_RESTORED.of(branchId));
        }
        reserveRoom(prepared, -1);
        uniqueKeys.letGo(prepared.keys().keySet());
        return prepared;
    }

    private void reserveRoom(Prepared prepared, long sign) {
        for (Put put : prepared.puts()) {
            put.queues()
                    .forEach(queue -> quotas.reserve(queue, sign * put.content().sizeBytes()));
        }
    }

    private static byte[] encode(Prepared prepared) {
        var out = new Encoder().putString(prepared.branch().owner());
        out.putInt(prepared.puts().size());
        for (Put put : prepared.puts()) {
            put.content().encode(out, put.content().envelope());
            out.putInt(put.queues().size());
            put.queues().forEach(out::putLong);
        }
        for (FileClaim claim : prepared.removes()) {
            // An entry in memory will not be there after a restart.
            if (claim.slot.isOnDisk()) {
                out.putLong(claim.entry().queue()).putLong(claim.entry().id());
            }
        }
        return out.toBytes();
    }

    private Prepared resume(String branchId, boolean restored, StoredBranch stored, Map<OpaqueKey, Long> keys) {
        List<FileClaim> removes = new ArrayList<>();
        for (StoredBranch.Remove remove : stored.removes()) {
            FileClaim claim = entries.claim(entries.head(remove.queue()).find(remove.id()));
            if (claim == null) {
                throw new WaybillException(
                        ErrorCode.STORE_DAMAGED, "A message that prepared branch " + branchId + " holds is missing");
            }
            removes.add(claim);
        }
        return new Prepared(new PreparedBranch(branchId, stored.owner(), restored), stored.puts(), removes, keys);
    }
}
