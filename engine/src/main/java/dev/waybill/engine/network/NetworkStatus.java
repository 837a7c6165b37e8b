package dev.waybill.engine.network;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.network.Gap;
import dev.waybill.api.network.KnownNode;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.PeerStatus;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.route.Advert;
import dev.waybill.engine.network.route.Listing;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.stream.Departure;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.operate.Abroad;
import dev.waybill.engine.store.Census;
import dev.waybill.security.keys.Certificates;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the links, the nodes and the outgoing queues as they are. It checks no right. */
record NetworkStatus(
        EngineParts engine,
        NodeDirectory directory,
        Advertiser advertiser,
        Topology topology,
        Departures departures,
        Relay relay)
        implements Abroad {
    List<PeerStatus> peers() {
        Collection<Member> peers = engine.own().peers();
        Map<String, Long> carrying =
                relay.depths(peers.stream().map(Member::name).toList());
        return peers.stream()
                .map(peer -> {
                    Link link = topology.link(peer.name());
                    Departure.Trouble trouble = link.trouble();
                    return new PeerStatus(
                            peer.peer(),
                            stateOf(peer),
                            link.lastContact(),
                            trouble == null ? "" : trouble.words(),
                            trouble == null ? null : trouble.at(),
                            carrying.getOrDefault(peer.name(), 0L));
                })
                .toList();
    }

    List<KnownNode> nodes() {
        return known().flatMap(name -> Stream.ofNullable(node(name))).toList();
    }

    List<PublicQueue> publicQueues(Predicate<String> ownIsVisible) {
        return Stream.concat(
                        advertiser.publicQueues().filter(queue -> ownIsVisible.test(queue.name())),
                        known().flatMap(name -> Stream.ofNullable(directory.find(name)))
                                .flatMap(listing -> listing.advert().queues().stream()))
                .sorted(Comparator.comparing(PublicQueue::fullName))
                .toList();
    }

    List<OutgoingQueue> outgoing(Predicate<String> visible) {
        List<Departure> shown = departures.all().stream()
                .filter(one -> visible.test(one.queue().origin().name()))
                .toList();
        Map<Long, Census> counts = engine.machinery()
                .store()
                .censuses(shown.stream()
                        .flatMap(one -> Stream.of(one.queue().id(), one.inTransitId()))
                        .toList());
        return shown.stream()
                .map(one -> outgoing(
                        one,
                        requireNonNull(counts.get(one.queue().id())),
                        requireNonNull(counts.get(one.inTransitId()))))
                .filter(one -> !Abroad.isSpent(one))
                .sorted(Comparator.comparing(OutgoingQueue::name))
                .toList();
    }

    @Override
    public @Nullable OutgoingQueue outgoing(LiveQueue queue, Census waiting, Census inTransit) {
        Departure departure = departures.find(queue.origin());
        return departure == null ? null : outgoing(departure, waiting, inTransit);
    }

    @Override
    public List<Gap> gaps() {
        return engine.gaps().list();
    }

    private Stream<String> known() {
        return Stream.concat(engine.own().peers().stream().map(Member::name), topology.routes().connected().stream())
                .distinct()
                .sorted();
    }

    private PeerStatus.State stateOf(Member peer) {
        if (!peer.isOpen()) {
            return peer.peer().link() ? PeerStatus.State.PAUSED : PeerStatus.State.NO_LINK;
        }
        return topology.isUp(peer) ? PeerStatus.State.UP : PeerStatus.State.DOWN;
    }

    private @Nullable KnownNode node(String name) {
        Member peer = engine.own().peer(name);
        Listing listing = directory.find(name);
        Advert advert = listing == null ? null : listing.advert();
        X509Certificate certificate = peer != null ? peer.certificate() : advert != null ? advert.certificate() : null;
        Route route = topology.leaving(name);
        return certificate == null
                ? null
                : new KnownNode(
                        new NodeCard(name, "", Certificates.pem(certificate)),
                        advert == null ? "" : advert.site(),
                        advert != null && advert.routes(),
                        peer != null,
                        route == null ? List.of() : route.nodes(),
                        route == null ? 0 : route.cost(),
                        route != null && route.isUp());
    }

    private OutgoingQueue outgoing(Departure departure, Census waiting, Census inTransit) {
        String node = departure.queue().origin().node();
        Route route = topology.leaving(node);
        boolean empty = waiting.depth() + inTransit.depth() == 0;
        Departure.Trouble trouble = route == null && !empty ? whyNoRoute(node) : departure.trouble();
        OptionalLong oldest = Stream.of(waiting, inTransit)
                .flatMapToLong(census -> census.waitingSince().stream())
                .min();
        return new OutgoingQueue(
                departure.queue().origin().name(),
                node,
                stateOf(departure, route, empty),
                waiting.depth(),
                inTransit.depth(),
                oldest.isEmpty() ? null : Instant.ofEpochMilli(oldest.getAsLong()),
                route == null ? List.of() : route.nodes(),
                trouble == null ? "" : trouble.words(),
                trouble == null ? null : trouble.at());
    }

    private OutgoingQueue.State stateOf(Departure departure, @Nullable Route route, boolean empty) {
        if (engine.own().peer(departure.queue().origin().node()) == null) {
            return OutgoingQueue.State.NOT_JOINED;
        } else if (!departure.queue().isReceiveEnabled()) {
            return OutgoingQueue.State.PAUSED;
        } else if (empty) {
            return OutgoingQueue.State.IDLE;
        } else if (route == null) {
            return OutgoingQueue.State.NO_ROUTE;
        } else if (departure.isHeldUp()) {
            return OutgoingQueue.State.HELD_UP;
        }
        return route.isUp() ? OutgoingQueue.State.SENDING : OutgoingQueue.State.RELAYED;
    }

    private Departure.Trouble whyNoRoute(String node) {
        Instant now = engine.machinery().clock().instant();
        Route best = topology.routes().onward(node, List.of());
        Member first = best == null ? null : engine.own().peer(best.nextHop());
        if (first == null) {
            return new Departure.Trouble("No link or routing node leads to " + node, now);
        } else if (first.peer().paused()) {
            return new Departure.Trouble("The link to " + first.name() + " is paused", now);
        } else if (topology.isUp(first)) {
            return new Departure.Trouble("The way to " + node + " has more hops than this node allows", now);
        }
        Departure.Trouble last = topology.link(first.name()).trouble();
        String words = "The link to " + first.name() + " is down";
        String until = first.isMailed()
                ? " until this node can send mail: see WAYBILL_MAIL_ADDRESS"
                : " until that node calls";
        return last == null
                ? new Departure.Trouble(words + (first.isCallable() ? "" : until), now)
                : new Departure.Trouble(words + ": " + last.words(), last.at());
    }
}
