package dev.waybill.engine.admin;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.send.Forwards;
import dev.waybill.security.Principal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** Says who may give a subscriber which target. */
record SubscriberTargets(Catalogue catalogue, Gate gate, Forwards forwards) {
    /** The others' rights depend on what only a sign-in, the database or another node can tell. */
    private static final Set<Principal.Kind> KNOWN_HERE =
            EnumSet.of(Principal.Kind.OWNER, Principal.Kind.APPLICATION, Principal.Kind.BEAN, Principal.Kind.USER);

    /** Empty stays so. */
    String plainName(Principal caller, String typed) {
        return typed.isBlank() ? "" : forwards.resolve(caller, typed).name();
    }

    /** For a target or an owner that is new. It creates an absent queue, and runs while no other change of definitions does. */
    void admit(Principal caller, Address topic, String ownerName, String targetName) {
        Principal owner = Principal.parse(ownerName);
        if (!KNOWN_HERE.contains(owner.kind())) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "A subscriber with a target sends as its owner, so that must be an application or a user of this node's own, and not '"
                            + owner + "'");
        }
        if (!caller.isAdministrator()
                && !caller.name().equalsIgnoreCase(owner.name())
                && !caller.name().equalsIgnoreCase(owner.family())) {
            throw gate.refuse(
                    caller,
                    "subscription.configure",
                    topic.name(),
                    "a subscriber with a target sends as its owner, so only that owner or an administrator may set one");
        }
        gate.require(caller, Right.RECEIVE, topic.name());
        var existing = catalogue.named(targetName);
        Address target = existing == null ? Address.queue(targetName) : existing.address();
        if (target.isTemporary()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "A subscriber's target cannot be temporary");
        }
        forwards.check(caller, catalogue.existing(topic).settings(), target);
        if (leadsTo(targetName, topic.name())) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The target '%s' leads back to the %s, so messages would go round a loop"
                            .formatted(targetName, topic));
        }
        gate.admit(caller, Right.SEND, target);
    }

    private boolean leadsTo(String start, String end) {
        Set<String> reached = new HashSet<>(Set.of(start));
        Deque<String> ahead = new ArrayDeque<>(reached);
        while (!ahead.isEmpty()) {
            for (SubscriptionDefinition subscriber : catalogue.subscriptionsOf(Address.topic(ahead.remove()))) {
                String next = subscriber.target();
                if (next != null && reached.add(next)) {
                    ahead.add(next);
                }
            }
        }
        return reached.contains(end);
    }
}
