package dev.waybill.jms.message;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /** How many more elements than the stream has bytes a collection may reach by sharing them. */
    private static final long MAX_SHARED_ELEMENTS = 1_000_000;

    private final AllowedClasses allowed;
    private final UnfoldedSizes unfoldedSizes = new UnfoldedSizes();
    private final long maxUnfoldedSize;

    /** An array's length comes before its elements, so a few bytes could otherwise claim gigabytes. */
    private long arrayBytesLeft;

    FilteredObjectInput(byte[] serialized, AllowedClasses allowed) throws IOException {
        super(new ByteArrayInputStream(serialized));
        this.allowed = allowed;
        this.maxUnfoldedSize = serialized.length + MAX_SHARED_ELEMENTS;
        // Hash tables are counted as arrays too, and have spare slots.
        this.arrayBytesLeft = 2L * serialized.length + 1024;
        setObjectInputFilter(ObjectInputFilter.merge(this::checkLimits, getObjectInputFilter()));
        enableResolveObject(true);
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

    /** Sees each object once it is read, and so before an enclosing set or map hashes it. */
    @Override
    protected @Nullable Object resolveObject(@Nullable Object object) throws IOException {
        if (object != null && unfoldedSizes.measure(object) > maxUnfoldedSize) {
            throw new InvalidObjectException(
                    "Its collections repeat more than " + MAX_SHARED_ELEMENTS + " shared elements");
        }
        return object;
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
