package dev.waybill.engine.store;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.database.Publication;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queues of entries with a clear envelope and a payload that the store cannot read. Thread-safe, and never harmed by
 * an interrupt. Failures are {@link WaybillException}s. Times are the engine's, in milliseconds since the epoch.
 *
 * <p>A queue is only a number: it exists while it holds entries. Entries are claimed by priority, then in commit
 * order; a commit that was durable before another began comes first. Of the entries in one queue with the same group
 * key, only the oldest is ready, until its removal is durable.
 */
public interface Store extends StoreReader, AutoCloseable {
    /**
     * Applies the batch as a whole. Its entries can be claimed once it is durable.
     *
     * @throws WaybillException {@code CONFLICT} for a stale claim or catalogue version or a key that is taken, and {@code
     *     FULL} for lack of room or quota, with nothing changed and the other claims still held; {@code OUTCOME_UNKNOWN} if it cannot tell
     */
    Commit commit(Batch batch);

    /** Claims the queue's next ready entry, which may have expired. Never waits. */
    @Nullable
    Claim claimNext(long queue);

    /** A store that claims ahead for fast consumers gives those entries back. Never fails. */
    default void noteConsumerGone(long queue) {}

    /** Claims the queue's next ready entries, in order, for a queue whose payloads are small. */
    default List<Claim> claimMany(long queue, int limit) {
        List<Claim> claims = new ArrayList<>();
        for (Claim next; claims.size() < limit && (next = claimNext(queue)) != null; ) {
            claims.add(next);
        }
        return claims;
    }

    /** Claims one entry whatever its state, or returns null if it is gone or held. */
    @Nullable
    Claim claim(long queue, long id);

    /** Claims those of the entries that are there and that nobody holds, in the order given. A failure leaves none claimed. */
    default List<Claim> claimAll(List<Entry> entries) {
        return entries.stream()
                .flatMap(entry -> Stream.ofNullable(claim(entry.queue(), entry.id())))
                .toList();
    }

    /** The same, up to the first that is gone or held, which the rest must not overtake. */
    default List<Claim> claimUnbroken(List<Entry> entries) {
        List<Claim> claims = claimAll(entries);
        int unbroken = 0;
        while (unbroken < claims.size()
                && claims.get(unbroken).entry().id() == entries.get(unbroken).id()) {
            unbroken++;
        }
        claims.subList(unbroken, claims.size()).forEach(claim -> release(claim, 0, false));
        return claims.subList(0, unbroken);
    }

    /** Claims entries of any queue and state that have expired and that nobody holds. */
    List<Claim> claimExpired(long now, int limit);

    /** Adds one delivery and one attempt. The count outlives the process at once, but is not synced. */
    Entry countDelivery(Claim claim);

    /** Sets both counts, for a consumer that is sent messages before it wants them. A kill may leave the counts before. */
    Entry recount(Claim claim, int deliveries, int attempts);

    /**
     * Gives an entry back its place, and ends the claim.
     *
     * @param dueAt when it may be claimed again, or 0 for at once
     * @param refundAttempt whether to take back the attempt that {@link #countDelivery} added
     */
    void release(Claim claim, long dueAt, boolean refundAttempt);

    /** Keeps bytes with an entry until it is removed, in place of any before. They are as durable as its counts. */
    void annotate(Claim claim, byte[] note);

    /** Null if the entry has none, or is gone. */
    byte @Nullable [] note(long queue, long id);

    /** Whether the entry is there, ready, and held by nobody. */
    boolean isAvailable(long queue, long id);

    /** Whether a durable commit has taken the key, and its time is not up. False for one that a prepared batch holds. */
    boolean isKeyTaken(OpaqueKey key);

    /** Counts a queue's entries in any state. */
    long depth(long queue);

    Usage usage(long queue);

    /** Its cost does not grow with the queue's depth. */
    Census census(long queue);

    /** For many queues at one go. Each has a value. */
    default Map<Long, Size> sizes(Collection<Long> queues) {
        return queues.stream()
                .collect(Collectors.toMap(
                        queue -> queue,
                        queue -> new Size(depth(queue), usage(queue).quotaBytes())));
    }

    default Map<Long, Census> censuses(Collection<Long> queues) {
        return queues.stream().collect(Collectors.toMap(queue -> queue, this::census));
    }

    Space space();

    /** An id above those of all entries of this priority so far, and not above that of any later commit's. */
    long nextId(int priority);

    /** A number that rises with commit order across all priorities of a queue, as an id does within one. */
    long commitOrder(Entry entry);

    /** Whether a put of this size would find room just now, in a batch that also removes. */
    boolean hasRoomFor(long bytes);

    /** The queues that hold at least one entry. */
    Set<Long> occupiedQueues();

    /**
     * Durably records a batch without applying it. Through any restarts, its puts stay hidden and its claims, keys and room held,
     * and neither outcome can then be refused. The batch may not change the catalogue.
     */
    void prepare(PreparedBranch branch, Batch batch);

    /** Applies a prepared batch durably. Returns false if there is no such branch. */
    boolean commitPrepared(String branchId);

    /** Durably drops a prepared batch. Returns its claims, for the caller to settle, or null if there is none. */
    @Nullable
    List<Claim> rollbackPrepared(String branchId);

    /** When each branch was prepared, by its id. Only a shared store need know, because the engine knows its own. */
    default Map<String, Instant> preparedTimes() {
        return Map.of();
    }

    /** Null if there is no such branch. */
    @Nullable
    PreparedWork preparedWork(String branchId);

    /**
     * Holds on to every commit that was durable before the call, while work goes on.
     *
     * @throws WaybillException {@code NOT_SUPPORTED}, naming the tool to use, if the store is a database that has its own
     */
    Snapshot snapshot() throws IOException;

    /** Makes ready the entries that are due, finishes commits that nobody awaited, and tidies. Called often. */
    void maintain(long now);

    Peers peers();

    default CallersTransactions callersTransactions() {
        throw new WaybillException(
                ErrorCode.NOT_SUPPORTED,
                "Messages can join a JDBC connection's transaction only if they are kept in its database, and this store is"
                        + " not in one. Use XA, or move it into PostgreSQL with: waybill migrate");
    }

    /** The time that all who share the store agree on. */
    InstantSource clock();

    /** Sets the time by which arrivals are stamped and keys lapse. */
    void setClock(InstantSource clock);

    /** Has a database keep, from now on, what its own functions must check. Called once, while no node changes the catalogue. */
    default void publish(Supplier<Publication> publication) {}

    /** Sets what to tell when an entry is added or given back. The listener must not block or call the store. */
    void setListener(Listener listener);

    /** Makes every commit durable and ends all claims that are not prepared. */
    @Override
    void close();

    interface Listener {
        /** The entry can be claimed: by id, and in its turn if it is ready. */
        void onEntry(Entry entry);

        /** Its put is durable. It comes once for each entry, before {@link #onEntry}. */
        default void onAdded(Entry entry) {}

        /** A shared store would have to read entries to report them, so it gives only {@link #onNews} unless this is true. */
        default boolean followsEntries(long queue) {
            return true;
        }

        /** A shared store's word of commits on any node. It takes the place of {@link #onAdded}. */
        default void onNews(News news) {}

        /** A shared store may have missed some news, so any entry may be ready. */
        default void onNewsLost() {}
    }
}
