package dev.waybill.api.format;

import java.lang.reflect.AnnotatedElement;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds things by a name in any case, with or without {@code _} and {@code -}. */
final class Names<V> {
    private final Map<String, V> byKey = new LinkedHashMap<>();
    private final Function<V, String> nameOf;

    Names(Collection<? extends V> values, Function<V, String> nameOf) {
        this.nameOf = nameOf;
        for (V value : values) {
            V other = byKey.put(key(nameOf.apply(value)), value);
            if (other != null) {
                throw new IllegalArgumentException(other + " and " + value + " would both be called '"
                        + nameOf.apply(value) + "', so a reader could not tell them apart");
            }
        }
    }

    @Nullable
    V find(String name) {
        return byKey.get(key(name));
    }

    Stream<String> names() {
        return byKey.values().stream().map(nameOf);
    }

    /** What {@link XmlName} says, or else the usual name. */
    static String inXml(AnnotatedElement element, String usual) {
        XmlName given = element.getAnnotation(XmlName.class);
        String name = given != null ? given.value() : usual;
        if (!name.matches("[\\p{L}_][\\p{L}\\p{Nd}_.-]*")) {
            throw new IllegalArgumentException("'" + name + "' is no XML name. Give " + element + " an @XmlName");
        }
        return name;
    }

    /** {@code orderId} and {@code ORDER_ID} both give {@code OrderId}. */
    static String pascalCase(String name) {
        boolean shouted = name.equals(name.toUpperCase(Locale.ROOT));
        var pascal = new StringBuilder();
        for (String word : shouted ? name.toLowerCase(Locale.ROOT).split("_", -1) : new String[] {name}) {
            if (!word.isEmpty()) {
                pascal.append(Character.toUpperCase(word.charAt(0))).append(word, 1, word.length());
            }
        }
        return pascal.toString();
    }

    private static String key(String name) {
        return name.strip().replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
    }
}
