package dev.waybill.engine.door;

import dev.waybill.api.admin.Right;
import dev.waybill.engine.Engine;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Send;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Standing;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The engine, and the little more that a door needs. Messages move only by the engine's own calls, and so pass its gate. */
public final class Doorway {
    private static final String PREFIX = "door/";

    private final Engine engine;
    private final Store store;
    private final Catalogue catalogue;
    private final Gate gate;
    private final String server;

    public Doorway(Engine engine, Store store, Catalogue catalogue, Gate gate, String server) {
        this.engine = engine;
        this.store = store;
        this.catalogue = catalogue;
        this.gate = gate;
        this.server = server;
    }

    public Engine engine() {
        return engine;
    }

    public String server() {
        return server;
    }

    /** For a protocol whose addresses do not say what they name. It is a queue unless there is such a topic. */
    public Address.Kind kindOf(String name) {
        DestinationDefinition known = catalogue.named(name.strip());
        return known == null ? Address.Kind.QUEUE : known.address().kind();
    }

    /** The terms of a durable subscription, for one who may delete it. */
    public Optional<Subscription> durable(Principal principal, SubscriptionName name) {
        SubscriptionDefinition found = catalogue.durable(name);
        if (found != null && !principal.isOfFamily(found.owner())) {
            gate.require(principal, Right.CONFIGURE, found.terms().topic().name());
        }
        return Optional.ofNullable(found).map(SubscriptionDefinition::terms);
    }

    /** A job that one server of a store does at a time. */
    public Standing post(String name) {
        return new Standing(store.peers(), PREFIX + name, true);
    }

    /** What a door has kept in the store, or null. */
    public @Nullable CatalogueEntry record(String key) {
        return store.readCatalogue(PREFIX + key);
    }

    /** Has the transaction replace a record. Its commit fails with {@code CONFLICT} if the record is no longer this version. */
    public void keep(Transaction transaction, String key, long expectedVersion, byte[] value) {
        transaction.addSends(List.of(new Send() {
            @Override
            public void addTo(Batch batch) {
                batch.change(PREFIX + key, expectedVersion, value);
            }

            @Override
            public long sizeBytes() {
                return value.length;
            }

            @Override
            public void requireRoom(Entry leaving) {}
        }));
    }
}
