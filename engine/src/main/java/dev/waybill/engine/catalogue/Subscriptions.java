package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Who gets a topic's messages. Changes come one at a time, from {@link Catalogue}; routing takes no lock. */
final class Subscriptions {
    private final Definitions definitions;
    private final LiveQueues queues;
    private final Map<Long, SubscriptionDefinition> byQueue = new HashMap<>();
    private final Map<Identity, SubscriptionDefinition> byName = new ConcurrentHashMap<>();
    private final Map<Address, Set<SubscriptionDefinition>> byTopic = new ConcurrentHashMap<>();

    /** JMS keeps the names of durable and non-durable subscriptions apart. */
    private record Identity(@Nullable SubscriptionName name, boolean durable) {
        static Identity of(Subscription terms) {
            return new Identity(terms.name(), terms.durable());
        }
    }

    Subscriptions(Definitions definitions, LiveQueues queues) {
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

    @Nullable
    SubscriptionDefinition durable(SubscriptionName name) {
        return byName.get(new Identity(name, true));
    }

    /** Finds or makes the subscription. As JMS says, asking for other terms under its name starts it afresh. */
    LiveQueue open(Principal principal, Subscription terms) {
        SubscriptionDefinition current = byName.get(Identity.of(terms));
        if (current != null) {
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

    void unsubscribe(SubscriptionName name) {
        SubscriptionDefinition current = durable(name);
        if (current == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + name);
        }
        queues.get(current.queueId()).requireNoConsumer();
        definitions.write(new Batch(), SubscriptionDefinition.key(name), null);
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
        var batch = new Batch();
        var created = new SubscriptionDefinition(definitions.nextId(batch), terms, principal.name());
        definitions.write(batch, SubscriptionDefinition.key(requireNonNull(terms.name())), created.encode());
        return created;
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
