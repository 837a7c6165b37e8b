package dev.waybill.jms.message;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts a collection's elements as {@code hashCode} would visit them: a shared one each time it appears. Fifty sets
 * that each hold the last two fit in a few kilobytes, and hashing them would never end.
 */
final class UnfoldedSizes {
    private final IdentityHashMap<Object, Long> sizes = new IdentityHashMap<>();

    /** Measures an object whose parts were measured before it. */
    long measure(Object object) {
        long size;
        try {
            // An application's own collections may do anything when iterated.
            size = object.getClass().getName().startsWith("java.") ? 1 + sizeOfParts(object) : 1;
        } catch (RuntimeException stillBeingRead) {
            // It is a view of a collection that encloses it.
            size = 1;
        }
        if (size > 1) {
            sizes.put(object, size);
        }
        return size;
    }

    private long sizeOfParts(Object object) {
        if (object instanceof Collection<?> elements) {
            return sum(elements);
        } else if (object instanceof Map<?, ?> map) {
            return sum(map.keySet()) + sum(map.values());
        } else if (object instanceof Map.Entry<?, ?> entry) {
            return sizeOf(entry.getKey()) + sizeOf(entry.getValue());
        }
        return 0;
    }

    private long sum(Collection<?> parts) {
        long total = 0;
        for (Object part : parts) {
            total += sizeOf(part);
        }
        return total;
    }

    private long sizeOf(@Nullable Object part) {
        return sizes.getOrDefault(part, 1L);
    }
}
