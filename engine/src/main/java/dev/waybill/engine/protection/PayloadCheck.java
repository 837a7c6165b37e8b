package dev.waybill.engine.protection;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.StoredQueues;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.StoreReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** Decrypts and decodes what a stopped store holds. */
public final class PayloadCheck {
    private final StoreReader store;
    private final String storeName;
    private final KeysAtHand keys;
    private final Consumer<String> keyFaults;
    private final Map<Long, Optional<SecretKey>> dataKeys = new HashMap<>();
    private long undecrypted;

    public PayloadCheck(StoreReader store, String storeName, KeysAtHand keys, Consumer<String> keyFaults) {
        this.store = store;
        this.storeName = storeName;
        this.keys = keys;
        this.keyFaults = keyFaults;
    }

    /** Says what is wrong with a payload, or gives null. */
    public @Nullable String faultOf(StoredQueues.Queue queue, Entry entry, byte[] payload) {
        boolean isMessage = queue.role().holdsMessages();
        try {
            byte[] clear = payload;
            if (Seals.isSealed(payload)) {
                Optional<SecretKey> key = dataKeys.computeIfAbsent(Seals.keyIdOf(payload), id -> unwrap(id, queue));
                if (key.isEmpty()) {
                    undecrypted++;
                    return null;
                }
                Envelope envelope = isMessage ? entry.envelope() : Payloads.OF_A_RECORD;
                clear = Seals.open(key.get(), storeName, queue.destination(), envelope, payload);
            } else if (queue.role() == LiveQueue.Role.MESSAGES
                    && queue.destination().holdings().allSealed()) {
                return "it is not encrypted, though all that was sent there is";
            }
            if (isMessage) {
                var unused = StoredMessage.decode(clear);
            }
            return null;
        } catch (Unfit | WaybillException e) {
            return e.getMessage();
        }
    }

    /** How many payloads were passed over for want of their key. */
    public long undecrypted() {
        return undecrypted;
    }

    private Optional<SecretKey> unwrap(long id, StoredQueues.Queue queue) {
        String name = WrappedKey.nameOf(id);
        CatalogueEntry entry = store.readCatalogue(WrappedKey.PREFIX + name);
        WrappedKey wrapped = entry == null ? null : WrappedKey.decode(entry);
        SecretKey master = wrapped == null ? null : keys.secret(wrapped.master());
        SecretKey key = wrapped == null || master == null ? null : wrapped.unwrap(master, storeName);
        String missing = wrapped != null && master == null ? wrapped.master() : name;
        if (key == null && !KeyRing.isLost(store, missing) && !keys.isGivenUp(missing)) {
            keyFaults.accept("Messages in %s are encrypted under the key '%s', which is missing, damaged or different."
                    .formatted(queue.name(), missing));
        }
        return Optional.ofNullable(key);
    }
}
