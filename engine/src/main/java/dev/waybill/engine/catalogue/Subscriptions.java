package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Who gets a topic's messages. Changes come one at a time, from {@link Catalogue}; routing takes no lock. */
final class Subscriptions {
    private final Definitions definitions;
    private final LiveQueues queues;
    private final Audit audit;
    private final Map<Long, SubscriptionDefinition> byQueue = new HashMap<>();
    private final Map<Identity, SubscriptionDefinition> byName = new ConcurrentHashMap<>();
    private final Map<Address, Set<SubscriptionDefinition>> byTopic = new ConcurrentHashMap<>();

    /** JMS keeps the names of durable and non-durable subscriptions apart. */
    private record Identity(@Nullable SubscriptionName name, boolean durable) {
        static Identity of(Subscription terms) {
            return new Identity(terms.name(), terms.durable());
        }
    }

    Subscriptions(Definitions definitions, LiveQueues queues, Audit audit) {
        this.audit = audit;
        this.definitions = definitions;
        this.queues = queues;
        definitions
                .list(SubscriptionDefinition.KEY_PREFIX)
                .map(SubscriptionDefinition::decode)
                .forEach(this::remember);
    }

    Set<SubscriptionDefinition> of(Address topic) {
        return byTopic.getOrDefault(topic, Set.of());
    }

    /** Finds or makes the subscription. As JMS says, asking for other terms under its name starts it afresh. */
    LiveQueue open(Principal principal, Subscription terms, BiConsumer<Address, String> guard) {
        SubscriptionDefinition current = byName.get(Identity.of(terms));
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
        SubscriptionDefinition created = create(principal, terms);
        if (current != null) {
            end(current.queueId(), "was replaced");
        }
        remember(created);
        return queues.get(created.queueId());
    }

    void unsubscribe(Principal principal, SubscriptionName name, BiConsumer<Address, String> guard) {
        SubscriptionDefinition current = byName.get(new Identity(name, true));
        if (current == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + name);
        }
        guard.accept(current.terms().topic(), current.owner());
        queues.get(current.queueId()).requireNoConsumer();
        definitions.write(
                audited(principal, "subscription.delete", current.terms()), SubscriptionDefinition.key(name), null);
        end(current.queueId(), "was deleted");
    }

    /** Does nothing if the queue is no subscription, or has ended already. */
    void end(long queueId, String reason) {
        SubscriptionDefinition definition = byQueue.remove(queueId);
        if (definition != null) {
            byTopic.computeIfPresent(definition.terms().topic(), (topic, all) -> {
                all.remove(definition);
                return all.isEmpty() ? null : all;
            });
            byName.remove(Identity.of(definition.terms()));
            queues.delete(queueId, reason);
        }
    }

    private SubscriptionDefinition create(Principal principal, Subscription terms) {
        if (!terms.durable()) {
            return new SubscriptionDefinition(definitions.nextTemporaryId(), terms, principal.name());
        }
        Batch batch = audited(principal, "subscription.create", terms);
        var created = new SubscriptionDefinition(definitions.nextId(batch), terms, principal.name());
        definitions.write(batch, SubscriptionDefinition.key(requireNonNull(terms.name())), created.encode());
        return created;
    }

    private Batch audited(Principal principal, String action, Subscription terms) {
        var batch = new Batch();
        audit.add(batch, new AuditEvent(principal, action, terms.topic().name(), true, String.valueOf(terms.name())));
        return batch;
    }

    private void remember(SubscriptionDefinition definition) {
        Subscription terms = definition.terms();
        queues.add(new LiveQueue(definition.queueId(), terms.topic(), terms.name(), !terms.durable()));
        byQueue.put(definition.queueId(), definition);
        if (terms.name() != null) {
            byName.put(Identity.of(terms), definition);
        }
        byTopic.computeIfAbsent(terms.topic(), topic -> ConcurrentHashMap.newKeySet())
                .add(definition);
    }
}
