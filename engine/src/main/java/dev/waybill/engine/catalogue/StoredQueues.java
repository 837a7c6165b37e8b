package dev.waybill.engine.catalogue;

import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.RelayQueues;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.StoreReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each queue number of a stopped store stands for. */
public final class StoredQueues {
    private final Map<Long, Queue> byNumber = new HashMap<>();

    /** The name is for a sentence. */
    public record Queue(DestinationDefinition destination, LiveQueue.Role role, String name) {}

    public StoredQueues(StoreReader store) {
        Map<String, DestinationDefinition> byName = new HashMap<>();
        Stream.concat(
                        SystemQueues.definitions(),
                        store.listCatalogue(DestinationDefinition.KEY_PREFIX).stream()
                                .map(entry -> DestinationDefinition.decode(entry.value())))
                .forEach(destination -> byName.put(destination.address().name(), destination));
        for (DestinationDefinition destination : byName.values()) {
            for (LiveQueue.Role role : LiveQueue.Role.values()) {
                String part = role == LiveQueue.Role.MESSAGES ? "" : "the " + role + " of ";
                byNumber.put(role.idIn(destination), new Queue(destination, role, part + destination.address()));
            }
        }
        for (String prefix : List.of(SubscriptionDefinition.KEY_PREFIX, SubscriptionDefinition.MANAGED_KEY_PREFIX)) {
            for (CatalogueEntry entry : store.listCatalogue(prefix)) {
                var subscription = SubscriptionDefinition.decode(entry.key(), entry.value());
                DestinationDefinition topic =
                        byName.get(subscription.terms().topic().name());
                if (topic != null) {
                    String name = "subscription '" + subscription.name() + "' on " + topic.address();
                    byNumber.put(subscription.queueId(), new Queue(topic, LiveQueue.Role.MESSAGES, name));
                }
            }
        }
    }

    /** Null for a reserved queue, and for a deleted or temporary one whose entries the next start will sweep up. */
    public @Nullable Queue find(long number) {
        return byNumber.get(number);
    }

    /** What a sentence calls it. */
    public String describe(long number) {
        Queue queue = find(number);
        if (queue != null) {
            return queue.name();
        } else if (number == ReservedQueues.QUARANTINE) {
            return "the quarantine";
        } else if (RelayQueues.contains(number)) {
            return "what is carried for other nodes";
        }
        return ReservedQueues.contains(number) ? "the audit trail" : "the deleted queue number " + number;
    }

    Set<Long> numbers() {
        return byNumber.keySet();
    }
}
