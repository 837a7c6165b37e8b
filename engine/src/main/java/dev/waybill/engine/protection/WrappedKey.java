package dev.waybill.engine.protection;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.security.keys.Gcm;
import java.util.HexFormat;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A data key as the store has it: encrypted under a master key, and tied to its store and destination.
 *
 * @param version its catalogue entry's
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record WrappedKey(long id, long destination, long createdAt, String master, byte[] wrapped, long version) {
    static final String PREFIX = "key/data/";

    private static final int FORMAT = 1;

    static WrappedKey decode(CatalogueEntry entry) {
        var in = new Decoder(entry.value()).expectVersion(FORMAT, "data key");
        return new WrappedKey(in.getLong(), in.getLong(), in.getLong(), in.getString(), in.getBytes(), entry.version());
    }

    static WrappedKey blank(long id, long destination, long createdAt) {
        return new WrappedKey(id, destination, createdAt, "", new byte[0], CatalogueEntry.ABSENT);
    }

    static String nameOf(long id) {
        return "data-" + HexFormat.of().toHexDigits(id);
    }

    String entryKey() {
        return PREFIX + nameOf(id);
    }

    byte[] encode() {
        return identity().putString(master).putBytes(wrapped).toBytes();
    }

    WrappedKey wrapping(SecretKey key, String masterName, SecretKey masterKey, String store) {
        byte[] sealed =
                Gcm.seal(masterKey, new byte[0], identity().putString(store).toBytes(), key.getEncoded());
        return new WrappedKey(id, destination, createdAt, masterName, sealed, version);
    }

    /** Null if the entry was altered. */
    @Nullable
    SecretKey unwrap(SecretKey masterKey, String store) {
        byte[] key = Gcm.open(masterKey, wrapped, 0, identity().putString(store).toBytes());
        return key == null ? null : new SecretKeySpec(key, "AES");
    }

    private Encoder identity() {
        return new Encoder().putByte(FORMAT).putLong(id).putLong(destination).putLong(createdAt);
    }
}
