package dev.waybill.engine.network;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.route.Routes;
import dev.waybill.engine.network.stream.Departure;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Tickets;
import dev.waybill.engine.store.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the outgoing queues, each on its route. Thread-safe. */
final class Departures {
    private final Map<Long, Departure> byQueue = new ConcurrentHashMap<>();
    private final Map<Long, Long> arrivalsSeen = new HashMap<>();
    private final EngineParts engine;
    private final Topology topology;
    private final Tickets tickets;
    private final LongSupplier ticks;
    private final Runnable bell;

    Departures(EngineParts engine, Topology topology, Tickets tickets, LongSupplier ticks, Runnable bell) {
        this.bell = bell;
        this.engine = engine;
        this.topology = topology;
        this.tickets = tickets;
        this.ticks = ticks;
    }

    List<Departure> all() {
        byQueue.values().removeIf(departure -> departure.queue().isDeleted());
        return engine.catalogue()
                .outgoing()
                .flatMap(queue -> Stream.ofNullable(of(queue)))
                .toList();
    }

    @Nullable
    Departure find(Address outgoing) {
        DestinationDefinition queue = engine.catalogue().named(outgoing.name());
        return queue == null || !queue.address().isRemote() ? null : of(queue);
    }

    /** Called often, by one thread. Wakes the links that new messages need. */
    void review(Routes routes, boolean routesChanged) {
        for (Departure departure : all()) {
            long arrivals = departure.queue().arrivals().count();
            Long seen = arrivalsSeen.put(departure.queue().id(), arrivals);
            departure.queue().arrivals().callBack(arrivals, bell);
            if (routesChanged || seen == null || seen != arrivals) {
                Route route = follow(departure, routes);
                if (route != null) {
                    topology.link(route.nextHop()).wake();
                }
            }
        }
        arrivalsSeen.keySet().retainAll(byQueue.keySet());
    }

    /** Adds a shipment from each queue whose route begins with this neighbour. */
    void load(String neighbour, Cargo cargo) {
        Routes routes = topology.routes();
        Map<Departure, Route> going = new HashMap<>();
        for (Departure departure : all()) {
            Route route = follow(departure, routes);
            if (route != null
                    && route.nextHop().equals(neighbour)
                    && departure.queue().isReceiveEnabled()) {
                going.put(departure, route);
            }
        }
        List<Departure> turns = new ArrayList<>(going.keySet());
        // So that a flood in one starves no other.
        Collections.shuffle(turns);
        Map<Long, Size> sizes = sizesOf(turns);
        for (Departure departure : turns) {
            Member peer = engine.own().peer(departure.queue().origin().node());
            boolean holdsAny = Stream.of(departure.queue().id(), departure.inTransitId())
                    .anyMatch(id -> requireNonNull(sizes.get(id)).depth() > 0);
            if (peer != null && cargo.hasRoom() && (holdsAny || departure.isCheckDue())) {
                cargo.add(departure.next(peer, requireNonNull(going.get(departure)), tickets));
            }
        }
    }

    private Map<Long, Size> sizesOf(List<Departure> departures) {
        return departures.isEmpty()
                ? Map.of()
                : engine.machinery()
                        .store()
                        .sizes(departures.stream()
                                .flatMap(one -> Stream.of(one.queue().id(), one.inTransitId()))
                                .toList());
    }

    private @Nullable Route follow(Departure departure, Routes routes) {
        Member peer = engine.own().peer(departure.queue().origin().node());
        Route route = peer == null ? null : topology.leaving(peer.name(), routes);
        if (route != null) {
            departure.setPatience(topology.link(route.nextHop()).patience());
        }
        departure.follow(peer == null || route == null || !route.isUp() ? null : topology.wayOf(peer, route));
        return route;
    }

    private @Nullable Departure of(DestinationDefinition definition) {
        LiveQueue queue = engine.catalogue().queues().find(definition.id());
        return queue == null
                ? null
                : byQueue.compute(
                        queue.id(),
                        (id, old) ->
                                old != null && old.queue().equals(queue) ? old : new Departure(engine, queue, ticks));
    }
}
