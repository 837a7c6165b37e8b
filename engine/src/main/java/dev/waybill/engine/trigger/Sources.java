package dev.waybill.engine.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.Engine;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Peeker;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Principal;
import java.time.InstantSource;
import java.util.List;

/** Opens the queue, journal or subscriber that a trigger reads, as its owner. */
final class Sources {
    private static final List<Right> TO_PEEK = List.of(Right.BROWSE, Right.READ_CONTENT);

    private final Engine engine;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;
    private final InstantSource clock;

    Sources(Engine engine, Catalogue catalogue, Gate gate, Resolver resolver, InstantSource clock) {
        this.engine = engine;
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.clock = clock;
    }

    /** The queue or topic whose rights and settings apply to a source, given by its plain name. */
    static String guardOf(String source) {
        int part = source.indexOf(';');
        return part < 0 || SystemQueues.contains(source) ? source : source.substring(0, part);
    }

    /** Refuses as a reader would be refused, creates an absent queue, and gives the plain name. A label may change. */
    String admit(Principal owner, Trigger trigger) {
        Target target = resolver.toRead(owner, trigger.queue());
        if (target.exclusive() || target.address().isTemporary()) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME, "A trigger cannot read a temporary queue, or read a queue exclusively");
        }
        if (target.address().isRemote()) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "A trigger cannot read '%s', which names a node. Set it on that node, by the plain name"
                            .formatted(target.address().name()));
        }
        if (trigger.mode() == Trigger.Mode.RECEIVE) {
            engine.consume(owner, trigger.queue(), Selector.ALL, ConsumerKind.BEAN)
                    .close();
        } else {
            engine.watch(owner, trigger.queue(), Selector.ALL).close();
        }
        String name = target.address().name();
        boolean readsBody = trigger.rules().stream()
                .flatMap(rule -> rule.conditions().stream())
                .map(Condition::kind)
                .anyMatch(kind -> kind == Condition.Kind.BODY_CONTAINS || kind == Condition.Kind.BODY_LACKS);
        if (readsBody && !settingsOf(name).recipients().isEmpty()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "No condition can read the bodies in '" + name + "', which are encrypted end to end");
        }
        if (target.subscriber() != null) {
            return name + ";subscriber;" + target.subscriber();
        }
        return target.journal() ? name + ";journal" : name;
    }

    /** The system's queues have the defaults here, since their own attempts never run out. */
    QueueSettings settingsOf(String source) {
        DestinationDefinition definition = catalogue.named(guardOf(source));
        return definition == null || SystemQueues.contains(source) ? QueueSettings.defaults() : definition.settings();
    }

    Feed feed(Definition definition, Selector selector) {
        Principal owner = definition.owner();
        String source = definition.trigger().queue();
        if (definition.trigger().mode() == Trigger.Mode.RECEIVE) {
            return new Receiving(() -> receiver(owner, source, selector));
        }
        return new Peeking(
                definition.trigger(),
                new Peeking.Access() {
                    @Override
                    public Peeker open() {
                        requireExisting(owner, Right.BROWSE, source);
                        return engine.watch(owner, source, selector);
                    }

                    @Override
                    public boolean stillShows(StoredMessage stored) {
                        TO_PEEK.forEach(right -> gate.require(owner, right, guardOf(source)));
                        return TO_PEEK.stream().allMatch(right -> gate.shows(owner, stored, right));
                    }

                    @Override
                    public QueueSettings retryRules() {
                        return settingsOf(source);
                    }
                },
                clock);
    }

    /** A trigger waits for a queue that was deleted, and does not bring it back. */
    private void requireExisting(Principal owner, Right right, String source) {
        String name = guardOf(source);
        gate.requireEvenIfAbsent(owner, right, name);
        if (catalogue.named(name) == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no queue or topic '" + name + "'");
        }
    }

    private Receiver receiver(Principal owner, String source, Selector selector) {
        requireExisting(owner, Right.RECEIVE, source);
        return engine.consume(owner, source, selector, ConsumerKind.BEAN);
    }
}
