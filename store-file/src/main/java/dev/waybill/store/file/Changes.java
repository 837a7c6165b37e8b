package dev.waybill.store.file;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that one atomic write will change, and the slots that must stay hidden until it is durable. */
final class Changes {
    /** A key costs RocksDB about as much as this many bytes of a value. */
    private static final long KEY_WEIGHT = 1024;

    private final Map<ByteBuffer, @Nullable ByteBuffer> values = new LinkedHashMap<>();
    private final List<Slot> hidden = new ArrayList<>();
    private long valueBytes;

    void put(byte[] key, byte[] value) {
        put(key, ByteBuffer.wrap(value));
    }

    /** The value may be a part of a large array, which is not copied until it is written. */
    void put(byte[] key, ByteBuffer value) {
        values.put(ByteBuffer.wrap(key), value);
        valueBytes += value.remaining();
    }

    void delete(byte[] key) {
        values.put(ByteBuffer.wrap(key), null);
    }

    /** Takes on the keys of a later write. */
    void addAll(Changes later) {
        values.putAll(later.values);
    }

    /** The work of writing it, in bytes. */
    long weight() {
        return valueBytes + values.size() * KEY_WEIGHT;
    }

    /** The key's value as it will be after this write. */
    byte @Nullable [] get(Database database, byte[] key) {
        ByteBuffer wrapped = ByteBuffer.wrap(key);
        return values.containsKey(wrapped) ? bytesOf(values.get(wrapped)) : database.get(key);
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
    Set<Map.Entry<ByteBuffer, @Nullable ByteBuffer>> all() {
        return values.entrySet();
    }

    @SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
    static byte @Nullable [] bytesOf(@Nullable ByteBuffer value) {
        if (value == null) {
            return null;
        }
        byte[] whole = value.array();
        return value.remaining() == whole.length ? whole : Arrays.copyOfRange(whole, value.position(), value.limit());
    }

    boolean isEmpty() {
        return values.isEmpty();
    }
}
