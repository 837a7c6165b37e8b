package dev.waybill.api.format;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import jakarta.jms.Message;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbProperty;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JsonFormatterTest {
    enum Size {
        SMALL,
        EXTRA_LARGE
    }

    public record Line(String item, int count) {}

    public record Order(
            long orderId, List<Line> lines, BigDecimal price, Instant placed, Size size, Map<String, Object> notes) {}

    public record Prefixed(String text, boolean isUrgent, int getCount) {}

    record Hidden(String text) {}

    public record Hiding(List<Hidden> parts) {}

    public record Renamed(@JsonbProperty("unit_price") int unitPrice) {}

    public record Checked(int count) {
        public Checked {
            if (count < 0) {
                throw new IllegalArgumentException("count is negative");
            }
        }
    }

    public record TwoConstructors(String item, int count) {
        public TwoConstructors(String item) {
            this(item, 1);
        }
    }

    public record WithCreator(String item, int count) {
        @JsonbCreator
        public WithCreator {}

        public WithCreator(String item) {
            this(item, 1);
        }
    }

    public record Ping() {}

    public record Reading(double value) {}

    public static class Bean {
        public String item;
        public Map<String, List<Line>> lines;
        private boolean urgent;

        public boolean isUrgent() {
            return urgent;
        }

        public void setUrgent(boolean urgent) {
            this.urgent = urgent;
        }
    }

    private static final BodyFormatter<Line> LINES = BodyFormatter.json(Line.class);

    static List<Object> values() {
        Bean bean = new Bean();
        bean.item = "tea";
        bean.setUrgent(true);
        return List.of(
                new Order(
                        Long.MAX_VALUE,
                        List.of(new Line("Zoë's 🧮\r\n\0\"\\", 2)),
                        new BigDecimal("19.90"),
                        Instant.parse("2024-01-02T03:04:05.123456789Z"),
                        Size.EXTRA_LARGE,
                        Map.of("a", "b")),
                new Order(0, null, null, null, null, null),
                new Prefixed("a", true, 3),
                new Renamed(3),
                new WithCreator("tea", 2),
                new Ping(),
                new Reading(-0.0),
                bean,
                " text ",
                7,
                true,
                Size.SMALL,
                new UUID(1, 2),
                new byte[] {1, -1});
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueComesBack(Object value) {
        BodyFormatter<Object> json = BodyFormatter.json(value.getClass());

        assertThat(json.fromBytes(json.toBytes(value)))
                .usingRecursiveComparison()
                .isEqualTo(value);
    }

    @Test
    void itIsPlainJson() {
        assertThat(LINES.toBytes(new Line("tea", 2))).asString(UTF_8).isEqualTo("{\"count\":2,\"item\":\"tea\"}");
        assertThat(BodyFormatter.json(byte[].class).toBytes(new byte[] {1, 2, 3}))
                .asString(UTF_8)
                .isEqualTo("\"AQID\"");
    }

    @Test
    void namesInAnyCaseUnknownMembersAndOtherEncodingsAreRead() {
        String json = "\r\n{\"Item\": \"thé\", \"COUNT\": 2, \"new\": {\"count\": [3]}}\r\n";

        assertThat(LINES.fromBytes(("\uFEFF" + json).getBytes(UTF_8))).isEqualTo(new Line("thé", 2));
        assertThat(LINES.fromBytes(json.getBytes(UTF_16))).isEqualTo(new Line("thé", 2));
    }

    @Test
    void aClassThatTheBodyNamesIsOnlyText() {
        byte[] body = "{\"@type\":\"java.lang.Thread\",\"orderId\":1,\"notes\":{\"a\":{\"@class\":\"java.io.File\"}}}"
                .getBytes(UTF_8);

        assertThat(BodyFormatter.json(Order.class).fromBytes(body).notes())
                .isEqualTo(Map.of("a", Map.of("@class", "java.io.File")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hello                    | not JSON
            {"count": 1              | not JSON
            {"count": 1} {}          | not JSON
            null                     | is null
            [1]                      | Line must be a JSON object
            {"cuont": 1}             | Line has no value for count
            {"count": null}          | Line.count must not be null
            {"count": 1, "Count": 2} | 'count' twice
            {"count": 1.5}           | Line.count must be a whole number
            {"count": 4294967297}    | Line.count must be a whole number of 32 bits
            {"count": 1e999999999}   | Line.count must be a whole number
            {"count": [1]}           | Line.count must be a whole number
            {"count": "many"}        | Line.count must be a whole number
            {"count": 1, "item": {}} | Line.item must be text
            """)
    void aBadBodyIsRefusedWithItsCause(String json, String words) {
        Refused.invalid(() -> LINES.fromBytes(json.getBytes(UTF_8)), words);
    }

    @Test
    void theChecksReachIntoBeansListsAndMaps() {
        BodyFormatter<Bean> beans = BodyFormatter.json(Bean.class);

        assertThat(beans.fromBytes("{\"lines\":{\"a\":[{\"Count\":2.0}]}}".getBytes(UTF_8)).lines)
                .isEqualTo(Map.of("a", List.of(new Line(null, 2))));
        Refused.invalid(
                () -> beans.fromBytes("{\"lines\":{\"a\":[{\"count\":2.5}]}}".getBytes(UTF_8)), "count must be");
        Refused.invalid(
                () -> beans.fromBytes("{\"urgent\":\"yes\"}".getBytes(UTF_8)), "Bean.urgent must be true or false");
    }

    @Test
    void whatCouldNotBeReadIsNotWritten() {
        Refused.invalid(() -> BodyFormatter.json(Reading.class).toBytes(new Reading(Double.NaN)), "NaN");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BodyFormatter.json(TwoConstructors.class))
                .withMessageContaining("@JsonbCreator");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BodyFormatter.json(Hiding.class))
                .withMessageContaining("Hidden must be public");
    }

    @Test
    void aConstructorsRefusalIsTheCause() {
        Refused.invalid(
                () -> BodyFormatter.json(Checked.class).fromBytes("{\"count\":-1}".getBytes(UTF_8)),
                "count is negative");
    }

    @Test
    void depthAndNumbersAreLimitedBothWays() {
        String deepest = "{\"count\":1,\"x\":" + "[".repeat(63) + "]".repeat(63) + "}";
        assertThat(LINES.fromBytes(deepest.getBytes(UTF_8))).isEqualTo(new Line(null, 1));
        Refused.with(
                ErrorCode.TOO_LARGE, () -> LINES.fromBytes(("{\"x\":" + "[".repeat(64)).getBytes(UTF_8)), "64 levels");
        Refused.invalid(
                () -> LINES.fromBytes(("{\"count\":" + "1".repeat(1001) + "}").getBytes(UTF_8)), "1000 characters");

        Map<String, Object> notes = new HashMap<>();
        for (int level = 0; level < 64; level++) {
            notes = Map.of("a", notes);
        }
        Order deep = new Order(1, null, null, null, null, notes);
        Refused.with(ErrorCode.TOO_LARGE, () -> BodyFormatter.json(Order.class).toBytes(deep), "64 levels");
    }

    @Test
    void aTypeThatSaysNothingIsRefusedAtOnce() {
        for (Class<?> type : List.of(Object.class, List.class, HashMap.class, Runnable.class)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> BodyFormatter.json(type))
                    .withMessageContaining(type.getName());
        }
    }

    @Test
    void withoutJsonBXmlWorksAndJsonSaysWhatToAdd() throws IOException, ReflectiveOperationException {
        URL[] jars = {locationOf(BodyFormatter.class), locationOf(Message.class)};
        try (var bare = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Class<?> formatter = bare.loadClass(BodyFormatter.class.getName());
            Object types = new Class<?>[] {String.class};

            Object xml = formatter.getMethod("xml", Class[].class).invoke(null, types);
            assertThat((byte[]) formatter.getMethod("toBytes", Object.class).invoke(xml, "a"))
                    .asString(UTF_8)
                    .contains("<string>a");
            assertThatThrownBy(() -> formatter.getMethod("json", Class[].class).invoke(null, types))
                    .cause()
                    .hasMessageContaining("org.eclipse:yasson");
        }
    }

    private static URL locationOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
