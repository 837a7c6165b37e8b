package dev.waybill.console.metrics;

import static dev.waybill.console.metrics.Exposition.age;
import static dev.waybill.console.metrics.Exposition.bit;
import static dev.waybill.console.metrics.Exposition.label;
import static dev.waybill.console.metrics.Exposition.word;

import dev.waybill.api.network.Network;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.PeerStatus;
import dev.waybill.api.operate.QueueStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The series of links and outgoing queues.
 *
 * @param node null for a caller who may not monitor it
 */
record NetworkMetrics(@Nullable Node node, List<OutgoingQueue> outgoing) {
    static final NetworkMetrics NONE = new NetworkMetrics(null, List.of());

    record Node(List<PeerStatus> peers, int gaps) {}

    static NetworkMetrics of(Network network, boolean monitors, List<QueueStatus> queues) {
        return new NetworkMetrics(
                monitors ? new Node(network.peers(), network.gaps().size()) : null,
                queues.stream()
                        .flatMap(queue -> Stream.ofNullable(queue.outgoing()))
                        .toList());
    }

    void writeTo(Exposition out, Instant now) throws IOException {
        if (node != null) {
            writeNode(out, node);
        }
        eachQueue(out, "waiting_messages", "Messages that have not left.", OutgoingQueue::waiting);
        eachQueue(out, "in_transit_messages", "Messages that have left, and have no answer.", OutgoingQueue::inTransit);
        eachQueue(
                out,
                "oldest_message_age_seconds",
                "How long the oldest of either has waited, or 0.",
                queue -> age(queue.oldest(), now));
        out.begin("outgoing_state", "1 for the state that an outgoing queue is in.");
        for (OutgoingQueue queue : outgoing) {
            out.sample(labelsOf(queue) + "," + label("state", word(queue.state())), 1);
        }
    }

    private static void writeNode(Exposition out, Node node) throws IOException {
        out.single(
                "node_gaps", "Ranges of messages that a restored node has lost, until they are dismissed.", node.gaps);
        List<PeerStatus> linked =
                node.peers.stream().filter(one -> one.peer().link()).toList();
        eachPeer(
                out,
                "link_up",
                "0 while the link is down or paused.",
                linked,
                one -> bit(one.state() == PeerStatus.State.UP));
        eachPeer(
                out,
                "link_paused",
                "1 while the link is paused here.",
                linked,
                one -> bit(one.peer().paused()));
        eachPeer(
                out,
                "peer_carried_parcels",
                "Other nodes' parcels that wait here for this peer.",
                node.peers,
                PeerStatus::carrying);
    }

    private static void eachPeer(
            Exposition out, String name, String help, List<PeerStatus> peers, ToLongFunction<PeerStatus> value)
            throws IOException {
        out.begin(name, help);
        for (PeerStatus one : peers) {
            out.sample(label("peer", one.peer().card().name()), value.applyAsLong(one));
        }
    }

    private void eachQueue(Exposition out, String name, String help, ToLongFunction<OutgoingQueue> value)
            throws IOException {
        out.begin("outgoing_" + name, help);
        for (OutgoingQueue queue : outgoing) {
            out.sample(labelsOf(queue), value.applyAsLong(queue));
        }
    }

    private static String labelsOf(OutgoingQueue queue) {
        return label("queue", queue.name()) + "," + label("peer", queue.node());
    }
}
