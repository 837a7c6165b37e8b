package dev.waybill.engine.catalogue;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A random name that a store keeps for life, wherever it is moved. It is made when first asked for. */
public final class StoreIdentity {
    private static final String KEY = "identity";
    private static final int FORMAT = 1;

    private final Store store;
    private volatile @Nullable String name;

    public StoreIdentity(Store store) {
        this.store = store;
    }

    public String name() {
        String known = name;
        return known != null ? known : read();
    }

    private synchronized String read() {
        CatalogueEntry stored = store.readCatalogue(KEY);
        String found = stored == null
                ? create()
                : new Decoder(stored.value()).expectVersion(FORMAT, KEY).getString();
        name = found;
        return found;
    }

    private String create() {
        String created = UUID.randomUUID().toString();
        byte[] value = new Encoder().putByte(FORMAT).putString(created).toBytes();
        store.commit(new Batch().change(KEY, CatalogueEntry.ABSENT, value)).await();
        return created;
    }
}
