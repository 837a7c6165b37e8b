package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Declarations;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.Seat;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Front;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Peeker;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Standing;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.util.List;
import java.util.OptionalInt;

/** Admits consumers, browsers and peeks, each of which checks its rights again at every message. */
public final class Readers {
    private final Machinery machinery;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;
    private final Declarations declarations;
    private final Audit audit;
    private volatile boolean closed;

    Readers(
            Machinery machinery,
            Catalogue catalogue,
            Gate gate,
            Resolver resolver,
            Declarations declarations,
            Audit audit) {
        this.machinery = machinery;
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.declarations = declarations;
        this.audit = audit;
    }

    Receiver consume(Principal principal, String name, Selector selector, ConsumerKind kind) {
        Target target = resolver.toRead(principal, name);
        refuseRemote(target.address());
        LiveQueue queue = admit(principal, target, List.of(Right.RECEIVE));
        ConsumerKind admitted = admitDeadLetters(principal, queue.origin(), kind);
        String subscriber = target.subscriber();
        if (subscriber != null
                && !catalogue
                        .subscriber(target.address().name(), subscriber)
                        .terms()
                        .shared()) {
            throw new WaybillException(
                    ErrorCode.IN_USE, "The " + queue + " is not shared, so only its client can consume from it");
        }
        if (target.exclusive() && queue.destination().isSystem()) {
            // Every application may receive there, and none may keep the others out.
            gate.requireAdministrator(principal, "exclusive", queue.origin().name());
        }
        return receiver(principal, catalogue.openConsumer(queue, target.exclusive()), selector, admitted);
    }

    Receiver subscribe(Principal principal, Subscription terms, ConsumerKind kind) {
        refuseRemote(terms.topic());
        gate.admit(principal, Right.RECEIVE, terms.topic());
        ConsumerKind admitted = admitDeadLetters(principal, terms.topic(), kind);
        // Sharing or replacing somebody else's subscription takes their messages from them.
        Seat seat = catalogue.openSubscriber(
                principal,
                terms,
                (topic, owner) -> gate.require(
                        principal, principal.isOfFamily(owner) ? Right.RECEIVE : Right.CONFIGURE, topic.name()));
        return receiver(principal, seat, Selector.ALL, admitted);
    }

    /** Reads a subscriber for its target, while the post is held. It takes no seat, so the subscriber can be removed at any time. */
    public Receiver propagate(Principal owner, LiveQueue queue, Front front, Standing post) {
        return new Receiver(machinery, owner, queue, front, new Lease(owner, queue) {
            @Override
            public void check() {
                Readers.this.check(owner, queue, Right.RECEIVE);
                if (!post.isHeld()) {
                    throw new WaybillException(
                            ErrorCode.STORE_UNAVAILABLE, "This server was out of touch with the store");
                }
            }

            @Override
            public boolean hasLapsed() {
                return !post.isHeld();
            }

            @Override
            public void end() {}
        });
    }

    Browser browse(Principal principal, String name, Selector selector, boolean content) {
        List<Right> rights =
                content || !selector.isAll() ? List.of(Right.BROWSE, Right.READ_CONTENT) : List.of(Right.BROWSE);
        LiveQueue queue = admit(principal, resolver.toRead(principal, name), rights);
        if (rights.contains(Right.READ_CONTENT)) {
            auditView(principal, queue);
        }
        return new Browser(machinery, principal, queue, selector, content, stored -> {
            rights.forEach(
                    right -> gate.require(principal, right, queue.origin().name()));
            return shows(principal, stored, rights);
        });
    }

    Peeker watch(Principal principal, String name, Selector selector) {
        Peeker.Watched watched = watched(principal, name, List.of(Right.BROWSE, Right.READ_CONTENT));
        auditView(principal, watched.queue());
        return new Peeker(machinery, principal, List.of(watched), selector);
    }

    OptionalInt listen(Principal principal, List<String> names, long timeoutNanos) throws InterruptedException {
        Limits.require("Queues to listen to", names.size(), Limits.QUEUES_AT_ONCE);
        if (names.isEmpty()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "There is no queue to listen to");
        }
        List<Peeker.Watched> all = names.stream()
                .map(name -> watched(principal, name, List.of(Right.RECEIVE)))
                .toList();
        try (var peeker = new Peeker(machinery, principal, all, Selector.ALL)) {
            Peeker.Found found = peeker.next(timeoutNanos);
            return found == null ? OptionalInt.empty() : OptionalInt.of(found.index());
        }
    }

    /** The queue, journal or subscription that a name reaches, if the principal has this right there. It creates nothing. */
    public LiveQueue existing(Principal principal, String name, Right right) {
        return existing(principal, resolver.toRead(principal, name), List.of(right));
    }

    /** The system's queues need no more than a look, since each message there is guarded by the queue that it came from. */
    public LiveQueue toClear(Principal principal, String name, Right right) {
        Target target = resolver.toRead(principal, name);
        return existing(
                principal,
                target,
                List.of(SystemQueues.contains(target.address().name()) ? Right.BROWSE : right));
    }

    /** Admits a principal who has found a queue to its messages' content, and audits that. */
    public void admitToContent(Principal principal, LiveQueue queue) {
        gate.require(principal, Right.READ_CONTENT, queue.origin().name());
        auditView(principal, queue);
    }

    void close() {
        closed = true;
    }

    private static void refuseRemote(Address address) {
        if (address.isRemote()) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    Names.quote(address.name())
                            + " names a node, so it can only be sent to. Receive by the plain name, on that node");
        }
    }

    private void refusePropagating(LiveQueue queue) {
        if (catalogue.propagating().containsKey(queue.id())) {
            throw new WaybillException(
                    ErrorCode.IN_USE, "The " + queue + " has a target, which gets its messages. Receive them there");
        }
    }

    private LiveQueue admit(Principal principal, Target target, List<Right> rights) {
        if (!target.isWhole() || target.address().isRemote()) {
            return existing(principal, target, rights);
        }
        Address address = resolver.admit(principal, rights.get(0), target);
        rights.forEach(right -> gate.require(principal, right, address.name()));
        return catalogue.existingQueue(address);
    }

    private LiveQueue existing(Principal principal, Target target, List<Right> rights) {
        Address address = target.address();
        rights.forEach(right -> gate.requireEvenIfAbsent(principal, right, address.name()));
        DestinationDefinition destination = catalogue.existing(address);
        rights.forEach(right -> gate.require(principal, right, address.name()));
        if (target.isWhole()) {
            return catalogue.existingQueue(address);
        }
        SubscriptionDefinition subscriber =
                target.subscriber() == null ? null : catalogue.subscriber(address.name(), target.subscriber());
        // A topic's journal holds every subscriber's messages.
        if (address.kind() == Address.Kind.TOPIC && (subscriber == null || !principal.isOfFamily(subscriber.owner()))) {
            gate.require(principal, Right.CONFIGURE, address.name());
        }
        LiveQueue queue = catalogue
                .queues()
                .find(subscriber == null ? LiveQueue.Role.JOURNAL.idIn(destination) : subscriber.queueId());
        if (queue == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "That part of " + address + " does not exist");
        }
        return queue;
    }

    private ConsumerKind admitDeadLetters(Principal principal, Address source, ConsumerKind kind) {
        QueueSettings own = declarations.withPlainDeadLetterQueue(principal, kind.rules(QueueSettings.defaults()));
        declarations.admitDeadLetterQueue(principal, source, own);
        return kind.withDeadLetterQueue(own.deadLetterQueue());
    }

    private Peeker.Watched watched(Principal principal, String name, List<Right> rights) {
        LiveQueue queue = admit(principal, resolver.toRead(principal, name), rights);
        return new Peeker.Watched(queue, stored -> shows(principal, stored, rights), () -> {
            rights.forEach(right -> check(principal, queue, right));
            return !rights.contains(Right.RECEIVE) || queue.isReceiveEnabled();
        });
    }

    /** Audits a look at content, to which the principal has been admitted. */
    public void auditView(Principal principal, LiveQueue queue) {
        var view = new AuditEvent(
                principal, Right.READ_CONTENT.toString(), queue.origin().name(), true, "");
        // A program may look many times a second.
        if (principal.isProgram()) {
            audit.count(view);
        } else {
            audit.commit(view);
        }
    }

    /** Audits a look at words that may quote content. It is counted, because a page that shows them asks every few seconds. */
    public void countView(Principal principal, Address place, String what) {
        audit.count(new AuditEvent(principal, Right.READ_CONTENT.toString(), place.name(), true, what));
    }

    private boolean shows(Principal principal, StoredMessage stored, List<Right> rights) {
        return rights.stream().allMatch(right -> gate.shows(principal, stored, right));
    }

    private void check(Principal principal, LiveQueue queue, Right right) {
        if (closed) {
            throw new WaybillException(ErrorCode.CLOSED, "The engine is closed");
        }
        catalogue.catchUp();
        queue.requireNotDeleted();
        gate.require(principal, right, queue.origin().name());
    }

    private Receiver receiver(Principal principal, Seat seat, Selector selector, ConsumerKind kind) {
        try {
            refusePropagating(seat.queue());
            DestinationDefinition deadLetters =
                    catalogue.named(kind.rules(QueueSettings.defaults()).deadLetterQueue());
            if (deadLetters != null && !deadLetters.isSystem()) {
                seat.sendDeadLettersTo(catalogue.existingQueue(deadLetters.address()));
            }
            return new Receiver(machinery, principal, seat.queue(), selector, kind, lease(principal, seat));
        } catch (RuntimeException e) {
            catalogue.closeConsumer(seat);
            throw e;
        }
    }

    private Receiver.Lease lease(Principal principal, Seat seat) {
        LiveQueue queue = seat.queue();
        return new Lease(principal, queue) {
            @Override
            public void check() {
                Readers.this.check(principal, queue, Right.RECEIVE);
                refusePropagating(queue);
                seat.require();
            }

            @Override
            public boolean hasLapsed() {
                return !seat.isHeld();
            }

            @Override
            public void end() {
                catalogue.closeConsumer(seat);
            }
        };
    }

    private abstract class Lease implements Receiver.Lease {
        private final Principal principal;
        private final LiveQueue source;

        Lease(Principal principal, LiveQueue source) {
            this.principal = principal;
            this.source = source;
        }

        @Override
        public boolean shows(StoredMessage stored) {
            return gate.shows(principal, stored, Right.RECEIVE);
        }

        @Override
        public Traffic.Receipt receipt(StoredMessage stored) {
            return machinery.effects().traffic().receipt(principal, source, stored);
        }
    }
}
