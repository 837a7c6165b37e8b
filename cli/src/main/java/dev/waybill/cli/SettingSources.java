package dev.waybill.cli;

import dev.waybill.tls.TypedPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where settings come from, in MicroProfile Config's order: a system property, then the environment. */
final class SettingSources {
    private final Properties properties;
    private final Map<String, String> environment;

    SettingSources(Properties properties, Map<String, String> environment) {
        this.properties = properties;
        this.environment = environment;
    }

    Optional<String> get(String name) {
        return Stream.of(
                        properties.getProperty(name, ""),
                        environment.getOrDefault(name, ""),
                        environment.getOrDefault(name.replace('.', '_'), ""),
                        environment.getOrDefault(variable(name), ""))
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    /** The settings whose variables begin with a prefix, by variable, with their values as they were given. */
    SortedMap<String, String> startingWith(String prefix) {
        SortedMap<String, String> found = new TreeMap<>();
        for (Map<?, ?> source : List.of(new TreeMap<>(environment), properties)) {
            source.forEach((name, value) -> {
                if (variable(name.toString()).startsWith(prefix)
                        && !value.toString().isBlank()) {
                    found.put(variable(name.toString()), value.toString());
                }
            });
        }
        return found;
    }

    /** A secret from the environment, or from the file that the same setting with {@code .file} names. */
    Optional<String> secret(String name) throws StartFailure {
        Optional<String> file = get(name + ".file");
        return file.isPresent()
                ? Optional.of(secretIn(file.get(), variable(name + ".file")))
                : Optional.ofNullable(environment.get(variable(name)))
                        .filter(value -> !value.isBlank())
                        .map(SettingSources::oneLine);
    }

    static String secretIn(String file, String variable) throws StartFailure {
        try {
            return oneLine(Files.readString(path(file)).replaceFirst("^\uFEFF", ""));
        } catch (IOException e) {
            throw new StartFailure("Cannot read %s: %s".formatted(variable, e), e);
        }
    }

    /** Spaces can be part of a password. A line end comes from the file that it was kept in. */
    static String oneLine(String password) {
        return password.replaceFirst("[\r\n]+\\z", "");
    }

    boolean isSystemProperty(String variable) {
        return properties.stringPropertyNames().stream()
                .anyMatch(name -> variable(name).equals(variable));
    }

    /** The items of a list, which commas or line ends part. */
    static List<String> items(String list) {
        return Arrays.stream(list.split("[,\r\n]"))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
    }

    static Path path(String text) {
        return TypedPaths.of(text).toAbsolutePath().normalize();
    }

    private static String variable(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    }
}
