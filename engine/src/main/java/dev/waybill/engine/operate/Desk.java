package dev.waybill.engine.operate;

import dev.waybill.api.operate.DeadLetterPage;
import dev.waybill.api.operate.Diagnosis;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.Health;
import dev.waybill.api.operate.InDoubt;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.operate.MessagePage;
import dev.waybill.api.operate.NodeStatus;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.api.operate.Sample;
import dev.waybill.api.operate.Sweep;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.door.Doors;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** This package's parts, from which each principal gets an {@link Operator}. */
public record Desk(
        Machinery machinery,
        Gate gate,
        Readers readers,
        Statuses statuses,
        Sweeps sweeps,
        Doubts doubts,
        Doors doors,
        NodeWatch watch) {

    /** The function makes a JMS message of a stored one. */
    public Operator operator(Principal principal, Function<Sighting, FoundMessage> toJms) {
        var searches = new Searches(machinery, gate, readers, principal, toJms);
        var tail = new Tail(machinery, gate, readers, principal, searches);
        return new Operator() {
            @Override
            public Health health() {
                return watch.health();
            }

            @Override
            public NodeStatus node() {
                return watch.status(principal);
            }

            @Override
            public List<DoorStatus> doors() {
                return doors.list(principal);
            }

            @Override
            public List<QueueStatus> queues() {
                return statuses.list(principal);
            }

            @Override
            public QueueStatus status(String queue) {
                return statuses.status(principal, queue);
            }

            @Override
            public Diagnosis diagnose(String queue) {
                return new Diagnoses(machinery, gate, readers, statuses, principal).of(queue);
            }

            @Override
            public List<Sample> samples(String queue) {
                return statuses.samples(principal, queue);
            }

            @Override
            public MessagePage search(
                    String queue, MessageFilter filter, @Nullable String cursor, int limit, boolean content) {
                return searches.search(queue, filter, cursor, limit, content);
            }

            @Override
            public Optional<FoundMessage> read(String queue, String position, boolean content) {
                return searches.read(queue, position, content);
            }

            @Override
            public String tailCursor(String queue, int last) {
                return tail.cursorBefore(queue, last);
            }

            @Override
            public MessagePage tail(String queue, MessageFilter filter, String cursor, boolean content) {
                return tail.after(queue, filter, cursor, content);
            }

            @Override
            public DeadLetterPage deadLetters(String queue, @Nullable String cursor) {
                return searches.deadLetters(queue, cursor);
            }

            @Override
            public Sweep replay(String queue, MessageFilter filter, boolean dryRun) {
                return sweeps.replay(principal, queue, filter, dryRun);
            }

            @Override
            public Sweep move(String queue, MessageFilter filter, String target, boolean dryRun) {
                return sweeps.move(principal, queue, filter, target, dryRun);
            }

            @Override
            public Sweep purge(String queue, MessageFilter filter, boolean dryRun) {
                return sweeps.purge(principal, queue, filter, dryRun);
            }

            @Override
            public List<InDoubt> inDoubt() {
                return doubts.list(principal);
            }

            @Override
            public void resolve(String branchId, boolean commit) {
                doubts.resolve(principal, branchId, commit);
            }
        };
    }
}
