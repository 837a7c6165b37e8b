package dev.waybill.engine.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.Every;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.Advert;
import dev.waybill.engine.network.route.Listing;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.route.Routes;
import dev.waybill.engine.network.stream.Departure;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.store.Peers;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This node's links, and the routes that they give just now. Thread-safe. */
final class Topology {
    private static final String SUBJECT = "links";
    private static final long REVIEW_MILLIS = 1000;

    private final Map<String, Link> links = new ConcurrentHashMap<>();
    private final Map<String, Peer> settings = new HashMap<>();
    private final Membership own;
    private final NodeDirectory directory;
    private final Advertiser advertiser;
    private final Peers servers;
    private final LongSupplier ticks;
    private final InstantSource clock;
    private final Runnable bell;
    private final Every review;

    /** The links that other servers of this store have up. */
    private volatile Set<String> upElsewhere = Set.of();

    private volatile @Nullable View view;
    private @Nullable View advertised;

    private record View(long directory, List<Advert.Edge> edges, Routes routes) {}

    Topology(EngineParts engine, NodeDirectory directory, Advertiser advertiser, LongSupplier ticks, Runnable bell) {
        this.bell = bell;
        own = engine.own();
        servers = engine.machinery().store().peers();
        clock = engine.machinery().clock();
        this.directory = directory;
        this.advertiser = advertiser;
        this.ticks = ticks;
        review = new Every(REVIEW_MILLIS, () -> Instant.ofEpochMilli(ticks.getAsLong()));
    }

    Link link(String peer) {
        return links.computeIfAbsent(peer, name -> new Link(ticks, clock, bell));
    }

    boolean isUp(Member peer) {
        return peer.isOpen() && (link(peer.name()).isUp() || upElsewhere.contains(peer.name()));
    }

    /** The same object for as long as nothing changes. */
    Routes routes() {
        return view().routes();
    }

    /** Null if this node's own messages cannot leave for there now. */
    @Nullable
    Route leaving(String node) {
        return leaving(node, routes());
    }

    /** The same, for a caller with many to ask for. */
    @Nullable
    Route leaving(String node, Routes routes) {
        Route route = routes.leaving(node);
        return route != null && route.nodes().size() <= own.role().maxHops() ? route : null;
    }

    Departure.Way wayOf(Member peer, Route route) {
        List<Long> starts = route.nodes().stream()
                .flatMap(node -> Stream.ofNullable(directory.find(node)))
                .map(listing -> listing.advert().start())
                .toList();
        return new Departure.Way(new Departure.Leg(route.nextHop(), peer.certificate()), route, starts);
    }

    /** Only a routing node passes others' adverts on. */
    List<Listing> listingsToShare() {
        Set<String> others = own.role().routes() ? routes().connected() : Set.of();
        return Stream.concat(Stream.of(own.name()), others.stream())
                .flatMap(node -> Stream.ofNullable(directory.find(node)))
                .toList();
    }

    /** Called often, by one thread. */
    void review() {
        for (Member peer : own.peers()) {
            Peer old = settings.put(peer.name(), peer.peer());
            if (old != null
                    && !old.withCost(0)
                            .withSenders(Set.of())
                            .equals(peer.peer().withCost(0).withSenders(Set.of()))) {
                link(peer.name()).reset();
            }
        }
        if (review.isDue() || !view().equals(advertised)) {
            if (servers.isShared()) {
                compareWithOtherServers();
            }
            View present = view();
            String self = own.name();
            advertiser.advertise(
                    present.edges(),
                    links.values().stream()
                            .mapToLong(link -> link.theirVersionOf(self))
                            .filter(version -> version < Long.MAX_VALUE / 2)
                            .max()
                            .orElse(0));
            advertised = present;
        }
    }

    private void compareWithOtherServers() {
        List<String> up = own.peers().stream()
                .map(Member::name)
                .filter(peer -> link(peer).isUp())
                .toList();
        servers.post(SUBJECT, Utf8.encode(String.join(" ", up)));
        upElsewhere = servers.reports(SUBJECT).stream()
                .flatMap(report -> Stream.of(new String(report, UTF_8).split(" ")))
                .collect(Collectors.toSet());
    }

    private View view() {
        long version = directory.version() + own.version();
        List<Advert.Edge> edges = own.peers().stream()
                .filter(peer -> peer.peer().link())
                .map(peer -> new Advert.Edge(peer.name(), costOf(peer), isUp(peer)))
                .toList();
        View known = view;
        if (known == null || known.directory() != version || !known.edges().equals(edges)) {
            known = new View(
                    version,
                    edges,
                    new Routes(
                            own.name(),
                            edges,
                            directory.all().stream()
                                    .map(Listing::advert)
                                    .collect(Collectors.toMap(Advert::name, advert -> advert))));
            view = known;
        }
        return known;
    }

    private int costOf(Member peer) {
        if (peer.peer().cost() > 0) {
            return peer.peer().cost();
        }
        Listing listing = directory.find(peer.name());
        String site = listing == null ? "" : listing.advert().site();
        NodeRole role = own.role();
        return !site.isEmpty() && site.equals(role.site())
                ? 0
                : role.siteCosts().getOrDefault(site, 1);
    }
}
