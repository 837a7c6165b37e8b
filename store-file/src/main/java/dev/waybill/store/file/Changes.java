package dev.waybill.store.file;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that one atomic write will change, and the slots that must stay hidden until it is durable. */
final class Changes {
    private final Map<ByteBuffer, byte @Nullable []> values = new LinkedHashMap<>();
    private final List<Slot> hidden = new ArrayList<>();

    void put(byte[] key, byte[] value) {
        values.put(ByteBuffer.wrap(key), value);
    }

    void delete(byte[] key) {
        values.put(ByteBuffer.wrap(key), null);
    }

    /** The key's value as it will be after this write. */
    byte @Nullable [] get(Database database, byte[] key) {
        ByteBuffer wrapped = ByteBuffer.wrap(key);
        return values.containsKey(wrapped) ? values.get(wrapped) : database.get(key);
    }

    boolean touches(byte[] key) {
        return values.containsKey(ByteBuffer.wrap(key));
    }

    void hideUntilDurable(Slot slot) {
        hidden.add(slot);
    }

    List<Slot> hidden() {
        return hidden;
    }

    /** A null value is a deletion. */
    Set<Map.Entry<ByteBuffer, byte @Nullable []>> all() {
        return values.entrySet();
    }

    boolean isEmpty() {
        return values.isEmpty();
    }
}
