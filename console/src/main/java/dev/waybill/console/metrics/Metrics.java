package dev.waybill.console.metrics;

import static dev.waybill.console.metrics.Exposition.age;
import static dev.waybill.console.metrics.Exposition.bit;
import static dev.waybill.console.metrics.Exposition.label;
import static dev.waybill.console.metrics.Exposition.word;

import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Health;
import dev.waybill.api.operate.NodeStatus;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one caller may see at one moment. It is read before a byte is written, so a scrape is whole or is an error. */
public final class Metrics {
    private final Health health;
    private final @Nullable NodeStatus node;
    private final NetworkMetrics network;
    private final List<Labelled> queues;
    private final Instant now;

    private record Labelled(String labels, QueueStatus status) {}

    Metrics(Health health, @Nullable NodeStatus node, NetworkMetrics network, List<QueueStatus> queues, Instant now) {
        this.network = network;
        this.health = health;
        this.node = node;
        this.queues = queues.stream()
                .map(queue ->
                        new Labelled(label("queue", queue.name()) + "," + label("kind", word(queue.kind())), queue))
                .toList();
        this.now = now;
    }

    public static Metrics of(Waybill caller, Instant now) {
        Operator operator = caller.operator();
        Health health = operator.health();
        if (!health.live()) {
            return new Metrics(health, null, NetworkMetrics.NONE, List.of(), now);
        }
        // Asked first, since a refusal at each scrape would fill the audit trail.
        boolean monitors = caller.rights(Acls.NODE).contains(Right.MONITOR);
        List<QueueStatus> queues = operator.queues();
        return new Metrics(
                health,
                monitors ? operator.node() : null,
                NetworkMetrics.of(caller.network(), monitors, queues),
                queues,
                now);
    }

    public void writeTo(Writer text) throws IOException {
        var out = new Exposition(text);
        out.single("live", "0 once only a restart can help.", bit(health.live()));
        out.single("accepts_sends", "0 while the disk or the node's quota is full.", bit(health.acceptsSends()));
        if (node != null) {
            writeNode(out, node);
        }
        writeLevels(out);
        writeCounters(out);
        network.writeTo(out, now);
    }

    private static void writeNode(Exposition out, NodeStatus node) throws IOException {
        out.begin("node_info", "The node's name.");
        out.sample(label("node", node.name()), 1);
        out.single(
                "node_start_time_seconds",
                "When Waybill started.",
                node.startedAt().getEpochSecond());
        if (node.freeBytes() == NodeStatus.UNKNOWN) {
            out.single("node_tables_size_bytes", "The size of Waybill's tables in its database.", node.diskBytes());
        } else {
            out.single("node_disk_size_bytes", "The size of the store's disk.", node.diskBytes());
            out.single("node_disk_free_bytes", "Free space on the store's disk.", node.freeBytes());
            out.single(
                    "node_disk_reserve_bytes",
                    "Sends are refused with less free space than this.",
                    node.reserveBytes());
        }
        out.single("node_used_bytes", "What counts against the node's quota.", node.messageBytes());
        if (node.maxBytes() != null) {
            out.single("node_limit_bytes", "The node's quota.", node.maxBytes());
        }
        out.single("node_in_doubt_transactions", "XA branches that have stayed prepared.", node.inDoubt());
        out.single("node_quarantined_messages", "Messages that failed a signature or a seal.", node.quarantined());
        out.begin("node_finding", "1 for each kind of trouble that the node has.");
        for (String finding : labels(node.findings())) {
            out.sample(finding, 1);
        }
    }

    private void writeLevels(Exposition out) throws IOException {
        each(out, "queue_depth", "Messages in any state.", QueueStatus::depth);
        out.begin("queue_messages", "Messages by state.");
        for (Labelled queue : queues) {
            out.sample(queue.labels + ",state=\"ready\"", queue.status.ready());
            out.sample(queue.labels + ",state=\"in_flight\"", queue.status.inFlight());
            out.sample(queue.labels + ",state=\"scheduled\"", queue.status.scheduled());
            out.sample(queue.labels + ",state=\"blocked\"", queue.status.blocked());
        }
        each(out, "queue_dead_letters", "Dead letters that died here, wherever they are now.", QueueStatus::dead);
        each(
                out,
                "queue_oldest_message_age_seconds",
                "How long the oldest message has waited, or 0.",
                queue -> age(queue.oldestAt(), now));
        each(out, "queue_consumers", "Open consumers.", QueueStatus::consumers);
        each(out, "queue_send_enabled", "0 while sending is paused.", queue -> bit(queue.sendEnabled()));
        each(out, "queue_receive_enabled", "0 while receiving is paused.", queue -> bit(queue.receiveEnabled()));
        each(out, "queue_used_bytes", "What counts against the queue's quota.", QueueStatus::bytes);
        out.begin("queue_limit_bytes", "The queue's quota, if it has one.");
        for (Labelled queue : queues) {
            Long limit = queue.status.maxBytes();
            if (limit != null) {
                out.sample(queue.labels, limit);
            }
        }
        out.begin("queue_finding", "1 for each kind of trouble that a queue has.");
        for (Labelled queue : queues) {
            for (String finding : labels(queue.status.findings())) {
                out.sample(queue.labels + "," + finding, 1);
            }
        }
    }

    private void writeCounters(Exposition out) throws IOException {
        count(out, "entered_messages", "Messages that have arrived.", QueueStatus.Totals::entered);
        count(out, "consumed_messages", "Messages that consumers have finished.", QueueStatus.Totals::consumed);
        count(out, "failed_attempts", "Deliveries that failed.", QueueStatus.Totals::failedAttempts);
        count(out, "dead_lettered_messages", "Messages that became dead letters.", QueueStatus.Totals::deadLettered);
        count(out, "dropped_messages", "Messages that ended with no dead letter.", QueueStatus.Totals::dropped);
    }

    private void count(Exposition out, String what, String help, ToLongFunction<QueueStatus.Totals> value)
            throws IOException {
        each(out, "queue_" + what + "_total", help, queue -> value.applyAsLong(queue.totals()));
    }

    private void each(Exposition out, String name, String help, ToLongFunction<QueueStatus> value) throws IOException {
        out.begin(name, help);
        for (Labelled queue : queues) {
            out.sample(queue.labels, value.applyAsLong(queue.status));
        }
    }

    /** Two findings can be of one kind, and Prometheus refuses a series that comes twice. */
    private static List<String> labels(List<Finding> findings) {
        return findings.stream()
                .map(finding -> label("finding", word(finding.kind())))
                .distinct()
                .toList();
    }
}
