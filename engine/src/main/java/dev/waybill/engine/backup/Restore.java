package dev.waybill.engine.backup;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.StoppedTrail;
import dev.waybill.engine.protection.KeysAtHand;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.security.backup.BackupFile;
import dev.waybill.security.backup.Manifest;
import dev.waybill.security.keys.KeySettings;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** Makes a store from a backup. */
public final class Restore {
    private Restore() {}

    /** Returns the ids of the branches that were in doubt, and now wait for an operator. */
    public static List<String> run(BackupFile backup, String url, KeySettings settings, InstantSource clock)
            throws IOException {
        StoreProvider.Place place = StoreProvider.placeOfUrl(url);
        KeysAtHand keys = KeysAtHand.of(settings);
        requireKeys(backup.manifest(), keys);
        List<String> inDoubt = new ArrayList<>();
        place.provider()
                .restore(
                        place.location(),
                        backup::openSnapshot,
                        store -> inDoubt.addAll(record(
                                store,
                                keys,
                                "the backup of " + backup.manifest().takenAt(),
                                clock)));
        return inDoubt;
    }

    /** The same for a store that its database's own tools have restored. */
    public static List<String> afterDatabase(String url, KeySettings settings) throws IOException {
        StoreProvider.Place place = StoreProvider.placeOfUrl(url);
        try (Store store = place.provider().openRestored(place.location())) {
            KeysAtHand keys = KeysAtHand.of(store, settings);
            requirePresent(KeysAtHand.neededBy(store).values(), keys);
            return record(store, keys, "a backup of its database", store.clock());
        }
    }

    static List<String> record(Store store, KeysAtHand keys, String from, InstantSource clock) {
        var batch = new Batch();
        new StoppedTrail(store, keys).recordRestore(batch, from, clock.millis());
        store.commit(batch).await();
        return store.preparedBranches().stream().map(PreparedBranch::id).toList();
    }

    /** The names of the keys that are at hand, but are not the backup's. */
    static List<String> differentKeys(Manifest manifest, KeysAtHand keys) {
        return manifest.keys().keySet().stream()
                .filter(name -> keys.fingerprint(name) != null
                        && !Objects.equals(
                                keys.fingerprint(name), manifest.keys().get(name)))
                .toList();
    }

    private static void requireKeys(Manifest manifest, KeysAtHand keys) {
        List<String> different = differentKeys(manifest, keys);
        if (!different.isEmpty()) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE,
                    ("These keys in %s are not the ones that the backup was taken with, though they have their names: %s."
                                    + " Nothing was changed.")
                            .formatted(keys.places(), String.join(", ", different)));
        }
        requirePresent(manifest.keys().keySet(), keys);
    }

    private static void requirePresent(Collection<String> names, KeysAtHand keys) {
        List<String> missing =
                names.stream().filter(name -> keys.fingerprint(name) == null).toList();
        if (!missing.stream().allMatch(keys::isGivenUp)) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE,
                    ("The backup needs keys that are not in %s: %s. Nothing was changed. Put the keys folder back, or set"
                                    + " WAYBILL_KEYS to it and, if you supplied the master key, WAYBILL_MASTER_KEY_FILE to its"
                                    + " file. If they are lost for good, restore and start once with WAYBILL_KEYS_LOST=%s;"
                                    + " what they encrypted is then quarantined.")
                            .formatted(keys.places(), String.join(", ", missing), String.join(",", missing)));
        }
    }
}
