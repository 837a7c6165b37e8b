package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Follower;
import dev.waybill.security.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The subscriptions that this node has heard of. One thread at a time changes it; routing takes no lock. */
final class Subscribed {
    private final LiveQueues queues;
    private final Destinations topics;
    private final Map<String, SubscriptionDefinition> byKey = new ConcurrentHashMap<>();
    private final Map<Long, SubscriptionDefinition> byQueue = new ConcurrentHashMap<>();
    private final Map<Long, SubscriptionDefinition> propagating = new ConcurrentHashMap<>();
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

    Subscribed(LiveQueues queues, Destinations topics) {
        this.queues = queues;
        this.topics = topics;
    }

    Collection<SubscriptionDefinition> to(Address topic) {
        return byTopic.getOrDefault(topic, Map.of()).values();
    }

    @Nullable
    SubscriptionDefinition withQueue(long id) {
        return byQueue.get(id);
    }

    /** The one that has the name that these terms ask for. */
    @Nullable
    SubscriptionDefinition named(Subscription terms, boolean managed) {
        return byName.get(Identity.of(terms, managed));
    }

    @Nullable
    SubscriptionDefinition durable(SubscriptionName name) {
        return byName.get(new Identity(name, true, null));
    }

    /** The one durable subscription that has this name on a topic. A managed one comes first. {@code CLIENT:NAME} picks a client's. */
    SubscriptionDefinition subscriber(String topic, String name) {
        List<SubscriptionDefinition> durable = to(Address.topic(topic)).stream()
                .filter(one -> one.terms().durable())
                .toList();
        List<SubscriptionDefinition> named =
                durable.stream().filter(one -> one.name().equals(name)).toList();
        List<SubscriptionDefinition> found = named.isEmpty()
                ? durable.stream()
                        .filter(one -> one.qualifiedName().equals(name))
                        .toList()
                : named;
        return found.stream()
                .sorted(Comparator.comparing(one -> !one.managed()))
                .filter(one -> one.managed()
                        || found.size() == 1
                        || one.qualifiedName().equals(name))
                .findFirst()
                .orElseThrow(() -> new WaybillException(
                        ErrorCode.NO_SUCH_DESTINATION,
                        "The %s has %s %s"
                                .formatted(
                                        Address.topic(topic),
                                        found.isEmpty() ? "no subscriber" : "several clients' subscriptions called",
                                        Names.quote(name))));
    }

    Map<Long, SubscriptionDefinition> propagating() {
        return Collections.unmodifiableMap(propagating);
    }

    Stream<SubscriptionDefinition> nonDurable() {
        return byQueue.values().stream().filter(one -> !one.terms().durable());
    }

    /** It spares one that only changes its rule or its key. */
    void forgetEnded(List<Follower.Change> changes) {
        Map<Long, SubscriptionDefinition> written = new HashMap<>();
        for (Follower.Change change : changes) {
            if (change.value() != null && SubscriptionDefinition.isKey(change.key())) {
                var definition = SubscriptionDefinition.decode(change.key(), change.value());
                written.put(definition.queueId(), definition);
            }
        }
        for (Follower.Change change : changes) {
            SubscriptionDefinition old = byKey.get(change.key());
            SubscriptionDefinition next = old == null ? null : written.get(old.queueId());
            if (old != null
                    && (next == null
                            || !next.name().equals(old.name())
                            || !next.terms().topic().equals(old.terms().topic()))) {
                byKey.remove(change.key());
                forget(old);
            }
        }
    }

    /** Their topics' changes must have been applied. */
    void apply(List<Follower.Change> changes) {
        List<SubscriptionDefinition> outdated = new ArrayList<>();
        for (Follower.Change change : changes) {
            SubscriptionDefinition old = byKey.remove(change.key());
            if (old != null) {
                outdated.add(old);
            }
            if (change.value() != null && SubscriptionDefinition.isKey(change.key())) {
                remember(SubscriptionDefinition.decode(change.key(), change.value()));
            }
        }
        // Last, because a subscription that becomes managed gets a new key, and must miss no message.
        outdated.forEach(this::forget);
    }

    private void remember(SubscriptionDefinition definition) {
        Subscription terms = definition.terms();
        queues.add(new LiveQueue(
                definition.queueId(),
                LiveQueue.Role.MESSAGES,
                topics.cellOf(terms.topic()),
                terms.name(),
                !terms.durable()));
        byKey.put(definition.key(), definition);
        byQueue.put(definition.queueId(), definition);
        if (definition.target() != null) {
            propagating.put(definition.queueId(), definition);
        }
        if (terms.name() != null) {
            byName.put(Identity.of(terms, definition.managed()), definition);
        }
        byTopic.computeIfAbsent(terms.topic(), topic -> new ConcurrentHashMap<>())
                .put(definition.queueId(), definition);
    }

    private void forget(SubscriptionDefinition old) {
        if (old.equals(byKey.get(old.key()))) {
            return;
        }
        propagating.remove(old.queueId(), old);
        byName.remove(Identity.of(old.terms(), old.managed()), old);
        if (byQueue.remove(old.queueId(), old)) {
            byTopic.computeIfPresent(old.terms().topic(), (topic, all) -> {
                all.remove(old.queueId());
                return all.isEmpty() ? null : all;
            });
            queues.delete(old.queueId());
        }
    }
}
