package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.ReservedQueues;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What counts against each queue's quota besides its own entries, and against the store's. Callers hold the store's lock. */
final class Quotas {
    private final Map<Long, Long> charged = new HashMap<>();
    private final Map<Long, Long> chargedEntries = new HashMap<>();
    private final Map<Long, Long> prepared = new HashMap<>();
    private long totalBytes;

    Quotas(Database database) {
        database.forEach(Keys.CHARGED, (key, value) -> {
            var in = new Decoder(value);
            charged.put(Keys.number(key, 0), in.getLong());
            addTo(chargedEntries, Keys.number(key, 0), in.hasMore() ? in.getLong() : 0);
        });
    }

    /** The queue has grown or shrunk. */
    void add(long queue, long bytes) {
        totalBytes += ReservedQueues.contains(queue) ? 0 : bytes;
    }

    void count(Changes changes, Entry entry, int difference) {
        long bytes = (long) difference * entry.sizeBytes();
        add(entry.queue(), bytes);
        long payer = entry.envelope().chargedTo();
        if (payer != 0) {
            addTo(charged, payer, bytes);
            Long entries = addTo(chargedEntries, payer, difference);
            if (entries == null) {
                changes.delete(Keys.CHARGED.of(payer));
            } else {
                changes.put(
                        Keys.CHARGED.of(payer),
                        new Encoder(2 * Long.BYTES)
                                .putLong(charged.getOrDefault(payer, 0L))
                                .putLong(entries)
                                .toBytes());
            }
        }
    }

    /** Keeps room for a prepared put, whose commit cannot be refused, or with a negative size gives it up. */
    void reserve(long queue, long bytes) {
        add(queue, bytes);
        addTo(prepared, queue, bytes);
    }

    /** For counting them anew. Returns whether there were any. */
    boolean forgetCharges() {
        boolean any = !charged.isEmpty();
        charged.clear();
        return any;
    }

    long entriesChargedTo(long queue) {
        return chargedEntries.getOrDefault(queue, 0L);
    }

    long totalBytes() {
        return totalBytes;
    }

    long besidesItsOwn(long queue) {
        return charged.getOrDefault(queue, 0L) + prepared.getOrDefault(queue, 0L);
    }

    /** The function gives what counts against a queue's quota now. */
    void requireRoom(Batch batch, LongUnaryOperator used) {
        batch.growthUnderQuotas()
                .forEach((queue, needed) -> requireNonNull(batch.quotas().get(queue))
                        .requireRoom(queue == Batch.ALL_QUEUES ? totalBytes : used.applyAsLong(queue), needed));
    }

    /** A sum of zero is null, and takes no memory. */
    private static @Nullable Long addTo(Map<Long, Long> sums, long queue, long bytes) {
        return sums.compute(queue, (same, old) -> {
            long sum = (old == null ? 0 : old) + bytes;
            return sum == 0 ? null : sum;
        });
    }
}
