package dev.waybill.store.file;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.store.Check;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.StoppedStore;
import java.nio.BufferOverflowException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds a stopped store's keys against each other. Its memory grows with the number of queues, and not of entries. */
final class StoreCheck {
    private final Database database;
    private final Payloads payloads;
    private final StoppedStore.Observer observer;
    private final Map<Long, Counts> depths = new TreeMap<>();
    private final Map<Long, Counts> charges = new TreeMap<>();
    private final Map<Keys, Long> indexKeys = new EnumMap<>(Keys.class);
    private long highestSequence;

    /** The sum of the scrambled ids of shared payloads, each as often as it is used. */
    private long sharing;

    StoreCheck(Database database, Payloads payloads, StoppedStore.Observer observer) {
        this.database = database;
        this.payloads = payloads;
        this.observer = observer;
    }

    void run() {
        each(Keys.READY, Check.PAYLOADS, this::checkEntry);
        each(Keys.WAITING, Check.PAYLOADS, this::checkEntry);
        each(Keys.BRANCH, Check.BRANCHES, this::checkBranch);
        compare(
                Keys.DEPTH,
                depths,
                "what %s holds",
                count -> List.of(
                        count.entries, count.bytes, count.scheduled, count.retrying, count.blocked, count.charging));
        compare(Keys.CHARGED, charges, "the dead letters of %s", count -> List.of(count.bytes, count.entries));
        checkSharers();
        checkIndexSizes();
        if (new Totals(database).peekSequence() <= highestSequence) {
            observer.fault(
                    Check.COUNTS, "The next sequence number is in use, so a new message would overwrite another.");
        }
    }

    private void checkEntry(byte[] key, byte[] value) {
        Slot slot = Slot.decode(key, value);
        Entry entry = slot.entry;
        depths.computeIfAbsent(entry.queue(), queue -> new Counts()).add(entry, 1);
        if (entry.envelope().chargedTo() != 0) {
            charges.computeIfAbsent(entry.envelope().chargedTo(), queue -> new Counts())
                    .add(entry, 1);
        }
        highestSequence = Math.max(highestSequence, Ids.sequence(entry.id()));
        if (!Arrays.equals(key, slot.key())) {
            observer.fault(Check.INDEXES, describe(entry) + " is not filed under its state.");
        }
        checkIndexes(entry);
        if (slot.noteBytes > 0) {
            requireIndexed(entry, Keys.NOTE, entry.queue(), entry.id());
        }
        byte[] payload = use(slot.content, 1);
        if (payload == null) {
            observer.fault(Check.PAYLOADS, describe(entry) + " lacks its payload, or a part of it.");
        } else {
            observer.entry(entry, payload);
        }
    }

    private void checkIndexes(Entry entry) {
        Envelope envelope = entry.envelope();
        long queue = entry.queue();
        if (entry.state() == Entry.State.DELAYED) {
            requireIndexed(entry, Keys.DUE, envelope.dueAt(), queue, entry.id());
        }
        if (envelope.expiresAt() != 0) {
            requireIndexed(entry, Keys.EXPIRY, envelope.expiresAt(), queue, entry.id());
        }
        OpaqueKey correlation = envelope.correlation();
        if (correlation != null) {
            requireIndexed(entry, Keys.CORRELATION, queue, correlation.high(), correlation.low(), entry.id());
        }
        OpaqueKey group = envelope.group();
        if (group != null && entry.state() == Entry.State.BLOCKED) {
            requireIndexed(entry, Keys.BLOCKED, queue, group.high(), group.low(), Ids.sequence(entry.id()));
        } else if (group != null) {
            requireIndexed(entry, Keys.GROUP, queue, group.high(), group.low());
        }
    }

    private void requireIndexed(Entry entry, Keys index, long... numbers) {
        if (database.get(index.of(numbers)) == null) {
            observer.fault(Check.INDEXES, describe(entry) + " is missing from the index " + index + ".");
        } else {
            indexKeys.merge(index, 1L, Long::sum);
        }
    }

    /** A key too many would hold a group up for ever, or name an entry that is gone. */
    private void checkIndexSizes() {
        for (Keys index : List.of(Keys.DUE, Keys.EXPIRY, Keys.CORRELATION, Keys.GROUP, Keys.BLOCKED, Keys.NOTE)) {
            var stored = new AtomicLong();
            each(index, Check.INDEXES, (key, value) -> stored.incrementAndGet());
            long used = indexKeys.getOrDefault(index, 0L);
            if (stored.get() != used) {
                observer.fault(
                        Check.INDEXES, "The index %s has %d keys for %d entries.".formatted(index, stored.get(), used));
            }
        }
    }

    private void checkBranch(byte[] key, byte[] value) {
        var branch = StoredBranch.decode(value);
        for (StoredBranch.Put put : branch.puts()) {
            if (use(put.content(), put.queues().size()) == null) {
                observer.fault(Check.BRANCHES, "A message that branch " + Keys.text(key) + " sends lacks its payload.");
            }
        }
        for (StoredBranch.Remove remove : branch.removes()) {
            if (StoppedFileStore.find(database, remove.queue(), remove.id()).isEmpty()) {
                observer.fault(
                        Check.BRANCHES,
                        "Branch %s holds entry %d of %s, which is missing."
                                .formatted(Keys.text(key), remove.id(), observer.nameOf(remove.queue())));
            }
        }
    }

    /** Gives the payload if it is whole. */
    private byte @Nullable [] use(Content content, int entries) {
        highestSequence = Math.max(highestSequence, content.payloadId());
        sharing += content.shared() ? entries * scrambled(content.payloadId()) : 0;
        byte[] payload = payloads.read(content);
        return payload != null && payload.length == content.sizeBytes() ? payload : null;
    }

    private void checkSharers() {
        each(
                Keys.SHARERS,
                Check.COUNTS,
                (key, value) -> sharing -= new Decoder(value).getInt() * scrambled(Keys.number(key, 0)));
        if (sharing != 0) {
            observer.fault(Check.COUNTS, "A payload that subscriptions share is not counted as often as it is used.");
        }
    }

    /** An older format's value has only the first of the numbers. */
    private void compare(Keys kind, Map<Long, Counts> counted, String subject, Function<Counts, List<Long>> numbers) {
        Map<Long, List<Long>> stored = new TreeMap<>();
        each(kind, Check.COUNTS, (key, value) -> {
            List<Long> values = new ArrayList<>();
            var in = new Decoder(value);
            do {
                values.add(in.getLong());
            } while (in.hasMore());
            stored.put(Keys.number(key, 0), values);
        });
        counted.keySet().forEach(queue -> stored.putIfAbsent(queue, numbers.apply(new Counts())));
        stored.forEach((queue, says) -> {
            List<Long> all = numbers.apply(counted.getOrDefault(queue, new Counts()));
            List<Long> found = all.subList(0, Math.min(all.size(), says.size()));
            if (!says.equals(found)) {
                observer.fault(
                        Check.COUNTS,
                        "The counts of %s are %s, but the entries add up to %s."
                                .formatted(subject.formatted(observer.nameOf(queue)), says, found));
            }
        });
    }

    private void each(Keys kind, Check check, BiConsumer<byte[], byte[]> visitor) {
        database.forEach(kind, (key, value) -> {
            try {
                visitor.accept(key, value);
            } catch (WaybillException
                    | IndexOutOfBoundsException
                    | IllegalArgumentException
                    | BufferOverflowException e) {
                observer.fault(
                        check,
                        "The %s record %s is malformed: %s"
                                .formatted(kind, HexFormat.of().formatHex(key), e.getMessage()));
            }
        });
    }

    private String describe(Entry entry) {
        return "Entry " + entry.id() + " of " + observer.nameOf(entry.queue());
    }

    private static long scrambled(long id) {
        return new SplittableRandom(id).nextLong();
    }
}
