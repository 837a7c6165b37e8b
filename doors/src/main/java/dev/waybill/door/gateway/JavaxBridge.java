package dev.waybill.door.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.door.Tally;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a provider that still speaks {@code javax.jms} pass for one that speaks {@code jakarta.jms}. Only the package differs. */
final class JavaxBridge {
    private final String theirs;
    private final String ours;
    private final ClassLoader ourLoader;
    private final Map<Class<?>, Class<?>[]> faces = new ConcurrentHashMap<>();
    private final Map<Method, Method> twins = new ConcurrentHashMap<>();
    private final JavaxBridge back;

    /** Shows objects with their interfaces as objects with ours. */
    private JavaxBridge(
            String theirs, ClassLoader theirLoader, String ours, ClassLoader ourLoader, @Nullable JavaxBridge back) {
        this.theirs = theirs;
        this.ours = ours;
        this.ourLoader = ourLoader;
        this.back = back == null ? new JavaxBridge(ours, ourLoader, theirs, theirLoader, this) : back;
    }

    /** Anything that has none of those interfaces stays as it is. */
    static Object toJakarta(Object factory, ClassLoader providerLoader) {
        return new JavaxBridge("javax.jms.", providerLoader, "jakarta.jms.", JavaxBridge.class.getClassLoader(), null)
                .show(factory);
    }

    private Object show(Object value) {
        if (Proxy.isProxyClass(value.getClass()) && Proxy.getInvocationHandler(value) instanceof StandIn standIn) {
            return standIn.target;
        } else if (value instanceof Exception failure) {
            return translate(failure);
        }
        Class<?>[] shown = faces.computeIfAbsent(
                value.getClass(),
                type -> supertypes(type)
                        .filter(one -> one.isInterface() && one.getName().startsWith(theirs))
                        .distinct()
                        .map(this::counterpart)
                        .toArray(Class<?>[]::new));
        return shown.length == 0 ? value : Proxy.newProxyInstance(ourLoader, shown, new StandIn(value));
    }

    private Exception translate(Exception failure) {
        Class<?> standard = supertypes(failure.getClass())
                .filter(type -> type.getName().startsWith(theirs))
                .findFirst()
                .orElse(null);
        try {
            return standard == null
                    ? failure
                    : counterpart(standard)
                            .asSubclass(Exception.class)
                            .getConstructor(String.class)
                            .newInstance(Tally.describe(failure));
        } catch (ReflectiveOperationException e) {
            return failure;
        }
    }

    private Class<?> counterpart(Class<?> type) {
        try {
            return type.getName().startsWith(theirs)
                    ? Class.forName(ours + type.getName().substring(theirs.length()), false, ourLoader)
                    : type;
        } catch (ClassNotFoundException e) {
            throw new UnsupportedOperationException("This version of JMS lacks " + e.getMessage(), e);
        }
    }

    private Method twinOf(Method method) {
        try {
            return back.counterpart(method.getDeclaringClass())
                    .getMethod(
                            method.getName(),
                            Stream.of(method.getParameterTypes())
                                    .map(back::counterpart)
                                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new UnsupportedOperationException("This version of JMS lacks " + e.getMessage(), e);
        }
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.<Class<?>>concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(JavaxBridge::supertypes));
    }

    private final class StandIn implements InvocationHandler {
        final Object target;

        StandIn(Object target) {
            this.target = target;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
                throws Throwable {
            Object[] given = Stream.of(requireNonNullElse(arguments, new Object[0]))
                    .map(argument -> argument == null ? null : back.show(argument))
                    .toArray();
            try {
                Object result =
                        twins.computeIfAbsent(method, JavaxBridge.this::twinOf).invoke(target, given);
                return result == null || !method.getReturnType().getName().startsWith(ours) ? result : show(result);
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof Exception failure ? translate(failure) : e.getTargetException();
            }
        }
    }
}
