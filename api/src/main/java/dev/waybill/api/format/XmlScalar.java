package dev.waybill.api.format;

import static java.util.stream.Collectors.joining;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/**
 * A value that is one element's text.
 *
 * @param place where it stands in the body, for errors, which never quote a value
 * @param rule what the text must be, for errors
 */
record XmlScalar(
        String name, String place, String rule, Function<Object, String> format, Function<String, Object> parse)
        implements XmlType {
    private static final List<String> UNSIGNED = List.of("unsignedByte", "unsignedShort", "unsignedInt");
    private static final List<Class<?>> WIDER = List.of(Short.class, Integer.class, Long.class);
    private static final String ZONED = "a date and time with a zone, in the years 1 to 9999";

    private static final Map<Class<?>, XmlScalar> BUILT_IN = Map.ofEntries(
            entry(String.class, "string", "text", text -> text, text -> text),
            entry(Boolean.class, "boolean", "true or false", String::valueOf, XmlScalar::parseBoolean),
            entry(
                    Byte.class,
                    "byte",
                    "a whole number from -128 to 127",
                    String::valueOf,
                    text -> whole(text).byteValueExact()),
            entry(
                    Short.class,
                    "short",
                    "a whole number of 16 bits",
                    String::valueOf,
                    text -> whole(text).shortValueExact()),
            entry(
                    Integer.class,
                    "int",
                    "a whole number of 32 bits",
                    String::valueOf,
                    text -> whole(text).intValueExact()),
            entry(
                    Long.class,
                    "long",
                    "a whole number of 64 bits",
                    String::valueOf,
                    text -> whole(text).longValueExact()),
            entry(
                    BigInteger.class,
                    "unsignedLong",
                    "a whole number from 0 to 2^64 - 1",
                    number -> DotNetNumbers.unsigned(number, 64).toString(),
                    text -> DotNetNumbers.unsigned(whole(text), 64)),
            entry(
                    Character.class,
                    "char",
                    "a character's number, from 0 to 65535",
                    character -> Integer.toString(character),
                    text -> (char) DotNetNumbers.unsigned(whole(text), 16).intValue()),
            entry(Float.class, "float", "a number that fits a float", DotNetNumbers::format, DotNetNumbers::parseFloat),
            entry(
                    Double.class,
                    "double",
                    "a number that fits a double",
                    DotNetNumbers::format,
                    DotNetNumbers::parseDouble),
            entry(
                    BigDecimal.class,
                    "decimal",
                    "a plain number that fits .NET's decimal: 96 bits, with at most 28 digits after the point",
                    DotNetNumbers::format,
                    DotNetNumbers::parseDecimal),
            entry(UUID.class, "guid", "a GUID", String::valueOf, XmlScalar::parseGuid),
            entry(
                    byte[].class,
                    "base64Binary",
                    "Base64",
                    Base64.getEncoder()::encodeToString,
                    text -> Base64.getDecoder().decode(text.replaceAll("\\s+", ""))),
            entry(
                    Instant.class,
                    "dateTime",
                    ZONED,
                    time -> DotNetTimes.format(time.atOffset(ZoneOffset.UTC)),
                    text -> DotNetTimes.parseZoned(text).toInstant()),
            entry(OffsetDateTime.class, "dateTime", ZONED, DotNetTimes::format, DotNetTimes::parseZoned),
            entry(
                    LocalDateTime.class,
                    "dateTime",
                    "a date and time with no zone, in the years 1 to 9999",
                    DotNetTimes::format,
                    DotNetTimes::parseLocal),
            entry(
                    LocalDate.class,
                    "dateTime",
                    "a date or its midnight, in the years 1 to 9999",
                    date -> DotNetTimes.format(date.atStartOfDay()),
                    DotNetTimes::parseDate));

    static XmlScalar of(Class<?> type, String place) {
        if (type.isEnum()) {
            return ofEnum(type, place);
        }
        XmlScalar known = BUILT_IN.get(MethodType.methodType(type).wrap().returnType());
        if (known == null) {
            throw new IllegalArgumentException(place + " cannot be a " + type.getTypeName()
                    + ". XML holds strings, primitives, enums and flat records of those; JSON holds more");
        }
        return new XmlScalar(known.name, place, known.rule, known.format, known.parse);
    }

    /** The roots of .NET's unsigned types whose every value fits this type. */
    static List<String> unsignedNamesWithin(Class<?> type) {
        return UNSIGNED.subList(0, WIDER.indexOf(type) + 1);
    }

    @Override
    public void write(String element, Object value, StringBuilder xml) {
        String text = convert(format, value);
        xml.append('<').append(element);
        if (text.isEmpty()) {
            xml.append(" />");
            return;
        }
        // Without this, which .NET does not write itself, .NET reads white space alone as an empty string.
        if (text.chars().allMatch(c -> " \t\r\n".indexOf(c) >= 0)) {
            xml.append(" xml:space=\"preserve\"");
        }
        xml.append('>');
        text.chars().forEach(c -> escape((char) c, xml));
        xml.append("</").append(element).append('>');
    }

    @Override
    public Object read(XmlElement element) {
        if (!element.children().isEmpty()) {
            throw Refusals.invalid(place + " must be " + rule + ", but holds elements");
        }
        return convert(parse, element.text());
    }

    private <A, B> B convert(Function<A, B> conversion, A value) {
        try {
            return conversion.apply(value);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw Refusals.invalid(place + " must be " + rule);
        }
    }

    private static void escape(char c, StringBuilder xml) {
        switch (c) {
            case '<' -> xml.append("&lt;");
            case '>' -> xml.append("&gt;");
            case '&' -> xml.append("&amp;");
            case '\t', '\r', '\n' -> xml.append(c);
            default -> {
                if (c < ' ' || c >= 0xFFFE) {
                    xml.append("&#x")
                            .append(Integer.toHexString(c).toUpperCase(Locale.ROOT))
                            .append(';');
                } else {
                    xml.append(c);
                }
            }
        }
    }

    private static XmlScalar ofEnum(Class<?> type, String place) {
        Map<Object, String> names = new LinkedHashMap<>();
        for (Object constant : type.getEnumConstants()) {
            try {
                Field field = type.getField(((Enum<?>) constant).name());
                names.put(constant, Names.inXml(field, Names.pascalCase(field.getName())));
            } catch (NoSuchFieldException e) {
                throw new IllegalStateException(e);
            }
        }
        Function<Object, String> nameOf = constant -> String.valueOf(names.get(constant));
        Names<Object> byName = new Names<>(names.keySet(), nameOf);
        String rule = "one of " + byName.names().collect(joining(", "));
        return new XmlScalar(Names.inXml(type, type.getSimpleName()), place, rule, nameOf, text -> {
            Object constant = byName.find(text);
            if (constant == null) {
                throw new IllegalArgumentException();
            }
            return constant;
        });
    }

    private static <V> Map.Entry<Class<?>, XmlScalar> entry(
            Class<V> type, String name, String rule, Function<V, String> format, Function<String, V> parse) {
        return Map.entry(type, new XmlScalar(name, name, rule, value -> format.apply(type.cast(value)), parse::apply));
    }

    private static BigInteger whole(String text) {
        return new BigInteger(DotNetNumbers.matching(text, DotNetNumbers.WHOLE));
    }

    private static Boolean parseBoolean(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    /** {@code UUID.fromString} alone would take "1-2-3-4-5", and not the braces that Windows shows. */
    private static UUID parseGuid(String text) {
        String digits = text.strip().replaceFirst("^\\{(.*)}$", "$1").replace("-", "");
        if (!digits.matches("\\p{XDigit}{32}")) {
            throw new IllegalArgumentException();
        }
        return new UUID(Long.parseUnsignedLong(digits, 0, 16, 16), Long.parseUnsignedLong(digits, 16, 32, 16));
    }
}
