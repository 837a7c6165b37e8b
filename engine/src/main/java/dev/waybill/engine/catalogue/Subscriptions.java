package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who gets a topic's messages. Changes come one at a time, from {@link Catalogue}; routing takes no lock. */
final class Subscriptions {
    private final Definitions definitions;
    private final LiveQueues queues;
    private final Tombstones tombstones;
    private final Audit audit;
    private final Function<Address, Supplier<DestinationDefinition>> topics;
    private final Map<Long, SubscriptionDefinition> byQueue = new HashMap<>();
    private final Map<Identity, SubscriptionDefinition> byName = new ConcurrentHashMap<>();
    private final Map<Address, Map<Long, SubscriptionDefinition>> byTopic = new ConcurrentHashMap<>();

    /** JMS keeps the names of durable and non-durable subscriptions apart. Only a managed one has a topic here. */
    private record Identity(
            @Nullable SubscriptionName name,
            boolean durable,
            @Nullable Address topic) {
        static Identity of(Subscription terms, boolean managed) {
            return new Identity(terms.name(), terms.durable(), managed ? terms.topic() : null);
        }
    }

    Subscriptions(
            Definitions definitions,
            LiveQueues queues,
            Tombstones tombstones,
            Audit audit,
            Function<Address, Supplier<DestinationDefinition>> topics) {
        this.audit = audit;
        this.definitions = definitions;
        this.queues = queues;
        this.tombstones = tombstones;
        this.topics = topics;
        definitions
                .list(SubscriptionDefinition.KEY_PREFIX)
                .forEach(stored -> remember(SubscriptionDefinition.decode(stored, false)));
        definitions
                .list(SubscriptionDefinition.MANAGED_KEY_PREFIX)
                .forEach(stored -> remember(SubscriptionDefinition.decode(stored, true)));
    }

    Collection<SubscriptionDefinition> of(Address topic) {
        return byTopic.getOrDefault(topic, Map.of()).values();
    }

    /** Finds or makes the subscription. As JMS says, asking for other terms under its name starts it afresh. */
    LiveQueue open(Principal principal, Subscription terms, BiConsumer<Address, String> guard) {
        SubscriptionDefinition managed = terms.shared() ? byName.get(Identity.of(terms, true)) : null;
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
        SubscriptionDefinition current = byName.get(Identity.of(terms, false));
        if (current != null) {
            guard.accept(current.terms().topic(), current.owner());
            if (current.terms().shared() != terms.shared()) {
                throw new WaybillException(
                        ErrorCode.IN_USE,
                        "The " + terms.name() + " exists, and is " + (terms.shared() ? "not shared" : "shared"));
            }
            LiveQueue queue = queues.get(current.queueId());
            boolean same = current.terms().equals(terms);
            if (!same || !terms.shared()) {
                queue.requireNoConsumer();
            }
            if (same) {
                return queue;
            }
        }
        SubscriptionDefinition created = create(principal, terms, current);
        if (current != null) {
            end(current.queueId(), "was replaced");
        }
        remember(created);
        return queues.get(created.queueId());
    }

    /**
     * Adds a managed subscriber, or changes one. It takes over a shared durable subscription of its name, backlog and all.
     *
     * @param owner null for the present one, or else the principal
     */
    void manage(Principal principal, Subscription terms, @Nullable String owner) {
        SubscriptionDefinition current = Optional.ofNullable(byName.get(Identity.of(terms, true)))
                .or(() -> Optional.ofNullable(byName.get(Identity.of(terms, false))))
                .filter(found -> found.terms().topic().equals(terms.topic())
                        && found.terms().shared())
                .orElse(null);
        String reader = owner != null ? owner : current != null ? current.owner() : principal.name();
        if (current != null && current.equals(new SubscriptionDefinition(current.queueId(), terms, reader, true))) {
            return;
        }
        var batch = new Batch();
        audit.add(
                batch,
                new AuditEvent(
                        principal,
                        current == null ? "subscription.create" : "subscription.configure",
                        terms.topic().name(),
                        true,
                        terms.name() + " for " + reader + (terms.selector().isAll() ? "" : ", with a rule")));
        var next = new SubscriptionDefinition(
                current == null ? definitions.nextId(batch) : current.queueId(), terms, reader, true);
        if (current != null && !current.managed()) {
            definitions.change(batch, current.key(), null);
        }
        definitions.write(batch, next.key(), next.encode());
        remember(next);
        if (current != null && !current.managed()) {
            byName.remove(Identity.of(terms, false));
        }
    }

    void unsubscribe(Principal principal, SubscriptionName name, BiConsumer<Address, String> guard) {
        SubscriptionDefinition current = byName.get(new Identity(name, true, null));
        if (current == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + name);
        }
        guard.accept(current.terms().topic(), current.owner());
        delete(principal, current);
    }

    void delete(Principal principal, SubscriptionDefinition durable) {
        queues.get(durable.queueId()).requireNoConsumer();
        Batch batch = audited(principal, "subscription.delete", durable.terms());
        tombstones.add(batch, queues.get(durable.queueId()));
        definitions.write(batch, durable.key(), null);
        end(durable.queueId(), "was deleted");
    }

    /** Does nothing if the queue is no subscription, or has ended already. */
    void end(long queueId, String reason) {
        SubscriptionDefinition definition = byQueue.remove(queueId);
        if (definition != null) {
            byTopic.computeIfPresent(definition.terms().topic(), (topic, all) -> {
                all.remove(queueId);
                return all.isEmpty() ? null : all;
            });
            byName.remove(Identity.of(definition.terms(), definition.managed()));
            queues.delete(queueId, reason);
        }
    }

    private SubscriptionDefinition create(
            Principal principal, Subscription terms, @Nullable SubscriptionDefinition replaced) {
        if (!terms.durable()) {
            return new SubscriptionDefinition(definitions.nextTemporaryId(), terms, principal.name(), false);
        }
        Batch batch = audited(principal, "subscription.create", terms);
        if (replaced != null) {
            tombstones.add(batch, queues.get(replaced.queueId()));
        }
        var created = new SubscriptionDefinition(definitions.nextId(batch), terms, principal.name(), false);
        definitions.write(batch, created.key(), created.encode());
        return created;
    }

    private Batch audited(Principal principal, String action, Subscription terms) {
        var batch = new Batch();
        audit.add(batch, new AuditEvent(principal, action, terms.topic().name(), true, String.valueOf(terms.name())));
        return batch;
    }

    private void remember(SubscriptionDefinition definition) {
        Subscription terms = definition.terms();
        queues.add(new LiveQueue(
                definition.queueId(),
                LiveQueue.Role.MESSAGES,
                topics.apply(terms.topic()),
                terms.name(),
                !terms.durable()));
        byQueue.put(definition.queueId(), definition);
        if (terms.name() != null) {
            byName.put(Identity.of(terms, definition.managed()), definition);
        }
        byTopic.computeIfAbsent(terms.topic(), topic -> new ConcurrentHashMap<>())
                .put(definition.queueId(), definition);
    }
}
