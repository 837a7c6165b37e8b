package dev.waybill.jms.message;

import dev.waybill.engine.message.Message;
import jakarta.jms.JMSException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message's properties. A map that the engine also holds is copied before the first change to it. */
final class MessageProperties {
    private static final Set<String> SELECTOR_WORDS =
            Set.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");

    private Map<String, @Nullable Object> values = Collections.emptyMap();
    private boolean shared = true;

    /** Present from delivery until {@link #clear}, which is also how long the properties are read-only. */
    private @Nullable Map<String, Object> engineValues;

    private int deliveryCount;

    void markReceived(Map<String, @Nullable Object> values, int deliveryCount, Map<String, Object> engineValues) {
        this.values = values;
        this.shared = true;
        this.deliveryCount = deliveryCount;
        this.engineValues = engineValues;
    }

    void clear() {
        values = Collections.emptyMap();
        shared = true;
        engineValues = null;
    }

    @Nullable
    Object get(@Nullable String name) {
        if (name == null) {
            return null;
        }
        Object fromEngine = fromEngine(name);
        return fromEngine != null ? fromEngine : values.get(name);
    }

    boolean contains(@Nullable String name) {
        return name != null && (fromEngine(name) != null || values.containsKey(name));
    }

    Enumeration<String> names() {
        Set<String> names = new LinkedHashSet<>(values.keySet());
        if (engineValues != null) {
            names.addAll(engineValues.keySet());
            names.add(Message.DELIVERY_COUNT);
        }
        return Collections.enumeration(names);
    }

    void set(@Nullable String name, @Nullable Object value) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("A property needs a name");
        }
        if (!isIdentifier(name) || SELECTOR_WORDS.contains(name.toUpperCase(Locale.ROOT))) {
            throw new IllegalArgumentException("'" + name.replaceAll("\\p{C}", "?")
                    + "' cannot name a property: use a Java identifier that is not a selector keyword");
        }
        setWithAnyName(name, value);
    }

    void setWithAnyName(String name, @Nullable Object value) throws JMSException {
        if (engineValues != null) {
            throw new MessageNotWriteableException(
                    "A received message's properties are read-only until clearProperties()");
        }
        if (value != null && !Values.fitsProperty(value)) {
            throw Values.malformed("Property '" + name + "' takes a boolean, a primitive number or a string, not a "
                    + value.getClass().getTypeName());
        }
        if (shared) {
            values = new LinkedHashMap<>(values);
            shared = false;
        }
        values.put(name, value);
    }

    /** Returns the application's properties, in a map that will not change. */
    Map<String, @Nullable Object> snapshot() {
        for (String name : values.keySet()) {
            if (Message.isEngineProperty(name)) {
                Map<String, @Nullable Object> allowed = new LinkedHashMap<>(values);
                allowed.keySet().removeIf(Message::isEngineProperty);
                return Collections.unmodifiableMap(allowed);
            }
        }
        shared = true;
        return values;
    }

    private @Nullable Object fromEngine(String name) {
        if (engineValues == null) {
            return null;
        }
        return name.equals(Message.DELIVERY_COUNT) ? Integer.valueOf(deliveryCount) : engineValues.get(name);
    }

    private static boolean isIdentifier(String name) {
        for (int i = 0; i < name.length(); ) {
            int character = name.codePointAt(i);
            boolean fits =
                    i == 0 ? Character.isJavaIdentifierStart(character) : Character.isJavaIdentifierPart(character);
            if (!fits || Character.isIdentifierIgnorable(character)) {
                return false;
            }
            i += Character.charCount(character);
        }
        return true;
    }
}
