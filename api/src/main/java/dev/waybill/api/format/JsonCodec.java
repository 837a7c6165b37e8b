package dev.waybill.api.format;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.JsonbException;
import jakarta.json.bind.config.BinaryDataStrategy;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** JSON by whichever JSON-B the application sees. Nothing is static, so nothing here outlives an application. */
final class JsonCodec<T> implements Codec<T> {
    static final String NO_PROVIDER = "A JSON formatter needs JSON-B, which every Jakarta EE server has. "
            + "Outside one, add the dependency org.eclipse:yasson:3.0.4";

    private final Names<Class<? extends T>> types;
    private final @Nullable Class<? extends T> onlyType;
    private final JsonMembers members;
    private final Jsonb jsonb;
    private final JsonParserFactory parsers;

    JsonCodec(Set<Class<? extends T>> listed) {
        listed.forEach(JsonCodec::checkType);
        types = new Names<>(listed, Class::getSimpleName);
        members = new JsonMembers(listed);
        onlyType = listed.size() == 1 ? listed.iterator().next() : null;
        try {
            jsonb = JsonbBuilder.create(new JsonbConfig().withBinaryDataStrategy(BinaryDataStrategy.BASE_64));
            parsers = Json.createParserFactory(Map.of());
        } catch (JsonbException | JsonException e) {
            throw new WaybillException(ErrorCode.NOT_SUPPORTED, NO_PROVIDER, e);
        }
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public String nameOf(Class<? extends T> type) {
        return type.getSimpleName();
    }

    @Override
    public String write(Class<? extends T> type, T value) {
        String json;
        try {
            json = jsonb.toJson(value);
        } catch (RuntimeException e) {
            throw refusal("The " + nameOf(type) + " cannot be written as JSON", e);
        }
        // Better refused now than by the reader.
        checked(json, Object.class);
        return json;
    }

    @Override
    public T read(String text, @Nullable String typeName) {
        Class<? extends T> type = typeNamed(typeName);
        String json = checked(text, type);
        try {
            return jsonb.fromJson(json, type);
        } catch (RuntimeException e) {
            throw refusal("The body is no " + nameOf(type), e);
        }
    }

    private Class<? extends T> typeNamed(@Nullable String name) {
        if (name == null || name.isBlank()) {
            if (onlyType == null) {
                throw Refusals.invalid("The message has no JMSType to say which of these its body is: "
                        + types.names().collect(Collectors.joining(", ")));
            }
            return onlyType;
        }
        Class<? extends T> type = types.find(name);
        if (type == null) {
            throw Refusals.unlisted(name, types.names());
        }
        return type;
    }

    private String checked(String text, Class<?> type) {
        try (JsonParser parser = parsers.createParser(new StringReader(text))) {
            return JsonCheck.of(parser, type, members);
        } catch (JsonException | NoSuchElementException e) {
            throw Refusals.invalid("The body is not JSON: " + Refusals.reason(e));
        }
    }

    private static void checkType(Class<?> type) {
        if (type == Object.class
                || Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || (Modifier.isAbstract(type.getModifiers()) && !type.isArray() && !type.isEnum())) {
            throw new IllegalArgumentException(type.getName()
                    + " does not say what a body holds. List concrete types, and put a list or a map in a record");
        }
    }

    private static WaybillException refusal(String what, RuntimeException failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new WaybillException(ErrorCode.INVALID_MESSAGE, what + ": " + Refusals.reason(root), failure);
    }
}
