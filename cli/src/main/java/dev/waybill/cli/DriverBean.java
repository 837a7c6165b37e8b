package dev.waybill.cli;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import javax.sql.XADataSource;

/** Makes a driver's data source from its settings. No message here repeats a value, which may be a secret. */
final class DriverBean {
    private static final int LOGIN_TIMEOUT_SECONDS = 20;
    private static final Map<Class<?>, Function<String, Object>> TYPES = Map.of(
            String.class, text -> text,
            int.class, Integer::valueOf,
            Integer.class, Integer::valueOf,
            long.class, Long::valueOf,
            Long.class, Long::valueOf,
            short.class, Short::valueOf,
            boolean.class, DriverBean::truth,
            Boolean.class, DriverBean::truth);

    private DriverBean() {}

    static XADataSource create(DataSourceSettings settings, ClassLoader drivers) throws StartFailure, SQLException {
        XADataSource bean = instantiate(settings, drivers);
        for (var property : settings.properties().entrySet()) {
            set(bean, property.getKey(), property.getValue(), settings);
        }
        if (bean.getLoginTimeout() == 0) {
            bean.setLoginTimeout(LOGIN_TIMEOUT_SECONDS);
        }
        return bean;
    }

    private static XADataSource instantiate(DataSourceSettings settings, ClassLoader drivers) throws StartFailure {
        try {
            Class<?> type = drivers.loadClass(settings.className());
            if (!XADataSource.class.isAssignableFrom(type)) {
                throw new StartFailure(("The data source %s cannot be recovered, because %s is not a"
                                + " javax.sql.XADataSource. Set %s to the driver's XA class.")
                        .formatted(settings, type.getName(), settings.variable("CLASS")));
            }
            return type.asSubclass(XADataSource.class).getConstructor().newInstance();
        } catch (ClassNotFoundException e) {
            throw new StartFailure(
                    "The data source %s needs the class %s. Name its driver's jar in WAYBILL_JDBC_DRIVERS."
                            .formatted(settings, settings.className()),
                    e);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new StartFailure(
                    "The data source %s cannot load %s: %s. Check the jars in WAYBILL_JDBC_DRIVERS."
                            .formatted(settings, settings.className(), ServerLog.rootCause(e)),
                    e);
        }
    }

    private static void set(XADataSource bean, String key, String value, DataSourceSettings settings)
            throws StartFailure {
        String name = "set" + DataSourceSettings.propertyName(key);
        Method setter = Arrays.stream(bean.getClass().getMethods())
                .filter(method -> method.getName().equalsIgnoreCase(name) && method.getParameterCount() == 1)
                .filter(method -> TYPES.containsKey(method.getParameterTypes()[0]))
                .max(Comparator.comparing(method -> method.getParameterTypes()[0] == String.class))
                .orElseThrow(() -> new StartFailure(
                        "%s names no property of %s.".formatted(settings.variable(key), settings.className())));
        try {
            setter.invoke(
                    bean,
                    TYPES.getOrDefault(setter.getParameterTypes()[0], text -> text)
                            .apply(value));
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            String reason = key.equals("URL") ? ": " + ServerLog.rootCause(e).getMessage() : ".";
            throw new StartFailure(
                    "%s refuses the value of %s%s".formatted(settings.className(), settings.variable(key), reason));
        }
    }

    private static Boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException();
        };
    }
}
