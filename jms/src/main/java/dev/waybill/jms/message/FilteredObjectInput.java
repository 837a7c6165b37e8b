package dev.waybill.jms.message;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.Map;

/** Deserializes allowed classes only, from the thread's context class loader, within limits of depth and size. */
final class FilteredObjectInput extends ObjectInputStream {
    static final int MAX_DEPTH = 100;

    private static final Map<Class<?>, Integer> ELEMENT_BYTES = Map.of(
            long[].class,
            Long.BYTES,
            double[].class,
            Double.BYTES,
            int[].class,
            Integer.BYTES,
            float[].class,
            Float.BYTES,
            short[].class,
            Short.BYTES,
            char[].class,
            Character.BYTES);

    private final AllowedClasses allowed;

    /** An array's length comes before its elements, so a few bytes could otherwise claim gigabytes. */
    private long arrayBytesLeft;

    FilteredObjectInput(byte[] serialized, AllowedClasses allowed) throws IOException {
        super(new ByteArrayInputStream(serialized));
        this.allowed = allowed;
        // Hash tables are counted as arrays too, and have spare slots.
        this.arrayBytesLeft = 2L * serialized.length + 1024;
        setObjectInputFilter(ObjectInputFilter.merge(this::checkLimits, getObjectInputFilter()));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        allowed.check(description.getName());
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return loader == null ? super.resolveClass(description) : Class.forName(description.getName(), false, loader);
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
        throw new InvalidClassException("Dynamic proxies are not allowed");
    }

    /** Throws where it could return REJECTED, because that gives the caller no reason. */
    private ObjectInputFilter.Status checkLimits(ObjectInputFilter.FilterInfo next) {
        if (next.depth() > MAX_DEPTH) {
            throw new IllegalArgumentException("It is nested more than " + MAX_DEPTH + " deep");
        }
        if (next.arrayLength() > 0 && next.serialClass() != null) {
            arrayBytesLeft -= next.arrayLength() * ELEMENT_BYTES.getOrDefault(next.serialClass(), 1);
            if (arrayBytesLeft < 0) {
                throw new IllegalArgumentException("It claims more elements than its bytes could hold");
            }
        }
        return ObjectInputFilter.Status.ALLOWED;
    }
}
