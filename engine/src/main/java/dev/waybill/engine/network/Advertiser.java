package dev.waybill.engine.network;

import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Guids;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.Advert;
import dev.waybill.engine.network.route.Listing;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.stream.EngineParts;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Keeps this node's own advert true. Thread-safe. */
final class Advertiser {
    private final Membership own;
    private final Catalogue catalogue;
    private final InstantSource clock;
    private final NodeDirectory directory;
    private final Guids guids;
    private boolean started;

    Advertiser(EngineParts engine, NodeDirectory directory, Guids guids) {
        own = engine.own();
        catalogue = engine.catalogue();
        clock = engine.machinery().clock();
        this.directory = directory;
        this.guids = guids;
    }

    Stream<PublicQueue> publicQueues() {
        return catalogue
                .all()
                .filter(one -> one.settings().isPublic()
                        && one.address().kind() == Address.Kind.QUEUE
                        && !one.address().isRemote())
                .map(one -> new PublicQueue(
                        one.address().name(),
                        own.name(),
                        one.settings().label(),
                        one.settings().category(),
                        guids.of(one)))
                .sorted(Comparator.comparing(PublicQueue::name));
    }

    /** Publishes it if it has changed, or a peer has a later version from before a restore. */
    synchronized void advertise(List<Advert.Edge> edges, long abroad) {
        NodeRole role = own.role();
        Listing old = directory.find(role.name());
        long start = old == null || !started
                ? new SecureRandom().nextLong()
                : old.advert().start();
        // Nobody routes by another node's links, so their coming and going is no news.
        List<Advert.Edge> shown = role.routes()
                ? edges
                : edges.stream()
                        .map(edge -> new Advert.Edge(edge.to(), edge.cost(), true))
                        .toList();
        var advert = new Advert(
                role.name(),
                own.key().key().certificate(),
                start,
                role.site(),
                role.routes(),
                shown,
                publicQueues().limit(Advert.MOST_QUEUES).toList());
        if (old == null || !old.advert().equals(advert) || abroad > old.version()) {
            directory.publish(advert, abroad, clock.millis());
        }
        started = true;
    }
}
