package dev.waybill.engine.catalogue;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The queues, topics and subscriptions. Look-ups come from memory; a change is durable before anyone sees it. */
public final class Catalogue {
    public static final Address SYSTEM_DEAD_LETTERS = Address.queue(Waybill.DEAD_LETTER_QUEUE);

    private static final String LAST_ID_KEY = "last-id";

    private final Store store;
    private final Map<String, DestinationDefinition> destinations = new ConcurrentHashMap<>();
    private final Map<SubscriptionName, SubscriptionDefinition> subscriptions = new ConcurrentHashMap<>();
    private final Map<Address, List<Long>> routes = new ConcurrentHashMap<>();
    private final Map<Long, LiveQueue> queues = new ConcurrentHashMap<>();

    public Catalogue(Store store) {
        this.store = store;
        remember(new DestinationDefinition(
                0,
                SYSTEM_DEAD_LETTERS,
                Principal.OWNER.name(),
                // There is nowhere further to go, and a dead letter must not vanish.
                QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE)));
        store.listCatalogue(DestinationDefinition.KEY_PREFIX)
                .forEach(entry -> remember(DestinationDefinition.decode(entry.value())));
        store.listCatalogue(SubscriptionDefinition.KEY_PREFIX)
                .forEach(entry -> remember(SubscriptionDefinition.decode(entry.value())));
    }

    /** The queues that a message sent to this address goes to. Creates the destination on first use. */
    public List<Long> route(Principal sender, Address address) {
        refuseSystemQueue(address);
        findOrCreate(sender, address);
        return routes.getOrDefault(address, List.of());
    }

    /** Null if the queue has been deleted. */
    public @Nullable LiveQueue queue(long id) {
        return queues.get(id);
    }

    public LiveQueue existingQueue(Address address) {
        DestinationDefinition definition = find(address);
        if (definition == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + address);
        }
        return requireNonNull(queues.get(definition.id()));
    }

    public LiveQueue queueOrCreate(Principal principal, String name) {
        return requireNonNull(
                queues.get(findOrCreate(principal, Address.queue(name)).id()));
    }

    public QueueSettings settings(LiveQueue queue) {
        return requireNonNull(find(queue.origin())).settings();
    }

    public synchronized void declare(Principal principal, Address address, QueueSettings settings) {
        refuseSystemQueue(address);
        Names.checkDestination(address);
        DestinationDefinition current = find(address);
        if (settings.deadLetterQueue().equals(address.name())) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "The " + address + " cannot take its own dead letters");
        }
        findOrCreate(principal, Address.queue(settings.deadLetterQueue()));
        if (current == null) {
            create(principal, address, settings);
        } else if (!current.settings().equals(settings)) {
            var changed = new DestinationDefinition(current.id(), address, current.owner(), settings);
            commit(new Batch().change(changed.key(), version(changed.key()), changed.encode()));
            remember(changed);
        }
    }

    public LiveQueue openQueueConsumer(Principal principal, String name) {
        return queueOrCreate(principal, name).consumerOpened();
    }

    /** Joins a durable subscription, creating it if need be. As JMS says, naming another topic starts it afresh. */
    public synchronized LiveQueue openSubscriber(
            Principal principal, Address topic, SubscriptionName name, boolean shared) {
        findOrCreate(principal, topic);
        SubscriptionDefinition current = subscriptions.get(name);
        if (current != null && current.shared() != shared) {
            throw new WaybillException(
                    ErrorCode.IN_USE, "The " + name + " exists, and is " + (shared ? "not shared" : "shared"));
        }
        boolean sameTopic = current != null && current.topic().equals(topic);
        if (current != null && !(shared && sameTopic)) {
            requireIdle(current);
        }
        if (current == null || !sameTopic) {
            var batch = new Batch();
            var created = new SubscriptionDefinition(nextId(batch), name, topic, principal.name(), shared);
            commit(batch.change(created.key(), version(created.key()), created.encode()));
            if (current != null) {
                forget(current);
            }
            remember(created);
            current = created;
        }
        return requireNonNull(queues.get(current.queueId())).consumerOpened();
    }

    /** Null if there is no such subscription. */
    public @Nullable LiveQueue subscription(SubscriptionName name) {
        SubscriptionDefinition definition = subscriptions.get(name);
        return definition == null ? null : queues.get(definition.queueId());
    }

    /** Deletes the definition alone; the engine sweeps up entries that no queue owns. */
    public synchronized void unsubscribe(SubscriptionName name) {
        SubscriptionDefinition current = subscriptions.get(name);
        if (current == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no " + name);
        }
        requireIdle(current);
        commit(new Batch().change(current.key(), version(current.key()), null));
        forget(current);
    }

    public Collection<LiveQueue> queues() {
        return queues.values();
    }

    private @Nullable DestinationDefinition find(Address address) {
        DestinationDefinition definition = destinations.get(address.name());
        if (definition != null && definition.address().kind() != address.kind()) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION,
                    "'%s' is a %s, not a %s"
                            .formatted(address.name(), definition.address().kind(), address.kind()));
        }
        return definition;
    }

    private DestinationDefinition findOrCreate(Principal principal, Address address) {
        DestinationDefinition definition = find(address);
        if (definition != null) {
            return definition;
        }
        Names.checkDestination(address);
        synchronized (this) {
            definition = find(address);
            return definition != null ? definition : create(principal, address, QueueSettings.defaults());
        }
    }

    private DestinationDefinition create(Principal principal, Address address, QueueSettings settings) {
        var batch = new Batch();
        var created = new DestinationDefinition(nextId(batch), address, principal.name(), settings);
        commit(batch.change(created.key(), CatalogueEntry.ABSENT, created.encode()));
        remember(created);
        return created;
    }

    private void remember(DestinationDefinition definition) {
        // The route comes first: a sender who finds the queue with no route would send to nowhere.
        if (definition.address().kind() == Address.Kind.QUEUE) {
            queues.putIfAbsent(definition.id(), new LiveQueue(definition.id(), definition.address(), null));
            routes.put(definition.address(), List.of(definition.id()));
        }
        destinations.put(definition.address().name(), definition);
    }

    private void remember(SubscriptionDefinition definition) {
        long id = definition.queueId();
        queues.put(id, new LiveQueue(id, definition.topic(), definition.name()));
        subscriptions.put(definition.name(), definition);
        reroute(definition.topic(), ids -> ids.add(id));
    }

    private void forget(SubscriptionDefinition definition) {
        reroute(definition.topic(), ids -> ids.removeIf(id -> id == definition.queueId()));
        subscriptions.remove(definition.name());
        queues.remove(definition.queueId());
    }

    private void reroute(Address topic, Consumer<List<Long>> change) {
        List<Long> ids = new ArrayList<>(routes.getOrDefault(topic, List.of()));
        change.accept(ids);
        routes.put(topic, List.copyOf(ids));
    }

    private void requireIdle(SubscriptionDefinition subscription) {
        if (requireNonNull(queues.get(subscription.queueId())).consumerCount() > 0) {
            throw new WaybillException(ErrorCode.IN_USE, "The " + subscription.name() + " has a consumer");
        }
    }

    private long nextId(Batch batch) {
        CatalogueEntry last = store.readCatalogue(LAST_ID_KEY);
        long id = last == null ? 1 : new Decoder(last.value()).getLong() + 1;
        batch.change(
                LAST_ID_KEY,
                last == null ? CatalogueEntry.ABSENT : last.version(),
                new Encoder().putLong(id).toBytes());
        return id;
    }

    private long version(String key) {
        CatalogueEntry entry = store.readCatalogue(key);
        return entry == null ? CatalogueEntry.ABSENT : entry.version();
    }

    private void commit(Batch batch) {
        store.commit(batch).await();
    }

    private static void refuseSystemQueue(Address address) {
        if (address.equals(SYSTEM_DEAD_LETTERS)) {
            throw new WaybillException(ErrorCode.ACCESS_DENIED, "The " + address + " can only be read");
        }
    }
}
