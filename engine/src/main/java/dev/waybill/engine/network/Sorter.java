package dev.waybill.engine.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.stream.Departure;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.ShipmentReceiver;
import dev.waybill.engine.network.stream.Tickets;
import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import java.util.List;

/** Deals with each parcel that a neighbour hands over: this node's own are opened, and others' go to the relay. Thread-safe. */
final class Sorter {
    private final Warnings warnings = new Warnings(Sorter.class);
    private final Membership own;
    private final ShipmentReceiver receiver;
    private final Departures departures;
    private final Topology topology;
    private final Relay relay;
    private final Tickets tickets;

    Sorter(EngineParts engine, Departures departures, Topology topology, Relay relay, Tickets tickets) {
        own = engine.own();
        receiver = new ShipmentReceiver(engine);
        this.departures = departures;
        this.topology = topology;
        this.relay = relay;
        this.tickets = tickets;
    }

    /** What it adds to the replies goes back by the same neighbour, whose link is sure to be up. */
    Handover sort(Parcel parcel, List<Parcel> replies) {
        Label label = parcel.label();
        boolean isOwn = label.to().equals(own.name());
        Handover handover = isOwn ? Handover.of(label, Handover.Outcome.TAKEN, "") : relay.take(parcel);
        if (label.isTraced() && handover.outcome() == Handover.Outcome.TAKEN) {
            replies.add(tickets.arrival(label));
        }
        if (isOwn) {
            try {
                open(parcel, replies);
            } catch (WaybillException e) {
                warnings.warn("A parcel from %s is not taken: %s".formatted(Names.quote(label.from()), e.getMessage()));
                if (label.kind() == Label.Kind.SHIPMENT) {
                    replies.add(Parcel.plain(
                            Label.Kind.COMPLAINT,
                            own.name(),
                            label.from(),
                            Utf8.encode(Verdict.shortened(complaintOf(e)))));
                }
            }
        }
        return handover;
    }

    /** The next node has taken a traced parcel. */
    void reportDeparture(Pending parcel, String nextHop) {
        Label label = parcel.label();
        Parcel report = tickets.departure(label, nextHop, parcel.atMillis());
        if (label.from().equals(own.name())) {
            tickets.file(report);
        } else {
            relay.take(report);
        }
    }

    private void open(Parcel parcel, List<Parcel> replies) {
        Label label = parcel.label();
        switch (label.kind()) {
            case SHIPMENT -> replies.add(receiver.take(sourceOf(label), unseal(parcel), label.heldMillis()));
            case ANSWER -> {
                ShipmentReceiver.Reply reply = ShipmentReceiver.Reply.decode(unseal(parcel));
                Departure departure =
                        departures.find(Address.queue(reply.queue()).on(label.from()));
                if (departure != null) {
                    departure.onAnswer(reply.answer());
                    wakeLinkTo(label.from());
                }
            }
            case REPORT -> tickets.file(parcel);
            case COMPLAINT ->
                departures.all().stream()
                        .filter(one -> one.queue().origin().node().equals(label.from()))
                        .forEach(one -> one.onComplaint(new String(parcel.body(), UTF_8)));
        }
    }

    private void wakeLinkTo(String node) {
        Route route = topology.leaving(node);
        if (route != null) {
            topology.link(route.nextHop()).wake();
        }
    }

    private Member sourceOf(Label label) {
        Member source = own.peer(label.from());
        if (source == null) {
            throw new WaybillException(
                    ErrorCode.ACCESS_DENIED,
                    "It has not joined %s. On %s, run: waybill peer add %s"
                            .formatted(label.from(), own.name(), label.from()));
        }
        return source;
    }

    private byte[] unseal(Parcel parcel) {
        byte[] opened = parcel.open(own, sourceOf(parcel.label()));
        if (opened == null) {
            throw new WaybillException(
                    ErrorCode.ACCESS_DENIED,
                    "The parcel was altered on its way, or one of the two nodes has an old card of the other's");
        }
        return opened;
    }

    /** Routing nodes can read it, so it names nothing that the parcel held. */
    private static String complaintOf(WaybillException e) {
        return e.code() == ErrorCode.ACCESS_DENIED
                ? String.valueOf(e.getMessage())
                : "It could not take a parcel (" + e.code() + "). Its log says why";
    }
}
