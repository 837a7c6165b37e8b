package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versioned catalogue entries. Callers hold the store's lock. */
final class StoredCatalogue {
    private final Database database;
    private final Totals totals;

    StoredCatalogue(Database database, Totals totals) {
        this.database = database;
        this.totals = totals;
    }

    @Nullable
    CatalogueEntry read(String key) {
        byte[] stored = database.get(Keys.CATALOGUE.of(key));
        return stored == null ? null : decode(key, stored);
    }

    List<CatalogueEntry> list(String keyPrefix) {
        List<CatalogueEntry> entries = new ArrayList<>();
        database.scan(
                Keys.CATALOGUE.of(keyPrefix),
                Keys.CATALOGUE.pastPrefix(keyPrefix),
                (key, stored) -> entries.add(decode(Keys.text(key), stored)));
        return entries;
    }

    void requireExpectedVersion(Batch.CatalogueChange change) {
        CatalogueEntry current = read(change.key());
        if ((current == null ? CatalogueEntry.ABSENT : current.version()) != change.expectedVersion()) {
            throw new WaybillException(ErrorCode.CONFLICT, "'" + change.key() + "' was changed by somebody else");
        }
    }

    void apply(Changes changes, Batch.CatalogueChange change) {
        byte[] key = Keys.CATALOGUE.of(change.key());
        byte[] value = change.value();
        if (value == null) {
            changes.delete(key);
        } else {
            changes.put(
                    key,
                    new Encoder().putLong(totals.nextSequence()).putBytes(value).toBytes());
        }
    }

    private static CatalogueEntry decode(String key, byte[] stored) {
        var in = new Decoder(stored);
        return new CatalogueEntry(key, in.getLong(), in.getBytes());
    }
}
