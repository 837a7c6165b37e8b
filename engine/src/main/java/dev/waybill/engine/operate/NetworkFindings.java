package dev.waybill.engine.operate;

import static dev.waybill.engine.operate.Words.count;
import static dev.waybill.engine.operate.Words.span;

import dev.waybill.api.network.Gap;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.operate.Finding.Kind;
import dev.waybill.engine.store.Census;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Judges what travels between nodes. */
final class NetworkFindings {
    /** Longer than a consumer gets, since an outgoing queue is there to outlast a link. */
    private static final long PATIENCE_MILLIS = 15 * 60_000;

    private NetworkFindings() {}

    static void addOutgoing(Map<Kind, String> found, OutgoingQueue queue, Census inTransit, long now) {
        long total = queue.waiting() + queue.inTransit();
        if (total == 0) {
            return;
        }
        String messages = count(total, "message");
        Instant oldest = queue.oldest();
        long waited = oldest == null ? 0 : now - oldest.toEpochMilli();
        if (queue.state() == OutgoingQueue.State.NOT_JOINED) {
            found.put(
                    Kind.NOT_JOINED,
                    "It holds %s for %s, which is no longer a peer. Join that node again, or %s."
                            .formatted(messages, queue.node(), waysOut(queue)));
        } else if (queue.state() == OutgoingQueue.State.PAUSED) {
            found.put(Kind.PAUSED, "Its transfer is paused, with " + messages + " waiting. Resume it.");
        } else if (waited >= PATIENCE_MILLIS) {
            String backlog = "It holds %s, the oldest for %s".formatted(messages, span(waited));
            addStandstill(found, queue, backlog, now - inTransit.waitingSince().orElse(now));
        }
    }

    static void addGaps(Map<Kind, String> found, List<Gap> gaps) {
        if (gaps.isEmpty()) {
            return;
        }
        Gap last = gaps.get(gaps.size() - 1);
        found.put(
                Kind.GAP,
                "A restore or a reinstall has left %s, %smessages %d to %d from %s to %s@%s. Find out whether they were handled, send again those that were not, then dismiss %s. See: waybill node gaps"
                        .formatted(
                                count(gaps.size(), "gap"),
                                gaps.size() == 1 ? "of " : "the last of ",
                                last.first(),
                                last.last(),
                                last.source(),
                                last.queue(),
                                last.destination(),
                                gaps.size() == 1 ? "it" : "them"));
    }

    private static void addStandstill(Map<Kind, String> found, OutgoingQueue queue, String backlog, long unanswered) {
        String node = queue.node();
        // It comes last, so that another node's words cannot pass for ours.
        String error = queue.lastError().isEmpty() ? "" : " Last error: " + queue.lastError();
        switch (queue.state()) {
            case NO_ROUTE ->
                found.put(
                        Kind.NO_ROUTE,
                        "%s, and has no route to %s. Mend or resume the link, and it goes on by itself.%s"
                                .formatted(backlog, node, error));
            case RELAYED ->
                found.put(
                        Kind.NO_ROUTE,
                        "%s. A link beyond %s is down, on the way to %s. Mend that, and it goes on by itself.%s"
                                .formatted(backlog, queue.route().get(0), node, error));
            case HELD_UP ->
                found.put(
                        Kind.HELD_UP,
                        "%s, and %s or a node on the way cannot take more. Mend the cause there, and it goes on by itself.%s"
                                .formatted(backlog, node, error));
            default -> {
                if (unanswered >= PATIENCE_MILLIS) {
                    found.put(
                            Kind.HELD_UP,
                            "%s, and %s does not answer. See that it has joined this node, with this node's present card.%s"
                                    .formatted(backlog, node, error));
                } else {
                    found.put(Kind.OLD_MESSAGE, "%s, on the way to %s.%s".formatted(backlog, node, error));
                }
            }
        }
    }

    private static String waysOut(OutgoingQueue queue) {
        String waiting = "move or purge what waits";
        String left = "abandon what is in transit";
        if (queue.inTransit() == 0) {
            return waiting;
        }
        return queue.waiting() == 0 ? left : waiting + " and " + left;
    }
}
