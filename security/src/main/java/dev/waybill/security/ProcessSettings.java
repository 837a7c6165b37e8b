package dev.waybill.security;

import java.util.Locale;
import java.util.Optional;

/** Where an embedded engine's settings come from. */
public final class ProcessSettings {
    private ProcessSettings() {}

    /** Reads a system property such as {@code waybill.keys}, or else the like variable. */
    public static Optional<String> get(String name) {
        return Optional.ofNullable(System.getProperty(name))
                .filter(value -> !value.isBlank())
                .or(() -> Optional.ofNullable(System.getenv(variable(name))));
    }

    public static String variable(String name) {
        return name.toUpperCase(Locale.ROOT).replace('.', '_');
    }
}
