package dev.waybill.engine.network;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.Listing;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Offer;
import dev.waybill.engine.network.wire.Frame;
import dev.waybill.engine.network.wire.Frames;
import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.OpaqueKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One request and its answer on a link, from either end. Thread-safe. */
final class Exchanges {
    private static final int ADVERT_BYTES = 1 << 20;

    private final Membership own;
    private final InstantSource clock;
    private final NodeDirectory directory;
    private final Topology topology;
    private final Departures departures;
    private final Relay relay;
    private final Sorter sorter;
    private final Frames frames;

    /** What one frame calls for in the next. */
    record Owed(List<Handover> handovers, List<Parcel> replies) {
        static final Owed NOTHING = new Owed(List.of(), List.of());
    }

    Exchanges(
            EngineParts engine,
            NodeDirectory directory,
            Topology topology,
            Departures departures,
            Relay relay,
            Sorter sorter) {
        own = engine.own();
        clock = engine.machinery().clock();
        this.directory = directory;
        this.topology = topology;
        this.departures = departures;
        this.relay = relay;
        this.sorter = sorter;
        frames = new Frames(own);
    }

    /** Calls until neither end has more. Returns whether anything crossed. */
    boolean call(String name, Carrier carrier) throws IOException {
        Link link = topology.link(name);
        Owed owed = Owed.NOTHING;
        for (boolean any = false; ; any = true) {
            Member peer = own.peer(name);
            if (peer == null || !peer.isCallable()) {
                return any;
            }
            // Until a call has got through, messages stay where they can still be purged, and where they expire for
            // certain.
            boolean proven = link.answersCalls();
            var cargo = new Cargo();
            Frame request = compose(link, owed, proven ? load(name, cargo) : cargo);
            List<Pending> pending = cargo.pending(clock.millis());
            Frame answer;
            try {
                Frames.Call call = Frames.Call.to(peer);
                answer = carrier.post(
                        Addresses.transferAt(peer.peer().card().address()),
                        peer.peer().tlsCertificate(),
                        frames.write(call, Frames.Part.REQUEST, request),
                        in -> frames.read(in, Frames.Part.ANSWER, call).frame());
            } catch (IOException | RuntimeException | Error e) {
                pending.forEach(one -> one.onLoss().run());
                throw e;
            }
            link.heard(answer.versions(), true);
            owed = receive(name, answer, pending);
            if (proven
                    && cargo.offers.isEmpty()
                    && answer.parcels().isEmpty()
                    && answer.adverts().isEmpty()
                    && topology.listingsToShare().stream().noneMatch(link::lacks)) {
                return any;
            }
        }
    }

    void answer(InputStream in, OutputStream out) throws IOException {
        Frames.Received request = admit(in, Frames.Part.REQUEST);
        Member peer = request.call().peer();
        Link link = topology.link(peer.name());
        link.heard(request.frame().versions(), false);
        Owed owed = receive(peer.name(), request.frame(), link.swapUnconfirmed(List.of()));
        // Parcels that went both by this node's calls and by the peer's would overtake each other.
        Cargo cargo = link.answersCalls() ? new Cargo() : load(peer.name(), new Cargo());
        link.swapUnconfirmed(cargo.pending(clock.millis()));
        for (byte[] part : frames.write(request.call(), Frames.Part.ANSWER, compose(link, owed, cargo))) {
            out.write(part);
        }
    }

    /** Reads a frame that came unasked, from a peer whose link is open. */
    Frames.Received admit(InputStream in, Frames.Part part) throws IOException {
        Frames.Received received = frames.read(in, part, null);
        Member peer = received.call().peer();
        if (!peer.isOpen()) {
            throw new WaybillException(
                    ErrorCode.DISABLED,
                    "The node %s %s %s"
                            .formatted(
                                    own.name(),
                                    peer.peer().link() ? "has paused its link to" : "has no link to",
                                    peer.name()));
        }
        return received;
    }

    /** Which goes first is left to chance, so that neither starves the other. */
    Cargo load(String neighbour, Cargo cargo) {
        List<BiConsumer<String, Cargo>> sources = new ArrayList<>(List.of(relay::load, departures::load));
        Collections.shuffle(sources);
        sources.forEach(source -> source.accept(neighbour, cargo));
        return cargo;
    }

    Frame compose(Link link, Owed owed, Cargo cargo) {
        List<byte[]> adverts = new ArrayList<>();
        long bytes = 0;
        for (Listing listing : topology.listingsToShare()) {
            if (bytes < ADVERT_BYTES && link.lacks(listing)) {
                link.offered(listing);
                adverts.add(listing.bytes());
                bytes += listing.bytes().length;
            }
        }
        return new Frame(
                directory.all().stream()
                        .collect(Collectors.toMap(listing -> listing.advert().name(), Listing::version)),
                adverts,
                owed.handovers(),
                Stream.concat(owed.replies().stream(), cargo.offers.stream().map(Offer::parcel))
                        .limit(Frames.MOST_PARCELS)
                        .toList());
    }

    Owed receive(String neighbour, Frame frame, List<Pending> offered) {
        directory.learn(
                frame.adverts(),
                node -> node.equals(own.name())
                        || own.peer(node) != null
                        || topology.routes().connected().contains(node));
        confirm(neighbour, frame.handovers(), offered);
        var owed = new Owed(new ArrayList<>(), new ArrayList<>());
        frame.parcels().forEach(parcel -> owed.handovers().add(sorter.sort(parcel, owed.replies())));
        return owed;
    }

    /** Another server of this store may have made the offer, so a relayed parcel is dropped by its id. */
    private void confirm(String neighbour, List<Handover> handovers, List<Pending> offered) {
        if (own.role().routes()) {
            relay.drop(handovers.stream()
                    .filter(one -> one.outcome() == Handover.Outcome.TAKEN)
                    .toList());
        }
        Map<OpaqueKey, Handover> byId =
                handovers.stream().collect(Collectors.toMap(Handover::id, one -> one, (first, same) -> first));
        for (Pending pending : offered) {
            Handover handover = byId.get(pending.label().id());
            if (handover == null) {
                pending.onLoss().run();
            } else if (handover.outcome() != Handover.Outcome.TAKEN) {
                pending.onRefusal().accept(handover);
            } else if (pending.label().isTraced()) {
                sorter.reportDeparture(pending, neighbour);
            }
        }
    }
}
