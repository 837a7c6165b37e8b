package dev.waybill.door.gateway;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.door.DoorSettings;
import dev.waybill.tls.TypedPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's file: lines of {@code key = value}. Unlike in Java's properties a backslash is itself, so that Windows paths and
 * passwords work as typed, and a key that is repeated is no silent loss.
 */
final class GatewayFile {
    private static final long LARGEST_BYTES = 1 << 20;
    private static final Set<String> LISTS = Set.of("jars", "in", "out");
    private static final List<String> KEYS = List.of(
            "jars",
            "factory",
            "user",
            "password",
            "password.file",
            "in",
            "out",
            "xa",
            "deadLetterQueue",
            "duplicateKeyProperty");
    private static final List<String> PREFIXES = List.of("factory.", "jndi.");

    private final Map<String, String> values = new LinkedHashMap<>();
    private final Path path;

    GatewayFile(Path path) {
        this.path = path.toAbsolutePath().normalize();
        try {
            if (Files.size(path) > LARGEST_BYTES) {
                throw new IOException("it is over 1 MiB");
            }
            List<String> lines =
                    Files.readString(path).replace("\uFEFF", "").lines().toList();
            for (int i = 0; i < lines.size(); i++) {
                add(lines.get(i).strip(), i + 1);
            }
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "Cannot read " + this.path + ", which WAYBILL_GATEWAYS names: " + e, e);
        }
    }

    DoorSettings settings() {
        return new DoorSettings(key -> Optional.ofNullable(values.get(key)), key -> "In " + path + ", " + key);
    }

    /** Without the prefix. */
    Map<String, String> startingWith(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** A relative path is from the file's folder. */
    Path resolve(String text) {
        return path.resolveSibling(TypedPaths.of(text));
    }

    private void add(String line, int number) {
        if (line.isEmpty() || line.startsWith("#")) {
            return;
        }
        String[] parts = line.split("\\s*=\\s*", 2);
        String key = parts.length == 2 ? keyOf(parts[0]) : null;
        if (key == null) {
            // The line may be a password.
            throw settings()
                    .invalid(
                            "line " + number,
                            "is not KEY = VALUE with one of the keys " + KEYS + ", factory.* or jndi.*");
        }
        if (values.containsKey(key) && !LISTS.contains(key)) {
            throw settings().invalid(key, "is given twice");
        }
        values.merge(key, parts[1], (before, more) -> before + "," + more);
    }

    private static @Nullable String keyOf(String typed) {
        for (String prefix : PREFIXES) {
            if (typed.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return prefix + typed.substring(prefix.length());
            }
        }
        return KEYS.stream().filter(typed::equalsIgnoreCase).findFirst().orElse(null);
    }
}
