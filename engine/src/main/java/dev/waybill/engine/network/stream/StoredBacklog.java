package dev.waybill.engine.network.stream;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Receipts;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.effects.InTransit;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.protocol.Backlog;
import dev.waybill.engine.network.protocol.Backlog.Progress;
import dev.waybill.engine.network.protocol.Loss;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Shipment;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An outgoing queue as a stream's backlog. A message in transit is an entry of a queue beside it, whose correlation key is its
 * position. One thread at a time may use it, and servers that share the store need no lock.
 */
final class StoredBacklog implements Backlog<Consignment> {
    static final int MOST_TRACED = 32;

    private static final String PREFIX = "network/sent/";
    private static final int FORMAT = 1;
    private static final int SHIPMENT_BYTES = 1 << 20;
    private static final long MOST_IN_TRANSIT_BYTES = 64 << 20;

    private final EngineParts engine;
    private final Store store;
    private final Payloads payloads;
    private final LiveQueue waiting;
    private final long inTransit;
    private final String key;

    /** So that a message which arrived just in time is seldom taken for lost. */
    private final LongSupplier graceMillis;

    private long version;
    private List<Entry> front = List.of();

    StoredBacklog(EngineParts engine, LiveQueue waiting, LongSupplier graceMillis) {
        this.graceMillis = graceMillis;
        this.engine = engine;
        this.waiting = waiting;
        store = engine.store();
        payloads = engine.machinery().payloads();
        inTransit = LiveQueue.Role.IN_TRANSIT.idIn(waiting.destination());
        // By name, so that the numbers go on if the queue is deleted and made again.
        key = PREFIX + waiting.origin().name();
    }

    @Override
    public Progress progress() {
        CatalogueEntry entry = store.readCatalogue(key);
        version = CatalogueEntry.versionOf(entry);
        if (entry == null) {
            return Progress.NONE;
        }
        var in = new Decoder(entry.value()).expectVersion(FORMAT, "stream's progress");
        return new Progress(Position.decode(in), Position.decode(in), Position.decode(in));
    }

    @Override
    public int dispatch(Progress progress, Position first) {
        List<Entry> next = upTo(SHIPMENT_BYTES, store.scan(Scan.of(waiting.id()), Shipment.MOST_ITEMS)).stream()
                .takeWhile(entry -> !entry.envelope().isExpired(engine.now()))
                .toList();
        if (next.isEmpty() || store.usage(inTransit).bytes() >= MOST_IN_TRANSIT_BYTES) {
            return 0;
        }
        Member peer = engine.own().required(waiting.origin().node());
        var count = new AtomicInteger();
        commit(store.claimUnbroken(next), (batch, claims) -> {
            for (Claim claim : claims) {
                Payloads.Opened opened = payloads.open(waiting, claim, batch);
                if (opened != null) {
                    Position position = first.plus(count.getAndIncrement());
                    long deadline = opened.stored().deadline();
                    var envelope = new Envelope(
                            0,
                            0,
                            deadline == 0 ? 0 : Math.max(deadline, deadline + graceMillis.getAsLong()),
                            false,
                            null,
                            keyOf(position));
                    batch.move(
                            claim,
                            leaving(peer, claim.entry(), opened).pack(payloads, waiting.destination()),
                            envelope,
                            inTransit);
                }
            }
            record(batch, count.get() == 0 ? progress : progress.withLast(first.plus(count.get() - 1)));
        });
        return count.get();
    }

    @Override
    public boolean holds(Position position) {
        return entryAt(position).isPresent();
    }

    @Override
    public List<Shipment.Item<Consignment>> after(Position position, int most) {
        List<Shipment.Item<Consignment>> items = new ArrayList<>();
        int traced = 0;
        for (Entry entry : upTo(SHIPMENT_BYTES, entriesAfter(position, most))) {
            InTransit sent = read(entry);
            if (sent != null) {
                Consignment load = engine.translation().consignment(sent);
                items.add(new Shipment.Item<>(positionOf(entry), load));
                if (load.isTraced() && ++traced == MOST_TRACED) {
                    break;
                }
            }
        }
        return items;
    }

    @Override
    public List<Position> front(int most) {
        front = upTo(Settlement.BATCH_BYTES, store.scan(Scan.of(inTransit), most));
        return front.stream().map(StoredBacklog::positionOf).toList();
    }

    @Override
    public boolean settle(Progress next, List<Verdict> verdicts) {
        List<Claim> held = store.claimAll(front.subList(0, verdicts.size()));
        if (held.size() < verdicts.size()) {
            held.forEach(claim -> store.release(claim, 0, false));
            return false;
        }
        commit(held, (batch, claims) -> {
            for (int i = 0; i < claims.size(); i++) {
                land(batch, claims.get(i), verdicts.get(i));
            }
            record(batch, next);
        });
        waiting.activity()
                .consumed
                .add(verdicts.stream().filter(Verdict.DELIVERED::equals).count());
        return true;
    }

    @Override
    public void report(Progress next, Loss loss) {
        var batch = new Batch();
        engine.gaps().add(batch, engine.own().name(), waiting.origin(), loss);
        store.commit(record(batch, next)).await();
    }

    /** The entry's number and time are in a backup too, so a restored node makes the same key again. */
    private InTransit leaving(Member peer, Entry entry, Payloads.Opened opened) {
        StoredMessage stored = opened.stored();
        OpaqueKey send = StoredMessage.opaque(new Encoder()
                .putString(stored.message().id())
                .putLong(entry.id())
                .putLong(entry.arrivedAt())
                .toBytes());
        return new InTransit(
                send,
                opened,
                engine.protection()
                        .signFor(
                                peer.id().toString(),
                                stored,
                                engine.translation().messageThere(stored)));
    }

    private void land(Batch batch, Claim claim, Verdict verdict) {
        DestinationDefinition queue = waiting.destination();
        if (verdict.outcome() == Verdict.Outcome.DELIVERED) {
            engine.landings().arrived(batch, queue, claim);
            return;
        }
        DeadLetters.Reason reason =
                switch (verdict.outcome()) {
                    case EXPIRED -> DeadLetters.Reason.REACH_QUEUE_TIMEOUT;
                    case UNKNOWN -> DeadLetters.Reason.OUTCOME_UNKNOWN;
                    default -> DeadLetters.Reason.REFUSED;
                };
        Receipts.Kind receipt =
                switch (verdict.outcome()) {
                    case DENIED -> Receipts.Kind.ACCESS_DENIED;
                    case BAD_SIGNATURE -> Receipts.Kind.BAD_SIGNATURE;
                    case BAD_ENCRYPTION -> Receipts.Kind.BAD_ENCRYPTION;
                    case NOT_TRANSACTIONAL -> Receipts.Kind.NOT_TRANSACTIONAL_MESSAGE;
                    case TOO_LARGE -> Receipts.Kind.QUEUE_EXCEED_QUOTA;
                    case EXPIRED, UNKNOWN -> Receipts.Kind.REACH_QUEUE_TIMEOUT;
                    default -> Receipts.Kind.BAD_DESTINATION_QUEUE;
                };
        engine.landings()
                .failed(
                        batch,
                        queue,
                        claim,
                        reason,
                        receipt,
                        "The node " + queue.address().node() + " says: " + verdict.words());
    }

    private List<Entry> entriesAfter(Position position, int most) {
        Optional<Scan> scan = position.isNone()
                ? Optional.of(Scan.of(inTransit))
                : entryAt(position).map(Scan.of(inTransit)::after);
        return scan.map(rest -> store.scan(rest, most)).orElse(List.of());
    }

    private Optional<Entry> entryAt(Position position) {
        return store.scan(Scan.of(inTransit, keyOf(position)), 1).stream().findFirst();
    }

    /** Null if it is gone, or has just been quarantined. */
    private @Nullable InTransit read(Entry entry) {
        byte[] payload = store.peek(inTransit, entry.id());
        InTransit sent = payload == null ? null : InTransit.unpack(payloads, waiting.destination(), payload);
        if (payload != null && sent == null) {
            Settlement.each(
                    store,
                    store.claimAll(List.of(entry)),
                    (batch, claim) -> engine.landings()
                            .unanswered(
                                    batch, waiting.destination(), claim, Receipts.Kind.PURGED, "it was found altered"));
        }
        return sent;
    }

    private void commit(List<Claim> claims, BiConsumer<Batch, List<Claim>> fill) {
        if (claims.isEmpty()) {
            return;
        }
        try {
            var batch = new Batch();
            fill.accept(batch, claims);
            store.commit(batch).await();
        } catch (RuntimeException | Error e) {
            Settlement.giveBack(store, claims, e);
            throw e;
        }
    }

    private Batch record(Batch batch, Progress progress) {
        var out = new Encoder().putByte(FORMAT);
        Stream.of(progress.last(), progress.settled(), progress.knownGap()).forEach(position -> position.encode(out));
        return batch.change(key, version, out.toBytes());
    }

    /** At least one, however large. */
    private static List<Entry> upTo(long bytes, List<Entry> entries) {
        int count = 0;
        for (long used = 0; count < entries.size(); count++) {
            used += entries.get(count).sizeBytes();
            if (count > 0 && used > bytes) {
                break;
            }
        }
        return entries.subList(0, count);
    }

    private static OpaqueKey keyOf(Position position) {
        return new OpaqueKey(position.run(), position.number());
    }

    private static Position positionOf(Entry entry) {
        OpaqueKey position = requireNonNull(entry.envelope().correlation());
        return new Position(position.high(), position.low());
    }
}
