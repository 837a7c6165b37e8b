package dev.waybill.engine.names;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Names;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the names of other nodes' queues into those of outgoing queues. None reaches a node that is no peer. */
final class RemoteNames {
    /** Stands for whichever node has a public queue of that name. */
    static final String ANY_NODE = "*";

    private final OtherNodes others;
    private final Catalogue catalogue;
    private final String server;

    /** @param server has a name of its own if several share the store */
    RemoteNames(OtherNodes others, Catalogue catalogue, String server) {
        this.others = others;
        this.catalogue = catalogue;
        this.server = server;
    }

    boolean isThisNode(String typed) {
        return !others.isPeer(Names.fold(typed))
                && Stream.of(".", "localhost", "127.0.0.1", server, others.ownName())
                        .anyMatch(typed.strip()::equalsIgnoreCase);
    }

    boolean isPeersHost(String typed) {
        return !others.peersAt(Names.fold(typed)).isEmpty();
    }

    /** For {@code QUEUE@NODE}. The outgoing queue of a node that has left can still be looked into. */
    Target plain(String name, String queue, String node) {
        Address address = Address.queue(queue).on(Names.fold(node));
        if (catalogue.named(address.name()) == null) {
            requirePeer(name, address.node());
        }
        return Target.of(address);
    }

    /** For a path or a direct name, which ignore case. Only a path to a public queue needs the directory. */
    Target path(String name, String nodeOrHost, String queue, boolean mustBeListed) {
        String node = peerCalled(name, nodeOrHost);
        List<Target> listed =
                listed(one -> one.node().equals(node) && one.name().equalsIgnoreCase(queue));
        if (mustBeListed || listed.size() == 1) {
            return MsmqNames.single(name, listed);
        }
        Address typed = Address.queue(queue).on(node);
        return Target.of(
                catalogue.named(typed.name()) != null
                        ? typed
                        : catalogue
                                .outgoing()
                                .map(DestinationDefinition::address)
                                .filter(known -> known.name().equalsIgnoreCase(typed.name()))
                                .min(Comparator.comparing(Address::name))
                                .orElse(typed));
    }

    List<Target> numbered(UUID node, long queue) {
        return others.peerWithId(node).stream()
                .map(peer -> Target.of(
                        Address.queue(DestinationNames.ofNumber(queue)).on(peer)))
                .toList();
    }

    List<Target> listed(Predicate<PublicQueue> wanted) {
        return others.publicQueues()
                .filter(wanted)
                .map(one -> Target.of(Address.queue(one.fullName())))
                .toList();
    }

    void requirePeer(String name, String node) {
        if (!others.isPeer(node)) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "%s names the node %s. This is %s, which has not joined it. See: waybill peer add --help"
                            .formatted(Names.quote(name), Names.quote(node), Names.quote(others.ownName())));
        }
    }

    private String peerCalled(String name, String nodeOrHost) {
        String folded = Names.fold(nodeOrHost);
        List<String> peers = others.isPeer(folded) ? List.of(folded) : others.peersAt(folded);
        if (peers.size() > 1) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "%s names the host of several nodes. Name one of %s".formatted(Names.quote(name), peers));
        } else if (peers.isEmpty()) {
            requirePeer(name, folded);
        }
        return peers.get(0);
    }
}
