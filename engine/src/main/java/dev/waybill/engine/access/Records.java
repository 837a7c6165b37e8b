package dev.waybill.engine.access;

import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.audit.AuditEvent;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One kind of catalogue entry, all in memory. A change is durable, with its audit record, before anyone sees it. */
public final class Records<T> {
    private final Map<String, T> byName = new ConcurrentHashMap<>();
    private final Store store;
    private final Audit audit;
    private final String prefix;
    private final Function<T, byte[]> encoder;

    public Records(Store store, Audit audit, String prefix, Function<byte[], T> decoder, Function<T, byte[]> encoder) {
        this.store = store;
        this.audit = audit;
        this.prefix = prefix;
        this.encoder = encoder;
        for (CatalogueEntry entry : store.listCatalogue(prefix)) {
            byName.put(entry.key().substring(prefix.length()), decoder.apply(entry.value()));
        }
    }

    public @Nullable T find(String name) {
        return byName.get(name);
    }

    /** Sorted by name. */
    public SortedMap<String, T> all() {
        return new TreeMap<>(byName);
    }

    /** A null value deletes. A caller that read the old value holds this object's monitor. */
    public synchronized void write(Batch batch, String name, @Nullable T value, AuditEvent event) {
        CatalogueEntry old = store.readCatalogue(prefix + name);
        batch.change(
                prefix + name,
                old == null ? CatalogueEntry.ABSENT : old.version(),
                value == null ? null : encoder.apply(value));
        audit.add(batch, event);
        store.commit(batch).await();
        if (value == null) {
            byName.remove(name);
        } else {
            byName.put(name, value);
        }
    }
}
