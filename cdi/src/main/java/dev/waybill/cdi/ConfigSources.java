package dev.waybill.cdi;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.settings.DeclarationKeys;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Tells the server's declarations from an application's own, which MicroProfile Config shows as one. */
public final class ConfigSources {
    private static final String FILE = "META-INF/microprofile-config.properties";

    private ConfigSources() {}

    /** The configuration that belongs to no application, also when the adapter is inside one. */
    static Config server() {
        ClassLoader nobodys = ClassLoader.getPlatformClassLoader();
        // Payara answers for the application that a thread runs or has inherited, whichever loader it is asked about.
        return CompletableFuture.supplyAsync(() -> ConfigProvider.getConfig(nobodys), task -> {
                    var thread = new Thread(null, task, "waybill-configuration", 0, false);
                    thread.setContextClassLoader(nobodys);
                    thread.start();
                })
                .join();
    }

    /** The server's declarations. Those from the environment keep their variables' names. */
    public static Map<String, String> ofServer() {
        Config server = server();
        Map<String, String> found = new HashMap<>(System.getenv());
        found.keySet().removeIf(name -> !DeclarationKeys.isMeant(name));
        // SmallRye also lists each variable under a name of its own guessing.
        sources(server)
                .filter(source -> found.isEmpty()
                        || !source.getPropertyNames()
                                .containsAll(System.getenv().keySet()))
                .flatMap(source -> keys(source.getPropertyNames(), server))
                .toList()
                .forEach(key -> found.put(key, value(server, key)));
        return found;
    }

    static Map<String, String> ofApplication(ClassLoader module) {
        Config config = ConfigProvider.getConfig(module);
        Set<String> servers = sources(server()).map(ConfigSource::getName).collect(Collectors.toSet());
        Map<String, String> found = new HashMap<>();
        for (ConfigSource source : sources(config)
                .filter(source -> !servers.contains(source.getName()))
                .toList()) {
            keys(source.getPropertyNames(), config).forEach(key -> {
                // The server's list of names is its own, and does not replace the application's.
                boolean hidden = DeclarationKeys.isListOfNames(key)
                        && servers.contains(config.getConfigValue(key).getSourceName());
                found.putIfAbsent(
                        key, hidden ? Objects.requireNonNullElse(source.getValue(key), "") : value(config, key));
            });
        }
        // In an EAR, Payara leaves a WAR's file out of the configuration.
        for (Properties file : files(module)) {
            file.stringPropertyNames().stream()
                    .filter(DeclarationKeys::isMeant)
                    .forEach(key -> found.putIfAbsent(key, file.getProperty(key)));
        }
        return found;
    }

    private static Stream<ConfigSource> sources(Config config) {
        return StreamSupport.stream(config.getConfigSources().spliterator(), false);
    }

    private static Stream<String> keys(Set<String> names, Config config) {
        String profile =
                "%" + config.getOptionalValue(Config.PROFILE, String.class).orElse("") + ".";
        return names.stream()
                .map(name -> name.startsWith(profile) ? name.substring(profile.length()) : name)
                .filter(DeclarationKeys::isMeant);
    }

    /** An expression that gives nothing is an error: taken as empty, a subscriber's rule would match everything. */
    private static String value(Config config, String key) {
        ConfigValue found = config.getConfigValue(key);
        String value = Objects.requireNonNullElse(found.getValue(), "");
        String raw = Objects.requireNonNullElse(found.getRawValue(), "");
        if (value.isEmpty() && !raw.isEmpty() && !raw.endsWith(":}")) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, key + ": " + raw + " has no value");
        }
        return value;
    }

    private static List<Properties> files(ClassLoader module) {
        try {
            return Collections.list(module.getResources(FILE)).stream()
                    .map(ConfigSources::read)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Properties read(URL file) {
        var properties = new Properties();
        try {
            URLConnection connection = file.openConnection();
            connection.setUseCaches(false); // A cached jar would stay open after its application.
            try (InputStream content = connection.getInputStream()) {
                properties.load(content);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
        return properties;
    }
}
