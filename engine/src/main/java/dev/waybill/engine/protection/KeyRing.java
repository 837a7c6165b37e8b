package dev.waybill.engine.protection;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Snapshot;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreReader;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.CertifiedKey;
import dev.waybill.security.keys.KeyFile;
import dev.waybill.security.keys.KeySettings;
import dev.waybill.security.keys.Secrets;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * The keys that live outside the store, each made at first need or, on a shared store, at its first start. The store records
 * every one by name, so that one that goes missing is noticed and never quietly made anew. Thread-safe.
 */
public final class KeyRing {
    static final String NAMED = "key/named/";

    private static final Logger LOG = System.getLogger(KeyRing.class.getName());
    private static final String LOST = "key/lost/";
    private static final int FORMAT = 1;

    /** The store's record of a key. */
    record Named(String purpose, String name, long createdAt, long version) {
        static Named decode(CatalogueEntry entry) {
            var in = new Decoder(entry.value()).expectVersion(FORMAT, "key name");
            return new Named(in.getString(), in.getString(), in.getLong(), entry.version());
        }

        byte[] encode() {
            return new Encoder()
                    .putByte(FORMAT)
                    .putString(purpose)
                    .putString(name)
                    .putLong(createdAt)
                    .toBytes();
        }
    }

    final Presence presence;

    private final Store store;
    private final boolean shared;
    private final KeySettings settings;
    private final InstantSource clock;
    private final KeyFile file;
    private final List<String> givenUp;
    private final Map<String, SecretKey> secrets = new ConcurrentHashMap<>();

    /**
     * Finds the keys folder, and fails with {@code KEY_UNAVAILABLE} if a key that the store names is not there. No other node may
     * start meanwhile.
     */
    public KeyRing(Store store, KeySettings given, InstantSource clock) {
        this.store = store;
        shared = store.peers().isShared();
        settings = shared ? given.forOneOfSeveralNodes() : given;
        presence = new Presence(store.peers());
        this.clock = clock;
        List<Named> named = named();
        file = KeySearch.locate(store, settings);
        List<Named> missing = KeySearch.missingFrom(file, named, settings);
        givenUp = missing.stream().map(Named::name).toList();
        if (!givenUp.isEmpty() && !(presence.engines() == 0 && settings.lost().containsAll(givenUp))) {
            throw refusalToStart();
        }
        if (shared || settings.passwordFile() != null) {
            file.checkPassword();
        }
        if (!named.isEmpty()) {
            var batch = new Batch();
            missing.forEach(key -> batch.change(NAMED + key.purpose(), key.version(), null)
                    .change(LOST + key.name(), versionOf(LOST + key.name()), key.encode()));
            commit(batch, this::commitDurably);
        }
        if (shared) {
            makeFirstKeys(named.stream()
                    .filter(key -> !missing.contains(key))
                    .map(Named::purpose)
                    .collect(toSet()));
        }
        presence.show();
    }

    /** The keys folder, which may not exist yet. */
    public Path folder() {
        return file.folder();
    }

    /** The keys that this start gave up as lost, at the operator's word. Their purposes get new ones. */
    public List<String> givenUp() {
        return givenUp;
    }

    /** Takes a snapshot while no key is being named, and adds the names of those that it needs. */
    public synchronized Snapshot snapshot(Set<String> needed) throws IOException {
        named().forEach(key -> needed.add(key.name()));
        return store.snapshot();
    }

    public KeysAtHand atHand() {
        return new KeysAtHand(file, settings);
    }

    /** The lasting 256-bit secret for a purpose such as {@code audit}. */
    public SecretKey secret(String purpose) {
        SecretKey known = secrets.get(purpose);
        if (known == null) {
            String name = nameOrCreate(purpose, fresh -> file.add(fresh, Secrets.generate()));
            known = present(file.secret(name), name);
            secrets.put(purpose, known);
        }
        return known;
    }

    /** Guards what the store knows of other nodes. It comes from a key that every shared store has had since its start. */
    public SecretKey networkSecret() {
        return Secrets.derive(secret(Purposes.ENROLMENT), "network");
    }

    /** The lasting signing key for a purpose such as {@code checkpoints}. The built-in authority certifies it. */
    public CertifiedKey certifiedKey(String purpose) {
        String name = nameOrCreate(
                purpose,
                fresh -> file.add(fresh, Authority.issue(authority(), fresh, clock.instant(), Authority.LIFETIME)));
        return present(file.certifiedKey(name), name);
    }

    CertifiedKey authority() {
        String name =
                nameOrCreate(Purposes.AUTHORITY, fresh -> file.add(fresh, Authority.create(fresh, clock.instant())));
        return present(file.certifiedKey(name), name);
    }

    KeyFile file() {
        return file;
    }

    public KeySettings settings() {
        return settings;
    }

    List<Named> named() {
        return named(store);
    }

    static List<Named> named(StoreReader store) {
        return store.listCatalogue(NAMED).stream().map(Named::decode).toList();
    }

    List<Named> lost() {
        return store.listCatalogue(LOST).stream().map(Named::decode).toList();
    }

    boolean isLost(String name) {
        return isLost(store, name);
    }

    static boolean isLost(StoreReader store, String name) {
        return store.readCatalogue(LOST + name) != null;
    }

    @Nullable
    Named find(String purpose) {
        CatalogueEntry entry = store.readCatalogue(NAMED + purpose);
        return entry == null ? null : Named.decode(entry);
    }

    /**
     * Commits the batch, and with it the record that this key, which must be durable already, serves the purpose.
     *
     * @param old the record that was there when the batch was begun
     */
    synchronized void name(String purpose, String name, @Nullable Named old, Batch batch, Consumer<Batch> committer) {
        commit(addName(batch, purpose, name, old), committer);
    }

    /** Has the batch conflict with one that names another key for the purpose, whichever comes first. */
    static Batch relyOn(Batch batch, Named key) {
        return batch.change(NAMED + key.purpose(), key.version(), key.encode());
    }

    void commitDurably(Batch batch) {
        store.commit(batch).await();
    }

    static String freshName(String purpose) {
        return purpose + "-" + HexFormat.of().formatHex(Secrets.randomBytes(8));
    }

    <T> T present(@Nullable T key, String name) {
        if (key == null) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE, "The key '%s' is not in %s".formatted(name, file.path()));
        }
        return key;
    }

    private synchronized String nameOrCreate(String purpose, Consumer<String> create) {
        Named named = find(purpose);
        if (named != null) {
            return named.name();
        }
        if (shared) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE,
                    "The store no longer names its '%s' key. Find out who changed it, and restore it from a backup"
                            .formatted(purpose));
        }
        String name = freshName(purpose);
        create.accept(name);
        name(purpose, name, null, new Batch(), this::commitDurably);
        return name;
    }

    private void makeFirstKeys(Set<String> served) {
        var batch = new Batch();
        FirstKeys.make(this, served, clock.instant()).forEach((purpose, name) -> addName(batch, purpose, name, null));
        if (!batch.isEmpty()) {
            commit(batch, this::commitDurably);
            LOG.log(
                    Level.INFO,
                    "Made the store's keys in %s. Back that folder up, and give it or a copy to every node as WAYBILL_KEYS."
                            .formatted(folder()));
        }
    }

    private Batch addName(Batch batch, String purpose, String name, @Nullable Named old) {
        return batch.change(
                NAMED + purpose,
                old == null ? CatalogueEntry.ABSENT : old.version(),
                new Named(purpose, name, clock.millis(), 0).encode());
    }

    private void commit(Batch batch, Consumer<Batch> committer) {
        KeySearch.remember(store, batch, folder(), settings);
        if (!batch.isEmpty()) {
            committer.accept(batch);
        }
    }

    long versionOf(String key) {
        return CatalogueEntry.versionOf(store.readCatalogue(key));
    }

    private WaybillException refusalToStart() {
        String places = file.path() + (settings.masterKeyFile() == null ? "" : " or " + settings.masterKeyFile());
        String earlier = KeySearch.lastFolder(store)
                .filter(last -> !last.equals(folder().toString()))
                .map(last -> " (it was " + last + ")")
                .orElse("");
        String cure = shared
                ? "Every node needs the keys that the first one made. Copy them here, or set"
                : "Restore them, or set";
        String lastResort = presence.engines() == 0
                ? "If they are lost for good, start once with WAYBILL_KEYS_LOST=%s; what they encrypted is then quarantined."
                        .formatted(String.join(",", givenUp))
                : "Another node is running with them, or was a moment ago, so they cannot be given up as lost.";
        return new WaybillException(
                ErrorCode.KEY_UNAVAILABLE,
                ("The store needs keys that are not in %s: %s. Nothing was changed. %s WAYBILL_KEYS to their folder%s and,"
                                + " if you supplied the master key, WAYBILL_MASTER_KEY_FILE to its file. %s")
                        .formatted(places, String.join(", ", givenUp), cure, earlier, lastResort));
    }
}
