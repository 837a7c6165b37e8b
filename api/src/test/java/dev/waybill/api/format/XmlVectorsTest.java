package dev.waybill.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Against what Mono 6.8's XmlSerializer wrote and read. {@code src/test/dotnet/Vectors.cs} made the file. */
class XmlVectorsTest {
    enum Status {
        NEW,
        ON_HOLD,
        @XmlName("VIP")
        IMPORTANT
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Order(
            int orderId,
            String item,
            BigDecimal price,
            Integer count,
            Status status,
            Instant placed,
            byte[] photo,
            UUID key) {}

    record Note(String text) {}

    @XmlName("legacy-order")
    record Legacy(
            @XmlName("orderId") long id,
            short flags,
            @XmlName("URL") String url) {}

    private static final Order UNSET =
            new Order(0, null, BigDecimal.ZERO, null, Status.NEW, Instant.parse("0001-01-01T00:00:00Z"), null, null);

    private static final Map<String, Object> VALUES = Map.ofEntries(
            entry("string", "hello"),
            entry("empty string", ""),
            entry("padded string", " a "),
            entry("line ends", "a\r\nb\rc\nd\te"),
            entry("markup", "<&>\"']]>&#x1;<?c 65?>"),
            entry("controls", "a\0\u0001\u001f\u007f\u0085\u2028\ufffe\uffff"),
            entry("unicode", "Zoë 🧮"),
            entry("int", Integer.MIN_VALUE),
            entry("long", Long.MAX_VALUE),
            entry("short", (short) -300),
            entry("sbyte", (byte) -128),
            entry("ulong", new BigInteger("18446744073709551615")),
            entry("boolean", true),
            entry("char", 'é'),
            entry("decimal", new BigDecimal("-1.50")),
            entry("largest decimal", new BigDecimal("79228162514264337593543950335")),
            entry("smallest decimal", new BigDecimal("1e-28")),
            entry("guid", UUID.fromString("55EE8F32-CCE9-11CF-B108-0020AFD61CE9")),
            entry("bytes", hundredBytes()),
            entry("no bytes", new byte[0]),
            entry("utc time", Instant.parse("2024-01-02T03:04:00.120Z")),
            entry("local time", OffsetDateTime.parse("2024-01-02T03:04:05-05:00")),
            entry("unzoned time", LocalDateTime.parse("2024-01-02T03:04")),
            entry("last time", LocalDateTime.parse("9999-12-31T23:59:59.9999999")),
            entry("date", LocalDate.parse("2024-02-29")),
            entry("enum", Status.ON_HOLD),
            entry("renamed constant", Status.IMPORTANT),
            entry(
                    "record",
                    new Order(
                            7,
                            "tea\r\npot",
                            new BigDecimal("19.90"),
                            2,
                            Status.ON_HOLD,
                            Instant.parse("2024-01-02T03:04:05Z"),
                            new byte[] {1, 2, 3},
                            new UUID(0, 0))),
            entry("record with nulls", UNSET),
            entry("record with no elements", new Note(null)),
            entry("record with an empty string", new Note("")),
            entry("renamed record", new Legacy(1, (short) 200, "u")),
            entry("blank string", " \r\n"),
            entry("nanoseconds", Instant.parse("2024-01-02T03:04:05.123456789Z")),
            entry("read byte", (short) 200),
            entry("read ushort", 65535),
            entry("read uint", 4294967295L),
            entry("read unset record", UNSET),
            entry("read today", LocalDate.parse("2024-02-29")));

    private static final Map<String, String> VECTORS = new HashMap<>();

    @BeforeAll
    static void load() throws IOException {
        Pattern escape = Pattern.compile("\\\\u(....)");
        try (InputStream file = XmlVectorsTest.class.getResourceAsStream("dotnet-vectors.tsv")) {
            new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("\t", 2))
                    .forEach(line -> VECTORS.put(
                            line[0],
                            escape.matcher(line[1].replace("\\r", "\r").replace("\\n", "\n"))
                                    .replaceAll(code -> Matcher.quoteReplacement(
                                            String.valueOf((char) Integer.parseInt(code.group(1), 16))))));
        }
    }

    static Set<String> names() {
        return VALUES.keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void agreesWithDotNet(String name) {
        assertAgrees(name, VALUES.get(name));
    }

    @Test
    void everyOtherVectorIsAFloatingPointNumberThatAgrees() {
        assertThat(VECTORS.keySet().stream().filter(name -> !VALUES.containsKey(name)))
                .hasSizeGreaterThan(90)
                .allSatisfy(name -> {
                    long bits = Long.parseLong(name.replaceFirst("double |float ", ""));
                    if (name.startsWith("double")) {
                        assertAgrees(name, Double.longBitsToDouble(bits));
                    } else {
                        assertAgrees(name, Float.intBitsToFloat((int) bits));
                    }
                });
    }

    private static void assertAgrees(String name, Object value) {
        BodyFormatter<Object> formatter = BodyFormatter.xml(value.getClass());
        String xml = VECTORS.get(name);

        Object read = formatter.fromBytes(xml.getBytes(UTF_8));
        if (value instanceof Record) {
            assertThat(read).usingRecursiveComparison().isEqualTo(value);
        } else {
            assertThat(read).isEqualTo(value);
        }
        if (!name.startsWith("read ")) {
            assertThat(new String(formatter.toBytes(value), UTF_8)).isEqualTo(xml);
        }
    }

    private static byte[] hundredBytes() {
        byte[] bytes = new byte[100];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (150 + i);
        }
        return bytes;
    }
}
