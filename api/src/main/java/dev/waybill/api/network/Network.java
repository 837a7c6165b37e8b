package dev.waybill.api.network;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/**
 * This node's place among others. Once two nodes have joined each other, a send to {@code QUEUE@NODE} commits to a local outgoing
 * queue of that name, and is carried from there. A change needs the right {@code manage-network}, and a look that or {@code monitor},
 * unless the method says otherwise.
 */
public interface Network {
    /** Gets a report of each hop of this node's traced messages. It is made with the first. */
    String REPORT_QUEUE = "waybill.reports";

    /** How long a destination knows a message that comes again from a restored node. */
    Duration DUPLICATE_WINDOW = Duration.ofDays(7);

    /** Below a node's {@code /waybill/api}, where a POST is handed to {@link #exchange}. */
    String TRANSFER_PATH = "/transfer";

    /** What another node needs to join this one. It holds no secret, and needs no right. */
    NodeCard card();

    NodeRole role();

    /** The name can change only while there is no peer. */
    void setRole(NodeRole role);

    /** Gives this node a new key. Nothing travels until each peer has the new card. */
    NodeCard renewKey();

    /** Trusts a node, or replaces what is set for it. Returns whether it is new. */
    boolean join(Peer peer);

    /** Ends the trust. Its outgoing queues keep their messages. Returns whether it was a peer. */
    boolean leave(String peer);

    /** While its link is paused, nothing crosses that either way. */
    void setPaused(String peer, boolean paused);

    List<PeerStatus> peers();

    /** The peers, and the nodes that can be reached through them. */
    List<KnownNode> nodes();

    /** The public queues of those nodes, as last heard, and this node's that the caller may see. It needs no right. */
    List<PublicQueue> publicQueues();

    /** Those that the caller may browse. */
    List<OutgoingQueue> outgoing();

    /**
     * Makes dead letters of an outgoing queue's messages in transit, which may or may not have arrived, and returns how many. It needs
     * {@code purge} on that queue.
     */
    long abandon(String outgoingQueue);

    /** Oldest first. */
    List<Gap> gaps();

    /** Forgets the gaps, which stay in the audit trail, and returns how many. */
    int dismissGaps();

    /** Sends a traced message that the peer discards. Returns its id, which is the correlation id of its reports. */
    String test(String peer);

    /**
     * Reads a peer's request, and writes the answer. It needs no right, because the request is signed.
     *
     * @throws dev.waybill.api.WaybillException before anything is written
     */
    void exchange(InputStream request, OutputStream answer) throws IOException;
}
