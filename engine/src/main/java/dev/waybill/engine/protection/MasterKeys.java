package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.keys.MasterKeyFile;
import dev.waybill.security.keys.Secrets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** Where master keys come from: the operator's file if there is one, or else the key file, where old ones stay. */
final class MasterKeys {
    static final String PURPOSE = "master";

    private final KeyRing ring;
    private final @Nullable Path suppliedFile;
    private final Map<String, SecretKey> supplied = new ConcurrentHashMap<>();

    MasterKeys(KeyRing ring) {
        this.ring = ring;
        suppliedFile = ring.settings().masterKeyFile();
    }

    boolean areSupplied() {
        return suppliedFile != null;
    }

    /** Null until the store has one. */
    @Nullable
    String current() {
        KeyRing.Named named = ring.find(PURPOSE);
        return named == null ? null : named.name();
    }

    /** Reads the operator's file again and names its first key, or else makes a key. */
    String next() {
        if (suppliedFile == null) {
            String name = KeyRing.freshName(PURPOSE);
            ring.file().add(name, Secrets.generate());
            return name;
        }
        Map<String, SecretKey> keys = MasterKeyFile.read(suppliedFile);
        supplied.putAll(keys);
        return keys.keySet().iterator().next();
    }

    @Nullable
    SecretKey find(String name) {
        SecretKey key = supplied.get(name);
        return key != null ? key : ring.file().secret(name);
    }

    SecretKey get(String name) {
        return ring.present(find(name), name);
    }

    Path placeOf(String name) {
        return suppliedFile != null && supplied.containsKey(name)
                ? suppliedFile
                : ring.file().path();
    }

    WaybillException unchanged() {
        return new WaybillException(
                ErrorCode.INVALID_SETTING,
                "The first key in %s is the master key already. Put a new one on a line above it, then rotate"
                        .formatted(suppliedFile));
    }
}
