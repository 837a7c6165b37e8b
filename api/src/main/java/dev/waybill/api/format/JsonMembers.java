package dev.waybill.api.format;

import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of the records and beans that some types reach. One that converts itself is left out. */
final class JsonMembers {
    record Member(String name, Type type) {}

    private final Map<Class<?>, Map<String, Member>> byClass = new HashMap<>();
    private final Map<Class<?>, Names<Member>> byRecord = new HashMap<>();

    JsonMembers(Set<? extends Class<?>> types) {
        types.forEach(this::visit);
    }

    boolean knows(Class<?> type) {
        return byClass.containsKey(type);
    }

    /** A bean's fields only hint at its properties, so they match exactly or not at all. */
    @Nullable
    Member find(Class<?> type, String name) {
        Names<Member> components = byRecord.get(type);
        return components != null
                ? components.find(name)
                : byClass.getOrDefault(type, Map.of()).get(name);
    }

    /** Those that a body must give, because JSON-B would make a misspelt amount zero. */
    Stream<Member> required(Class<?> type) {
        return byClass.getOrDefault(type, Map.of()).values().stream()
                .filter(member -> type.isRecord() && classOf(member.type()).isPrimitive());
    }

    static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            return classOf(generic.getRawType());
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    /** What an array, or one of the JDK's collections, maps or optionals, holds. */
    static Type contentOf(Type type) {
        if (type instanceof ParameterizedType generic && isJdk(classOf(type))) {
            Type[] arguments = generic.getActualTypeArguments();
            return arguments[arguments.length - 1];
        }
        return classOf(type).isArray() ? classOf(type).componentType() : Object.class;
    }

    private void visit(Type generic) {
        Class<?> type = classOf(generic);
        if (contentOf(generic) != Object.class) {
            visit(contentOf(generic));
        }
        if (isJdk(type)
                || type.isArray()
                || type.isEnum()
                || type.isInterface()
                || knows(type)
                || convertsItself(type)) {
            return;
        }
        if (type.isRecord() && !usesItsComponents(type)) {
            return;
        }
        Map<String, Member> members = new LinkedHashMap<>();
        byClass.put(type, members);
        for (Class<?> each = type; each != null && !isJdk(each); each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (isMember(field)) {
                    JsonbProperty renamed = field.getAnnotation(JsonbProperty.class);
                    String name = renamed == null || renamed.value().isEmpty() ? field.getName() : renamed.value();
                    var member = new Member(name, convertsItself(field) ? Object.class : field.getGenericType());
                    members.putIfAbsent(name, member);
                    visit(member.type());
                }
            }
        }
        if (type.isRecord()) {
            byRecord.put(type, new Names<>(members.values(), Member::name));
        }
    }

    /** Yasson writes a record that is not public or has a second constructor, and then cannot read it. */
    private static boolean usesItsComponents(Class<?> record) {
        if (!Modifier.isPublic(record.getModifiers())) {
            throw new IllegalArgumentException(record.getName() + " must be public for JSON-B to read it");
        }
        boolean hasCreator = Stream.concat(
                        Arrays.stream(record.getDeclaredConstructors()), Arrays.stream(record.getDeclaredMethods()))
                .anyMatch(each -> each.isAnnotationPresent(JsonbCreator.class));
        if (!hasCreator && record.getDeclaredConstructors().length > 1) {
            throw new IllegalArgumentException(record.getName()
                    + " has several constructors. Mark the one that reads JSON with @JsonbCreator, or make the others"
                    + " static methods");
        }
        return !hasCreator;
    }

    private static boolean isMember(Field field) {
        boolean isPlain = field.getDeclaringClass().isRecord()
                || Modifier.isPublic(field.getModifiers())
                || hasPlainSetter(field);
        return isPlain
                && !Modifier.isStatic(field.getModifiers())
                && !Modifier.isTransient(field.getModifiers())
                && !field.isAnnotationPresent(JsonbTransient.class);
    }

    private static boolean hasPlainSetter(Field field) {
        return Arrays.stream(field.getDeclaringClass().getMethods())
                .anyMatch(method -> method.getName().equalsIgnoreCase("set" + field.getName())
                        && List.of(method.getParameterTypes()).equals(List.of(field.getType()))
                        && !convertsItself(method));
    }

    private static boolean convertsItself(AnnotatedElement element) {
        return element.isAnnotationPresent(JsonbTypeAdapter.class)
                || element.isAnnotationPresent(JsonbTypeDeserializer.class);
    }

    private static boolean isJdk(Class<?> type) {
        return type.getPackageName().startsWith("java.");
    }
}
