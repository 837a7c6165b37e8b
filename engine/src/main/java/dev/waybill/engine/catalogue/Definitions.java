package dev.waybill.engine.catalogue;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Follower;
import dev.waybill.engine.store.Store;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes definitions, and numbers queues. Whatever writes or numbers must run inside {@link #change}. */
final class Definitions {
    /** What ends with its owner. It is stored only if other nodes need to know it. */
    static final String TEMPORARY_PREFIX = "temporary/";

    private static final String LAST_ID_KEY = "last-id";

    private final Store store;
    private final Follower follower;

    /** Far above the stored ids, and random, so that a new temporary queue never has another run's or node's entries. */
    private long lastTemporaryId = (1L << 62) + (new SecureRandom().nextLong() >>> 3);

    /** @param memory is told of every change, as {@link Follower} says, from the first {@link #catchUp} on */
    Definitions(Store store, Consumer<List<Follower.Change>> memory) {
        this.store = store;
        follower = new Follower(
                store,
                List.of(
                        DestinationDefinition.KEY_PREFIX,
                        SubscriptionDefinition.KEY_PREFIX,
                        SubscriptionDefinition.MANAGED_KEY_PREFIX,
                        Tombstones.KEY_PREFIX,
                        TEMPORARY_PREFIX),
                memory);
    }

    void catchUp() {
        follower.catchUp();
    }

    /** Runs while no other change does, on any node, and with memory up to date. */
    <T> T change(Supplier<T> change) {
        return follower.exclusively(() -> {
            synchronized (this) {
                return change.get();
            }
        });
    }

    void run(Runnable change) {
        change(() -> {
            change.run();
            return true;
        });
    }

    /** Whether no queue or topic has ever been made. */
    boolean isNew() {
        return store.readCatalogue(LAST_ID_KEY) == null;
    }

    long nextTemporaryId() {
        return ++lastTemporaryId;
    }

    /** The id is taken when the batch commits. */
    long nextId(Batch batch) {
        CatalogueEntry last = store.readCatalogue(LAST_ID_KEY);
        long id = last == null ? 1 : new Decoder(last.value()).getLong() + 1;
        batch.change(
                LAST_ID_KEY,
                CatalogueEntry.versionOf(last),
                new Encoder().putLong(id).toBytes());
        return id;
    }

    static void skipPast(Store store, Batch batch, long id) {
        CatalogueEntry last = store.readCatalogue(LAST_ID_KEY);
        if (id > (last == null ? 0 : new Decoder(last.value()).getLong())) {
            batch.change(
                    LAST_ID_KEY,
                    CatalogueEntry.versionOf(last),
                    new Encoder().putLong(id).toBytes());
        }
    }

    /** Commits the batch with one more change; a null value deletes. */
    void write(Batch batch, String key, byte @Nullable [] value) {
        commit(add(batch, key, value));
    }

    Batch add(Batch batch, String key, byte @Nullable [] value) {
        return batch.change(
                key, isStored(key) ? CatalogueEntry.versionOf(store.readCatalogue(key)) : CatalogueEntry.ABSENT, value);
    }

    void commit(Batch batch) {
        if (batch.catalogueChanges().stream().anyMatch(change -> isStored(change.key()))) {
            follower.commit(batch);
        } else {
            follower.tell(batch.catalogueChanges().stream()
                    .map(change -> new Follower.Change(change.key(), change.value()))
                    .toList());
        }
    }

    Stream<byte[]> list(String keyPrefix) {
        return store.listCatalogue(keyPrefix).stream().map(CatalogueEntry::value);
    }

    private boolean isStored(String key) {
        return store.peers().isShared() || !key.startsWith(TEMPORARY_PREFIX);
    }
}
