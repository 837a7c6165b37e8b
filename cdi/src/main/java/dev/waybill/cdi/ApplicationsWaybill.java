package dev.waybill.cdi;

import dev.waybill.api.Waybill;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * What is injected. It asks who is calling at each call, since one shared bean can serve a request and then an MDB that has
 * its own identity. It is serializable, as the fields of a session's beans must be.
 */
record ApplicationsWaybill(String application) implements InvocationHandler, Serializable {
    static Waybill of(String application) {
        return (Waybill) Proxy.newProxyInstance(
                Waybill.class.getClassLoader(), new Class<?>[] {Waybill.class}, new ApplicationsWaybill(application));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> "Waybill for " + application;
            };
        }
        try {
            return method.invoke(RunningAdapter.get().waybill(application), arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
