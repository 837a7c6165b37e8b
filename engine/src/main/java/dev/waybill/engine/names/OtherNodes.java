package dev.waybill.engine.names;

import dev.waybill.api.network.PublicQueue;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What names need to know of the network. It answers from memory, and calls no host. */
public interface OtherNodes {
    /** This node's name among them. */
    String ownName();

    boolean isPeer(String node);

    /** The peers that have this host in their address. */
    List<String> peersAt(String host);

    Optional<String> peerWithId(UUID id);

    /** Those of the peers. */
    Stream<PublicQueue> publicQueues();
}
