package dev.waybill.tls;

import java.nio.file.Path;

/** Paths as people type them in settings. It is here because this is the one jar that the launcher and the doors both see. */
public final class TypedPaths {
    private TypedPaths() {}

    /** Expands a leading {@code ~/}. A shell leaves a quoted one alone, and so do files of settings. */
    public static Path of(String text) {
        return Path.of(text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    }
}
