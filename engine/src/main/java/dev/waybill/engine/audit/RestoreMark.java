package dev.waybill.engine.audit;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.StoreReader;
import dev.waybill.security.audit.Checkpoint;
import java.security.MessageDigest;
import java.util.function.Supplier;
import javax.crypto.SecretKey;

/**
 * Names the checkpoint that the keys folder held when the store was restored, and that its trail therefore need not
 * meet. It has an HMAC, or whoever could edit the store could pass a cut off as a restore.
 */
final class RestoreMark {
    private static final String KEY = "audit/restored";
    private static final int FORMAT = 1;

    private final StoreReader store;
    private final Tagger tagger;

    RestoreMark(StoreReader store, Supplier<SecretKey> secret) {
        this.store = store;
        tagger = new Tagger(secret, Tagger.RESTORE);
    }

    void set(Batch batch, Checkpoint superseded) {
        batch.change(KEY, CatalogueEntry.versionOf(store.readCatalogue(KEY)), value(superseded));
    }

    boolean supersedes(Checkpoint copy) {
        CatalogueEntry mark = store.readCatalogue(KEY);
        return mark != null && MessageDigest.isEqual(mark.value(), value(copy));
    }

    private byte[] value(Checkpoint checkpoint) {
        return tagger.tagged(new Encoder()
                .putByte(FORMAT)
                .putString(checkpoint.trail())
                .putLong(checkpoint.sequence())
                .putString(checkpoint.hash())
                .toBytes());
    }
}
