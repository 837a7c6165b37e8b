package dev.waybill.engine.catalogue;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import java.security.SecureRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes definitions to the store, and numbers queues. One thread at a time may use it. */
final class Definitions {
    private static final String LAST_ID_KEY = "last-id";

    private final Store store;

    /** Far above the stored ids, and random, so that a new temporary queue never inherits an earlier run's entries. */
    private long lastTemporaryId = (1L << 62) + (new SecureRandom().nextLong() >>> 3);

    Definitions(Store store) {
        this.store = store;
    }

    long nextTemporaryId() {
        return ++lastTemporaryId;
    }

    /** The id is taken when the batch commits. */
    long nextId(Batch batch) {
        CatalogueEntry last = store.readCatalogue(LAST_ID_KEY);
        long id = last == null ? 1 : new Decoder(last.value()).getLong() + 1;
        batch.change(LAST_ID_KEY, versionOf(last), new Encoder().putLong(id).toBytes());
        return id;
    }

    /** Commits the batch with one more change; a null value deletes. */
    void write(Batch batch, String key, byte @Nullable [] value) {
        store.commit(change(batch, key, value)).await();
    }

    Batch change(Batch batch, String key, byte @Nullable [] value) {
        return batch.change(key, versionOf(store.readCatalogue(key)), value);
    }

    Stream<byte[]> list(String keyPrefix) {
        return store.listCatalogue(keyPrefix).stream().map(CatalogueEntry::value);
    }

    private static long versionOf(@Nullable CatalogueEntry entry) {
        return entry == null ? CatalogueEntry.ABSENT : entry.version();
    }
}
