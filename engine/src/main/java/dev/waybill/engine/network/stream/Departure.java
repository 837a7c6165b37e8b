package dev.waybill.engine.network.stream;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.protocol.Answer;
import dev.waybill.engine.network.protocol.Dispatcher;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Shipment;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.Secrets;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One outgoing queue at work: its stream, the route that this is on, and what last went wrong. Thread-safe. */
public final class Departure {
    private static final long REST_AFTER_COMPLAINT_MILLIS = 5_000;

    private final EngineParts engine;
    private final LiveQueue queue;
    private final LongSupplier ticks;
    private final Dispatcher<Consignment> dispatcher;
    private volatile @Nullable Trouble trouble;
    private final Set<Leg> legsUsed = ConcurrentHashMap.newKeySet();
    private volatile long patience = Dispatcher.FIRST_PATIENCE;
    private @Nullable Way way;
    private long againAt = Long.MAX_VALUE;

    /** The neighbour that takes a parcel, and the certificate that it is sealed for. */
    public record Leg(String neighbour, X509Certificate certificate) {}

    /** A route that is up, and when each of its nodes started, since a start may be a restore. */
    public record Way(Leg leg, Route route, List<Long> starts) {}

    public record Trouble(String words, Instant at) {}

    /** @param ticks milliseconds that only rise */
    public Departure(EngineParts engine, LiveQueue queue, LongSupplier ticks) {
        this.engine = engine;
        this.queue = queue;
        this.ticks = ticks;
        var chance = new SecureRandom();
        dispatcher = new Dispatcher<>(
                new StoredBacklog(engine, queue, () -> Math.max(patience, Dispatcher.FIRST_PATIENCE)),
                above -> Position.runAbove(above, engine.now(), chance));
    }

    public LiveQueue queue() {
        return queue;
    }

    public long inTransitId() {
        return LiveQueue.Role.IN_TRANSIT.idIn(queue.destination());
    }

    /**
     * Sends what is in transit again only if it went by another neighbour or key, or drew a complaint. A routing node keeps what it has
     * taken, and finds its own way round a dead link.
     *
     * @param present null while no route is up all the way
     */
    public synchronized void follow(@Nullable Way present) {
        if (present != null && !present.equals(way)) {
            dispatcher.expectAnswers(ticks.getAsLong());
            if (!Set.of(present.leg()).containsAll(legsUsed)) {
                legsUsed.clear();
                dispatcher.startOver();
            }
        }
        way = present;
        if (ticks.getAsLong() >= againAt) {
            againAt = Long.MAX_VALUE;
            dispatcher.askAgain();
        }
    }

    /** How long an answer may take on its route's first link. */
    public void setPatience(long millis) {
        patience = millis;
        dispatcher.setFirstPatience(millis);
    }

    public boolean isCheckDue() {
        return dispatcher.isCheckDue();
    }

    public boolean isHeldUp() {
        return dispatcher.isHeldUp();
    }

    /** Null if nothing is to go now. A failure holds up no other queue. */
    public @Nullable Offer next(Member peer, Route route, Tickets tickets) {
        try {
            Shipment<Consignment> shipment = dispatcher.next(ticks.getAsLong(), route.isUp());
            if (shipment == null) {
                return null;
            }
            legsUsed.add(new Leg(route.nextHop(), peer.certificate()));
            List<String> traced = shipment.items().stream()
                    .map(Shipment.Item::load)
                    .filter(Consignment::isTraced)
                    .map(load -> load.stored().message().id())
                    .toList();
            var manifest = new Manifest(queue.origin().there().name(), engine.now(), shipment);
            Parcel parcel = Parcel.sealed(
                    Label.Kind.SHIPMENT,
                    engine.own(),
                    peer,
                    idOf(peer, shipment),
                    tickets.issue(queue.origin().name(), traced),
                    manifest.encode());
            return new Offer(
                    parcel,
                    why -> {
                        note(why.words());
                        dispatcher.holdUp(shipment.round(), ticks.getAsLong());
                    },
                    () -> dispatcher.onFailedCall(ticks.getAsLong()));
        } catch (WaybillException e) {
            dispatcher.startOver();
            // A conflict is another server's progress with the same queue.
            if (e.code() != ErrorCode.CONFLICT) {
                note(String.valueOf(e.getMessage()));
            }
            return null;
        }
    }

    public void onAnswer(Answer answer) {
        try {
            if (dispatcher.onAnswer(answer, ticks.getAsLong())
                    && answer.rulings().stream()
                            .allMatch(ruling -> ruling.verdict().equals(Verdict.DELIVERED))) {
                trouble = null;
            }
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.CONFLICT) {
                note(String.valueOf(e.getMessage()));
            }
        }
        Stream.concat(
                        answer.rulings().stream().map(ruling -> ruling.verdict().words()),
                        Stream.ofNullable(answer.obstacle()))
                .filter(words -> !words.isEmpty())
                .forEach(words -> note("The node " + queue.origin().node() + " says: " + words));
    }

    /** Its node could not open a parcel, which may have been the only check for a gap. Anyone can say so, so it holds nothing up. */
    public synchronized void onComplaint(String words) {
        note("The node " + queue.origin().node() + " says: " + words);
        againAt = Math.min(againAt, ticks.getAsLong() + REST_AFTER_COMPLAINT_MILLIS);
    }

    private void note(String words) {
        trouble =
                new Trouble(Verdict.shortened(words), engine.machinery().clock().instant());
    }

    public @Nullable Trouble trouble() {
        return trouble;
    }

    /** Makes dead letters of what is in transit, and returns how many. */
    public long abandon(Principal by) {
        long count = 0;
        Store store = engine.store();
        Scan scan = Scan.of(inTransitId());
        for (List<Entry> page = store.scan(scan, Shipment.MOST_ITEMS);
                !page.isEmpty();
                page = store.scan(scan, Shipment.MOST_ITEMS)) {
            scan = scan.after(page.get(page.size() - 1));
            List<Claim> claims = store.claimAll(page);
            Settlement.each(
                    store,
                    claims,
                    (batch, claim) -> engine.landings()
                            .unanswered(batch, queue.destination(), claim, Receipts.Kind.PURGED, by + " gave it up"));
            count += claims.size();
        }
        dispatcher.startOver();
        return count;
    }

    /** It is keyed, so a routing node learns from it only that two parcels are alike. */
    private OpaqueKey idOf(Member peer, Shipment<Consignment> shipment) {
        var out = new Encoder()
                .putString("parcel")
                .putString(queue.origin().name())
                .putBytes(Certificates.der(peer.certificate()))
                .putBytes(Certificates.der(engine.own().key().key().certificate()));
        shipment.after().encode(out);
        out.putAll(shipment.items(), (item, same) -> item.position().encode(same));
        if (shipment.items().isEmpty()) {
            shipment.settled().encode(out);
        }
        return OpaqueKey.decode(new Decoder(Secrets.hmac(engine.own().secret(), out.toBytes())));
    }
}
