package dev.waybill.security;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that forgets its least recently used key past a size, so that outsiders' input cannot grow it. Not thread-safe. */
public final class Recent<K, V> {
    private final Map<K, V> map = new LinkedHashMap<>(16, 0.75f, true);
    private final int limit;

    public Recent(int limit) {
        this.limit = limit;
    }

    public @Nullable V get(K key) {
        return map.get(key);
    }

    public void put(K key, V value) {
        map.put(key, value);
        if (map.size() > limit) {
            map.remove(map.keySet().iterator().next());
        }
    }
}
