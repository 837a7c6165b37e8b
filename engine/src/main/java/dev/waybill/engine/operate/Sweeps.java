package dev.waybill.engine.operate;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.operate.Sweep;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.History;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.send.Onward;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Purges, replays and moves. On a dead letter, each also needs its right in the queue where that died. */
public final class Sweeps {
    private final Machinery machinery;
    private final Effects effects;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;
    private final Readers readers;
    private final Sender sender;
    private final Audit audit;

    public Sweeps(
            Machinery machinery,
            Catalogue catalogue,
            Gate gate,
            Resolver resolver,
            Readers readers,
            Sender sender,
            Audit audit) {
        this.machinery = machinery;
        effects = machinery.effects();
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.readers = readers;
        this.sender = sender;
        this.audit = audit;
    }

    public Sweep purge(Principal principal, String name, MessageFilter filter, boolean dryRun) {
        var job = new Job(principal, name, Actions.PURGE, List.of(Right.PURGE));
        if (dryRun && filter.equals(MessageFilter.ALL)) {
            Census census = machinery.store().census(job.queue.id());
            // Only a dead letter or a copy can be kept from one who may purge its queue.
            if (principal.isAdministrator() || (!job.queue.destination().isSystem() && census.charging() == 0)) {
                return new Counted(census);
            }
        }
        return job.begin(
                filter,
                dryRun,
                "",
                opened -> new Pass.Go(batch -> {
                    effects.receipts().negative(batch, Receipts.Kind.QUEUE_PURGED, opened);
                    job.note(batch, opened, MessageEvent.Kind.PURGED, "");
                }));
    }

    public Sweep replay(Principal principal, String name, MessageFilter filter, boolean dryRun) {
        var job = new Job(principal, name, Actions.REPLAY, List.of(Right.REPLAY));
        return job.begin(filter, dryRun, "", opened -> {
            StoredMessage stored = opened.stored();
            DeadLetter letter = stored.deadLetter();
            if (letter == null || stored.marks().copy() != null) {
                return new Pass.Skip("it is no dead letter");
            }
            LiveQueue home = homeOf(letter);
            if (home == null) {
                return new Pass.Skip("the queue or subscription where it died is gone");
            }
            QueueSettings settings = home.destination().settings();
            if (!settings.sendEnabled()) {
                return new Pass.Skip("sending is switched off where it died");
            } else if (settings.requiresSignature() && stored.signature() == null) {
                return new Pass.Skip("it is unsigned, and its queue now requires a signature");
            }
            return new Pass.Go(batch -> {
                Payloads.Packed packed =
                        machinery.payloads().repack(home.destination(), stored.replayed(), opened.sealed());
                batch.putEvenIfFull(packed.payload(), packed.envelope(), home.id());
                job.note(batch, opened, MessageEvent.Kind.REPLAYED, "");
            });
        });
    }

    Sweep move(Principal principal, String name, MessageFilter filter, String to, boolean dryRun) {
        var job = new Job(principal, name, Actions.MOVE, List.of(Right.RECEIVE, Right.PURGE));
        Address target = resolver.anyKind(principal, to);
        gate.refuseSystemQueue(principal, Right.SEND, target);
        resolver.makeIfOutgoing(principal, target);
        gate.requireEvenIfAbsent(principal, Right.SEND, target.name());
        if (target.isTemporary()) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "Messages cannot be moved to a temporary queue or topic, which would lose them");
        }
        if (catalogue.existing(target).id() == job.queue.id()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "The messages are in " + target + " already");
        }
        return job.begin(filter, dryRun, ", to " + target, opened -> {
            StoredMessage revealed = machinery.payloads().showTo(principal, opened.stored());
            if (revealed.message().isEnveloped()) {
                return new Pass.Skip("it is encrypted to other recipients");
            }
            QueueSettings settings = catalogue.existing(target).settings();
            Onward.requireAsSecret(
                    "A move", opened.sealed(), opened.stored().message().isEnveloped(), target, settings);
            Message onward = Onward.of(revealed, target);
            if (!wouldKeep(target, new StoredMessage(principal.name(), onward, null))) {
                return new Pass.Skip("no durable subscriber of the target wants it");
            }
            return new Pass.Go(batch -> {
                job.note(batch, opened, MessageEvent.Kind.MOVED, "To " + target);
                sender.admit(principal, onward).forEach(send -> send.addTo(batch));
            });
        });
    }

    /** Fails if the queue holds a dead letter that the principal could not purge, since deleting it would. */
    public void requireAllPurgeable(Principal principal, String name) {
        LiveQueue queue = readers.existing(principal, name, Right.PURGE);
        if (principal.isAdministrator()) {
            return;
        }
        String cursor = null;
        do {
            var walk = new Walk(machinery.store(), Scan.of(queue.id()), cursor);
            for (Entry entry = walk.next(); entry != null; entry = walk.next()) {
                StoredMessage stored = machinery.payloads().peek(queue, entry);
                if (stored != null && !gate.shows(principal, stored, Right.PURGE)) {
                    throw gate.refuse(
                            principal,
                            "delete",
                            queue.origin().name(),
                            "it holds dead letters from a queue that they may not purge");
                }
            }
            cursor = walk.cursor();
        } while (cursor != null);
    }

    /** A topic drops what nobody wants, and a non-durable subscription what it has when it closes. */
    private boolean wouldKeep(Address target, StoredMessage stored) {
        return target.kind() == Address.Kind.QUEUE
                || catalogue.subscriptionsOf(target).stream()
                        .map(SubscriptionDefinition::terms)
                        .anyMatch(terms -> terms.durable() && terms.wants(stored, null));
    }

    /** Null if the queue or subscription is gone. */
    private @Nullable LiveQueue homeOf(DeadLetter letter) {
        DestinationDefinition origin = catalogue.named(letter.origin());
        if (origin == null || !origin.isOriginOf(letter)) {
            return null;
        }
        boolean isQueue = origin.address().kind() == Address.Kind.QUEUE;
        if (isQueue || letter.queueId() != 0) {
            LiveQueue home = catalogue.queues().find(isQueue ? origin.id() : letter.queueId());
            return home != null && home.destination().id() == origin.id() ? home : null;
        }
        // Format 1 knows a subscription by its name alone.
        List<SubscriptionDefinition> named =
                catalogue.subscribersNamed(letter.origin(), String.valueOf(letter.subscription()));
        return named.size() == 1 ? catalogue.queues().find(named.get(0).queueId()) : null;
    }

    /** A dry run that need read no message. */
    private record Counted(Census census) implements Sweep {
        @Override
        public boolean step(int most) {
            return false;
        }

        @Override
        public Progress progress() {
            Map<String, Long> skipped = census.held() == 0 ? Map.of() : Map.of(Pass.IN_FLIGHT, census.held());
            return new Progress(census.depth(), census.depth(), census.depth() - census.held(), skipped);
        }
    }

    /** One principal's change to one queue, to which they have been admitted. */
    private final class Job {
        final LiveQueue queue;
        private final Principal principal;
        private final String name;
        private final String action;
        private final List<Right> rights;

        Job(Principal principal, String name, String action, List<Right> rights) {
            this.principal = principal;
            this.name = name;
            this.action = action;
            this.rights = rights;
            queue = rights.stream()
                    .map(right -> readers.toClear(principal, name, right))
                    .toList()
                    .get(0);
        }

        Sweep begin(MessageFilter filter, boolean dryRun, String where, Function<Payloads.Opened, Pass.Plan> planner) {
            var criteria = new Criteria(machinery, gate, principal, queue, filter);
            if (criteria.readsContent() && !queue.destination().isSystem() && !action.equals(Actions.REPLAY)) {
                gate.require(principal, Right.READ_CONTENT, queue.origin().name());
            }
            if (!dryRun) {
                String detail = "%s %s, which holds %d%s"
                        .formatted(
                                criteria.takesAll() ? "the" : "part of the",
                                queue,
                                machinery.store().depth(queue.id()),
                                where);
                audit.commit(new AuditEvent(principal, action, queue.origin().name(), true, detail));
            } else if (criteria.readsContent()) {
                readers.auditView(principal, queue);
            }
            return new Pass(machinery, principal, queue, criteria, change(planner), dryRun);
        }

        void note(Batch batch, Payloads.Opened opened, MessageEvent.Kind kind, String detail) {
            effects.history()
                    .add(batch, queue, Summary.of(opened), new History.Line(kind, principal.name(), 0, detail, ""));
        }

        private Pass.Change change(Function<Payloads.Opened, Pass.Plan> planner) {
            return new Pass.Change() {
                @Override
                public String action() {
                    return action;
                }

                @Override
                public boolean keepsOrder() {
                    return !action.equals(Actions.PURGE);
                }

                @Override
                public void check() {
                    rights.forEach(right -> readers.toClear(principal, name, right));
                }

                @Override
                public boolean sees(StoredMessage stored) {
                    return allows(stored) || gate.shows(principal, stored, Right.BROWSE);
                }

                @Override
                public Pass.Plan plan(Payloads.Opened opened) {
                    return allows(opened.stored())
                            ? planner.apply(opened)
                            : new Pass.Skip("it needs "
                                    + rights.stream().map(Right::toString).collect(Collectors.joining(" and "))
                                    + " in the queue that it came from");
                }
            };
        }

        private boolean allows(StoredMessage stored) {
            return rights.stream().allMatch(right -> gate.shows(principal, stored, right));
        }
    }
}
