package dev.waybill.api.trigger;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How this package's constants are written in settings and errors. */
final class Spelling {
    private Spelling() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Without what people vary: case, spaces and separators. */
    static String fold(String typed) {
        return typed.toLowerCase(Locale.ROOT).replaceAll("[\\s._-]", "");
    }

    static <E extends Enum<E>> Optional<E> find(E[] constants, String typed) {
        return Stream.of(constants)
                .filter(constant -> fold(constant.name()).equals(fold(typed)))
                .findFirst();
    }
}
