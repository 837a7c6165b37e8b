package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Makes, changes and deletes subscriptions. Each call must be inside {@link Definitions#change}. */
record Subscriptions(
        Definitions definitions,
        Subscribed subscribed,
        LiveQueues queues,
        Tombstones tombstones,
        Occupancy occupancy,
        Audit audit) {
    /** Finds or makes the subscription. As JMS says, asking for other terms under its name starts it afresh. */
    LiveQueue open(Principal principal, Subscription terms, BiConsumer<Address, String> guard) {
        SubscriptionDefinition managed = terms.shared() ? subscribed.named(terms, true) : null;
        if (managed != null) {
            guard.accept(terms.topic(), managed.owner());
            if (!terms.selector().isAll()
                    && !terms.selector().equals(managed.terms().selector())) {
                throw new WaybillException(
                        ErrorCode.IN_USE,
                        "The " + terms.name() + " is a subscriber with a rule of its own. Open it with no selector");
            }
            return queues.get(managed.queueId());
        }
        SubscriptionDefinition current = subscribed.named(terms, false);
        if (current == null) {
            return create(principal, terms, null);
        }
        guard.accept(current.terms().topic(), current.owner());
        if (current.terms().shared() != terms.shared()) {
            throw new WaybillException(
                    ErrorCode.IN_USE,
                    "The " + terms.name() + " exists, and is " + (terms.shared() ? "not shared" : "shared"));
        }
        LiveQueue queue = queues.get(current.queueId());
        if (current.terms().equals(terms)) {
            return queue;
        }
        try (Occupancy.Vacancy vacancy = occupancy.vacancy()) {
            vacancy.require(Occupancy.Use.CONSUMER, queue);
            queue.explainEnd("was replaced");
            return create(principal, terms, current);
        }
    }

    /**
     * Adds a managed subscriber, or changes one. It takes over a shared durable subscription of its name, backlog and all.
     *
     * @param owner null for the present one, or else the principal
     * @param target null for the present one, and empty for none
     * @param guard is given the owner and the target if there is a target and either is new, and throws to refuse
     */
    void manage(
            Principal principal,
            Subscription terms,
            @Nullable String owner,
            @Nullable String target,
            BiConsumer<String, String> guard) {
        SubscriptionDefinition current = Optional.ofNullable(subscribed.named(terms, true))
                .or(() -> Optional.ofNullable(subscribed.named(terms, false)))
                .filter(found -> found.terms().topic().equals(terms.topic())
                        && found.terms().shared())
                .orElse(null);
        String reader = owner != null ? owner : current != null ? current.owner() : principal.name();
        String before = current == null ? null : current.target();
        String to = target == null ? before : target.isEmpty() ? null : target;
        if (current != null && current.equals(new SubscriptionDefinition(current.queueId(), terms, reader, true, to))) {
            return;
        } else if (to != null && (current == null || !to.equals(before) || !reader.equalsIgnoreCase(current.owner()))) {
            guard.accept(reader, to);
        }
        var batch = new Batch();
        audit.add(
                batch,
                new AuditEvent(
                        principal,
                        current == null ? "subscription.create" : "subscription.configure",
                        terms.topic().name(),
                        true,
                        terms.name() + " for " + reader + (terms.selector().isAll() ? "" : ", with a rule")
                                + (to == null ? "" : ", to " + to)));
        var next = new SubscriptionDefinition(
                current == null ? definitions.nextId(batch) : current.queueId(), terms, reader, true, to);
        if (current != null && !current.managed()) {
            definitions.add(batch, current.key(), null);
        }
        definitions.write(batch, next.key(), next.encode());
    }

    void unsubscribe(Principal principal, SubscriptionName name, BiConsumer<Address, String> guard) {
        SubscriptionDefinition current = subscribed.durable(name);
        if (current == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + name);
        }
        guard.accept(current.terms().topic(), current.owner());
        delete(principal, current);
    }

    void delete(Principal principal, SubscriptionDefinition durable) {
        LiveQueue queue = queues.get(durable.queueId());
        try (Occupancy.Vacancy vacancy = occupancy.vacancy()) {
            vacancy.require(Occupancy.Use.CONSUMER, queue);
            Batch batch = audited(principal, "subscription.delete", durable.terms());
            tombstones.add(batch, queue);
            definitions.write(batch, durable.key(), null);
        }
    }

    private LiveQueue create(Principal principal, Subscription terms, @Nullable SubscriptionDefinition replaced) {
        Batch batch = terms.durable() ? audited(principal, "subscription.create", terms) : new Batch();
        var created = new SubscriptionDefinition(
                terms.durable() ? definitions.nextId(batch) : definitions.nextTemporaryId(),
                terms,
                principal.name(),
                false,
                null);
        if (replaced != null && terms.durable()) {
            tombstones.add(batch, queues.get(replaced.queueId()));
        } else if (replaced != null) {
            definitions.add(batch, replaced.key(), null);
        }
        definitions.write(batch, created.key(), created.encode());
        return queues.get(created.queueId());
    }

    private Batch audited(Principal principal, String action, Subscription terms) {
        var batch = new Batch();
        audit.add(batch, new AuditEvent(principal, action, terms.topic().name(), true, String.valueOf(terms.name())));
        return batch;
    }
}
