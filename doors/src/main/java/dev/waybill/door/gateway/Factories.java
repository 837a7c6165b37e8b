package dev.waybill.door.gateway;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import dev.waybill.door.Tally;
import dev.waybill.security.Names;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.XAConnectionFactory;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.Hashtable;
import java.util.List;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;

/** Makes the provider's connection factory, as a JavaBean or from JNDI. */
final class Factories {
    /** In order of preference, for a setter that has several forms. */
    private static final List<Class<?>> TYPES =
            List.of(String.class, int.class, Integer.class, long.class, Long.class, boolean.class, Boolean.class);

    private Factories() {}

    /** It calls nobody. */
    static Object construct(GatewaySettings settings, ClassLoader loader) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return configured(
                    Class.forName(settings.factory(), true, loader)
                            .getConstructor()
                            .newInstance(),
                    settings,
                    loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw invalid(settings, "Its jars lack a class: " + Tally.describe(e));
        } catch (ReflectiveOperationException e) {
            throw invalid(settings, "Cannot make a " + settings.factory() + " with no arguments: " + Tally.describe(e));
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** It may call a server, so it is done for each connection. A server's own JNDI would stand in for {@code InitialContext}'s. */
    @SuppressWarnings({"JdkObsolete", "BanJNDI"}) // The operator's file names the directory.
    static Object lookUp(GatewaySettings settings, ClassLoader loader) throws NamingException {
        String contexts = settings.jndi().get(Context.INITIAL_CONTEXT_FACTORY);
        if (contexts == null) {
            throw invalid(settings, "It needs jndi." + Context.INITIAL_CONTEXT_FACTORY);
        }
        try {
            Context context = Class.forName(contexts, true, loader)
                    .asSubclass(InitialContextFactory.class)
                    .getConstructor()
                    .newInstance()
                    .getInitialContext(new Hashtable<>(settings.jndi()));
            try {
                return configured(context.lookup(settings.factory()), settings, loader);
            } finally {
                context.close();
            }
        } catch (ReflectiveOperationException e) {
            throw invalid(settings, "Cannot make a " + contexts + ": " + e);
        }
    }

    private static Object configured(Object factory, GatewaySettings settings, ClassLoader loader) {
        settings.factoryProperties().forEach((name, value) -> set(factory, name, value, settings));
        Object usable = factory instanceof ConnectionFactory || factory instanceof XAConnectionFactory
                ? factory
                : JavaxBridge.toJakarta(factory, loader);
        if (!(usable instanceof ConnectionFactory || usable instanceof XAConnectionFactory)) {
            throw invalid(settings, factory.getClass().getName() + " is no JMS connection factory");
        } else if (Boolean.TRUE.equals(settings.xa()) && !(usable instanceof XAConnectionFactory)) {
            throw invalid(
                    settings, "It asks for XA, which " + factory.getClass().getName() + " does not have");
        } else if (Boolean.FALSE.equals(settings.xa()) && !(usable instanceof ConnectionFactory)) {
            throw invalid(settings, factory.getClass().getName() + " works only with XA");
        }
        return usable;
    }

    private static void set(Object factory, String name, String value, GatewaySettings settings) {
        Method setter = Stream.of(factory.getClass().getMethods())
                .filter(method -> method.getName().equalsIgnoreCase("set" + name)
                        && method.getParameterCount() == 1
                        && TYPES.contains(method.getParameterTypes()[0]))
                .min(Comparator.comparingInt(method -> TYPES.indexOf(method.getParameterTypes()[0])))
                .orElseThrow(() ->
                        invalid(settings, factory.getClass().getName() + " has no property " + Names.quote(name)));
        try {
            setter.invoke(factory, typed(setter.getParameterTypes()[0], value));
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw invalid(settings, "factory." + name + " is refused: " + Tally.describe(e));
        }
    }

    private static Object typed(Class<?> type, String value) {
        if (type == int.class || type == Integer.class) {
            return Integer.valueOf(value);
        } else if (type == long.class || type == Long.class) {
            return Long.valueOf(value);
        }
        return type == String.class ? value : Quantities.flag(value);
    }

    private static WaybillException invalid(GatewaySettings settings, String problem) {
        return new WaybillException(
                ErrorCode.INVALID_SETTING,
                "The gateway " + settings.name() + " cannot work. " + settings.withoutSecrets(problem));
    }
}
