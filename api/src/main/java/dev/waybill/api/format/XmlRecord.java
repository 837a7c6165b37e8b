package dev.waybill.api.format;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A flat record, as a .NET class with a public member for each component. */
final class XmlRecord implements XmlType {
    private static final String NAMESPACES = " xmlns:xsd=\"http://www.w3.org/2001/XMLSchema\""
            + " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"";

    private record Member(String name, Method accessor, XmlScalar xml) {
        /** .NET leaves out a null reference, but marks a {@code Nullable} that has no value. */
        boolean isReference() {
            return accessor.getReturnType() == String.class || accessor.getReturnType() == byte[].class;
        }

        @Override
        public String toString() {
            return accessor.getName();
        }
    }

    private final String name;
    private final List<Member> members = new ArrayList<>();
    private final Names<Member> byName;
    private final Constructor<?> constructor;

    XmlRecord(Class<?> type) {
        name = Names.inXml(type, type.getSimpleName());
        RecordComponent[] components = type.getRecordComponents();
        for (RecordComponent component : components) {
            String element = Names.inXml(component, Names.pascalCase(component.getName()));
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            members.add(new Member(element, accessor, XmlScalar.of(component.getType(), name + "." + element)));
        }
        byName = new Names<>(members, Member::name);
        try {
            constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        constructor.setAccessible(true);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void write(String element, Object record, StringBuilder xml) {
        xml.append('<').append(element).append(NAMESPACES).append('>');
        int empty = xml.length();
        for (Member member : members) {
            Object value = valueOf(member, record);
            if (value != null) {
                member.xml().write(member.name(), value, xml.append("\r\n  "));
            } else if (!member.isReference()) {
                xml.append("\r\n  <").append(member.name()).append(" xsi:nil=\"true\" />");
            }
        }
        if (xml.length() == empty) {
            xml.insert(empty - 1, " /");
        } else {
            xml.append("\r\n</").append(element).append('>');
        }
    }

    @Override
    public Object read(XmlElement element) {
        if (!element.text().isBlank()) {
            throw Refusals.invalid(name + " holds text outside its members");
        }
        Map<Member, XmlElement> given = new HashMap<>();
        for (XmlElement child : element.children()) {
            Member member = byName.find(child.name());
            if (member != null && given.put(member, child) != null) {
                throw Refusals.invalid(name + " has " + member.name() + " twice");
            }
        }
        @Nullable Object[] values = new Object[members.size()];
        for (int i = 0; i < values.length; i++) {
            Member member = members.get(i);
            XmlElement child = given.get(member);
            if (child != null && !child.isNil()) {
                values[i] = member.xml().read(child);
            } else if (member.accessor().getReturnType().isPrimitive()) {
                throw Refusals.invalid(name + " has no value for " + member.name());
            }
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw refusal("The constructor of " + name + " refused the body", e);
        }
    }

    private @Nullable Object valueOf(Member member, Object record) {
        try {
            return member.accessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw refusal(name + "." + member.name() + " could not be read", e);
        }
    }

    private static WaybillException refusal(String what, ReflectiveOperationException failure) {
        Throwable cause = failure instanceof InvocationTargetException thrown ? thrown.getTargetException() : failure;
        return new WaybillException(ErrorCode.INVALID_MESSAGE, what + ": " + Refusals.reason(cause), cause);
    }
}
