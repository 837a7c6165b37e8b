package dev.waybill.engine.admin;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Subscribers;
import dev.waybill.api.Subscribers.Subscriber;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.propagation.Holdup;
import dev.waybill.engine.propagation.Propagations;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@link Subscribers} of one topic, for one principal. */
public final class SubscriberAdministration implements Subscribers {
    private final Store store;
    private final Catalogue catalogue;
    private final Gate gate;
    private final SubscriberTargets targets;
    private final Propagations propagations;
    private final Principal caller;
    private final Address topic;

    public SubscriberAdministration(
            Store store,
            Catalogue catalogue,
            Gate gate,
            Forwards forwards,
            Propagations propagations,
            Principal caller,
            Address topic) {
        this.store = store;
        this.catalogue = catalogue;
        this.gate = gate;
        targets = new SubscriberTargets(catalogue, gate, forwards);
        this.propagations = propagations;
        this.caller = caller;
        this.topic = topic;
    }

    @Override
    public void put(String name, @Nullable String rule) {
        put(name, rule, null, null);
    }

    @Override
    public void put(String name, @Nullable String rule, String owner) {
        put(name, rule, Objects.requireNonNull(owner, "owner"), null);
    }

    @Override
    public void put(String typed, @Nullable String rule, @Nullable String owner, @Nullable String target) {
        String reader = owner == null ? null : Principal.parse(owner).name();
        SubscriptionName name = checkName(typed);
        if (topic.isTemporary()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "A subscriber needs a lasting topic");
        }
        Selector selector = Selector.parse(rule);
        gate.admit(caller, Right.CONFIGURE, topic);
        // Its depth would tell what the messages hold.
        if (!selector.isAll() && !gate.allows(caller, Right.RECEIVE, topic.name())) {
            gate.require(caller, Right.READ_CONTENT, topic.name());
        }
        catalogue.manageSubscriber(
                caller,
                new Subscription(topic, name, true, true, selector, null),
                reader,
                target == null ? null : targets.plainName(caller, target),
                (sender, to) -> targets.admit(caller, topic, sender, to));
    }

    @Override
    public void remove(String name) {
        requireExisting();
        gate.require(caller, Right.PURGE, topic.name());
        catalogue.removeSubscriber(caller, topic.name(), name.strip());
    }

    @Override
    public List<Subscriber> list() {
        requireExisting();
        Map<Long, Holdup> holdups = catalogue.propagating().isEmpty() ? Map.of() : propagations.holdups();
        return catalogue.subscriptionsOf(topic).stream()
                .filter(one -> one.terms().durable())
                .map(one -> describe(one, one.target() == null ? null : holdups.get(one.queueId())))
                .sorted(Comparator.comparing(Subscriber::name))
                .toList();
    }

    public static SubscriptionName checkName(String typed) {
        if (typed.strip().equalsIgnoreCase("exclusive")
                || typed.chars().anyMatch(character -> ",;\\".indexOf(character) >= 0)) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "A subscriber needs a name other than 'exclusive', without a comma, ; or \\");
        }
        return new SubscriptionName(null, typed.strip());
    }

    private Subscriber describe(SubscriptionDefinition one, @Nullable Holdup holdup) {
        return new Subscriber(
                one.name(),
                one.terms().selector().toString(),
                one.owner(),
                store.depth(one.queueId()),
                Objects.requireNonNullElse(one.target(), ""),
                holdup == null ? null : holdup.reason(),
                holdup == null ? null : holdup.at());
    }

    private void requireExisting() {
        gate.requireEvenIfAbsent(caller, Right.CONFIGURE, topic.name());
        catalogue.existing(topic);
        gate.require(caller, Right.CONFIGURE, topic.name());
    }
}
