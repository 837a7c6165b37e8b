package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.keys.Secrets;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * Each destination's data keys. An engine seals only with keys that it has made since its start, so no count of uses
 * has to survive a crash or a restore. Thread-safe.
 */
final class DataKeys {
    private static final Logger LOG = System.getLogger(DataKeys.class.getName());
    private static final long MAX_AGE_MILLIS = Duration.ofDays(30).toMillis();

    /** Random nonces are safe for 2^32. */
    private static final long MAX_USES = 1L << 28;

    /** Temporary destinations end with the engine, so they share keys that are never stored. */
    private static final long TEMPORARY = -1;

    record DataKey(long id, long destination, long createdAt, SecretKey secret, AtomicLong uses) {
        boolean serves(DestinationDefinition definition) {
            return destination == numberOf(definition);
        }

        boolean takeUse(long now) {
            return now - createdAt < MAX_AGE_MILLIS && uses.incrementAndGet() <= MAX_USES;
        }
    }

    final MasterKeys masters;

    private final Store store;
    private final KeyRing ring;
    private final StoreIdentity identity;
    private final Audit audit;
    private final InstantSource clock;
    private final Map<Long, DataKey> byId = new ConcurrentHashMap<>();
    private final Map<Long, DataKey> activeByDestination = new ConcurrentHashMap<>();

    DataKeys(Store store, KeyRing ring, StoreIdentity identity, Audit audit, InstantSource clock) {
        this.store = store;
        this.ring = ring;
        this.identity = identity;
        this.audit = audit;
        this.clock = clock;
        masters = new MasterKeys(ring);
    }

    /** Fails if the master key cannot be read, changes to the one that the operator supplies, and drops spent keys. */
    synchronized void start(LongPredicate isUnused) {
        String supplied = masters.areSupplied() ? masters.next() : null;
        String current = masters.current();
        if (current == null) {
            return;
        }
        masters.get(current);
        // After twice its life, no node and no open transaction can still be sealing with it.
        var spent = new Batch();
        stored().stream()
                .filter(key ->
                        isUnused.test(key.destination()) && clock.millis() - key.createdAt() > 2 * MAX_AGE_MILLIS)
                .forEach(key -> spent.change(key.entryKey(), key.version(), null));
        if (!spent.isEmpty()) {
            store.commit(spent).await();
        }
        if (supplied != null && !supplied.equals(current)) {
            rewrapUnder(supplied, Principal.OWNER);
        }
    }

    /** Counts one use. The key is durable before it is returned. */
    DataKey forSealing(DestinationDefinition definition) {
        long destination = numberOf(definition);
        DataKey key = activeByDestination.get(destination);
        return key != null && key.takeUse(clock.millis()) ? key : replace(destination);
    }

    /**
     * @throws Unfit if the operator has given the key up
     * @throws WaybillException {@code KEY_UNAVAILABLE} if it is missing otherwise
     */
    DataKey forOpening(long id, DestinationDefinition definition) throws Unfit {
        DataKey known = byId.get(id);
        if (known != null) {
            return known;
        }
        CatalogueEntry entry = store.readCatalogue(WrappedKey.PREFIX + WrappedKey.nameOf(id));
        WrappedKey wrapped = entry == null ? null : WrappedKey.decode(entry);
        SecretKey secret = wrapped == null ? null : unwrap(wrapped);
        if (wrapped != null && secret != null) {
            return remember(wrapped, secret);
        }
        String missing =
                wrapped != null && masters.find(wrapped.master()) == null ? wrapped.master() : WrappedKey.nameOf(id);
        if (ring.isLost(missing) || ring.settings().lost().contains(missing)) {
            throw new Unfit("it is encrypted under the key '" + missing + "', which was given up as lost");
        }
        throw new WaybillException(
                ErrorCode.KEY_UNAVAILABLE,
                ("A message in %s is encrypted under the key '%s', which is missing or damaged. Nothing was discarded."
                                + " Restore the store and %s from a backup, or start with WAYBILL_KEYS_LOST=%s to"
                                + " quarantine such messages.")
                        .formatted(definition.address(), missing, ring.folder(), missing));
    }

    /** Returns the master key's name. */
    synchronized String ensureMaster() {
        String name = masters.current();
        if (name == null) {
            name = masters.next();
            rewrapUnder(name, Principal.OWNER);
            if (!masters.areSupplied()) {
                LOG.log(
                        Level.WARNING,
                        "Made the master key '%s' in %s. Back that folder up: no encrypted message can be read without it."
                                .formatted(name, masters.placeOf(name)));
            }
        }
        return name;
    }

    /** Returns the new master key's name. */
    synchronized String rotateMaster(Principal by) {
        String name = masters.next();
        if (name.equals(masters.current())) {
            throw masters.unchanged();
        }
        rewrapUnder(name, by);
        return name;
    }

    synchronized void retireAll(Principal by) {
        audit.commit(new AuditEvent(by, "key.rotate", "data", true, ""));
        activeByDestination.clear();
    }

    List<WrappedKey> stored() {
        return store.listCatalogue(WrappedKey.PREFIX).stream()
                .map(WrappedKey::decode)
                .toList();
    }

    boolean isActive(WrappedKey key) {
        DataKey active = activeByDestination.get(key.destination());
        return active != null && active.id() == key.id() && clock.millis() - key.createdAt() < MAX_AGE_MILLIS;
    }

    /** Null if its master key is missing, or it was altered. */
    @Nullable
    SecretKey unwrap(WrappedKey key) {
        SecretKey master = masters.find(key.master());
        return master == null ? null : key.unwrap(master, identity.name());
    }

    private synchronized DataKey replace(long destination) {
        DataKey active = activeByDestination.get(destination);
        if (active != null && active.takeUse(clock.millis())) {
            return active;
        }
        SecretKey secret = Secrets.generate();
        var key = WrappedKey.blank(
                ByteBuffer.wrap(Secrets.randomBytes(Long.BYTES)).getLong(), destination, clock.millis());
        if (destination != TEMPORARY) {
            store.commit(wrap(new Batch(), key, secret, ensureMaster())).await();
        }
        DataKey made = remember(key, secret);
        made.uses().incrementAndGet();
        activeByDestination.put(destination, made);
        return made;
    }

    /** One commit, so a crash leaves every key under the old master or every key under the new. */
    private void rewrapUnder(String master, Principal by) {
        var batch = new Batch();
        for (WrappedKey key : stored()) {
            SecretKey secret = unwrap(key);
            if (secret != null) {
                wrap(batch, key, secret, master);
            }
        }
        String action = masters.current() == null ? "key.create" : "key.rotate";
        audit.add(batch, new AuditEvent(by, action, master, true, "in " + masters.placeOf(master)));
        ring.name(MasterKeys.PURPOSE, master, batch);
    }

    private Batch wrap(Batch batch, WrappedKey key, SecretKey secret, String master) {
        WrappedKey wrapped = key.wrapping(secret, master, masters.get(master), identity.name());
        return batch.change(key.entryKey(), key.version(), wrapped.encode());
    }

    private DataKey remember(WrappedKey key, SecretKey secret) {
        return byId.computeIfAbsent(
                key.id(), id -> new DataKey(id, key.destination(), key.createdAt(), secret, new AtomicLong()));
    }

    private static long numberOf(DestinationDefinition definition) {
        return definition.address().isTemporary() ? TEMPORARY : definition.id();
    }
}
