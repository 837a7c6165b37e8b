package dev.waybill.engine.audit;

import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.StoreReader;
import org.jspecify.annotations.Nullable;

/**
 * What the store holds where the head belongs.
 *
 * @param claimed what it says, whoever wrote it. Null if it is absent or malformed
 */
record StoredHead(@Nullable CatalogueEntry entry, @Nullable Head claimed) {
    static StoredHead read(StoreReader store) {
        CatalogueEntry entry = store.readCatalogue(Head.KEY);
        return new StoredHead(
                entry, entry == null ? null : Head.decode(Tagger.content(entry.value()), entry.version()));
    }

    boolean exists() {
        return entry != null;
    }

    long version() {
        return CatalogueEntry.versionOf(entry);
    }

    @Nullable
    Head ifAuthentic(Tagger tagger) {
        return entry != null && tagger.isAuthentic(entry.value()) ? claimed : null;
    }
}
