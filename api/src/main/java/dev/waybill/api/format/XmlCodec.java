package dev.waybill.api.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The documents of .NET's {@code XmlSerializer} on Windows, where the root element names the type. */
final class XmlCodec<T> implements Codec<T> {
    private static final String DECLARATION = "<?xml version=\"1.0\"?>\r\n";

    private record Root<T>(Class<? extends T> type, XmlType xml) {
        @Override
        public String toString() {
            return type.getName();
        }
    }

    private final Map<Class<?>, Root<T>> byType = new HashMap<>();
    private final Map<String, Root<T>> unsigned = new HashMap<>();
    private final Names<Root<T>> byName;

    XmlCodec(Set<Class<? extends T>> types) {
        List<Root<T>> roots = new ArrayList<>();
        for (Class<? extends T> type : types) {
            var root = new Root<T>(type, type.isRecord() ? new XmlRecord(type) : XmlScalar.of(type, "The body"));
            roots.add(root);
            byType.put(type, root);
            XmlScalar.unsignedNamesWithin(type).forEach(name -> unsigned.putIfAbsent(name, root));
        }
        byName = new Names<>(roots, root -> root.xml().name());
    }

    @Override
    public String contentType() {
        return "application/xml";
    }

    @Override
    public boolean isText() {
        return false;
    }

    @Override
    public String nameOf(Class<? extends T> type) {
        return xmlOf(type).name();
    }

    @Override
    public String write(Class<? extends T> type, T value) {
        var xml = new StringBuilder(DECLARATION);
        xmlOf(type).write(nameOf(type), value, xml);
        return xml.toString();
    }

    @Override
    public T read(String text, @Nullable String typeName) {
        XmlElement element = XmlParser.parse(text);
        Root<T> root = byName.find(element.name());
        if (root == null) {
            root = unsigned.get(element.name());
        }
        if (root == null) {
            throw Refusals.unlisted(element.name(), byName.names());
        }
        if (element.isNil()) {
            throw Refusals.invalid("The body is null (xsi:nil)");
        }
        return root.type().cast(root.xml().read(element));
    }

    private XmlType xmlOf(Class<?> type) {
        return Objects.requireNonNull(byType.get(type)).xml();
    }
}
