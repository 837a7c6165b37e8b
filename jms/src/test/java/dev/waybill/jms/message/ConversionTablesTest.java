package dev.waybill.jms.message;

import static dev.waybill.jms.message.Trips.deliver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every cell of the specification's tables, for properties, maps and streams. */
class ConversionTablesTest {
    private static final List<String> TYPES =
            List.of("Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double", "String", "Bytes");

    record Row(Object written, Map<String, Object> readable) {}

    interface Reader {
        Object read(String type) throws Throwable;
    }

    static List<Row> rows() {
        return List.of(
                new Row(true, Map.of("Boolean", true, "String", "true")),
                new Row(
                        (byte) -1,
                        Map.of("Byte", (byte) -1, "Short", (short) -1, "Int", -1, "Long", -1L, "String", "-1")),
                new Row((short) 2, Map.of("Short", (short) 2, "Int", 2, "Long", 2L, "String", "2")),
                new Row('c', Map.of("Char", 'c', "String", "c")),
                new Row(3, Map.of("Int", 3, "Long", 3L, "String", "3")),
                new Row(Long.MAX_VALUE - 1, Map.of("Long", Long.MAX_VALUE - 1, "String", "9223372036854775806")),
                new Row(1.5f, Map.of("Float", 1.5f, "Double", 1.5, "String", "1.5")),
                new Row(0.1, Map.of("Double", 0.1, "String", "0.1")),
                new Row(
                        "7",
                        Map.of(
                                "Boolean", false, "Byte", (byte) 7, "Short", (short) 7, "Int", 7, "Long", 7L, "Float",
                                7f, "Double", 7.0, "String", "7")),
                new Row(new byte[] {9}, Map.of("Bytes", new byte[] {9})));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void aPropertyConvertsAsTheTableSays(Row row) throws Throwable {
        Message message = JmsMessages.plain();
        if (row.written() instanceof Character || row.written() instanceof byte[]) {
            assertThatThrownBy(() -> message.setObjectProperty("p", row.written()))
                    .isInstanceOf(MessageFormatException.class);
            return;
        }
        message.setObjectProperty("p", row.written());
        Message received = deliver(message, Message.class);

        var types = TYPES.stream()
                .filter(type -> !type.equals("Char") && !type.equals("Bytes"))
                .toList();
        check(row, types, type -> invoke(received, Message.class, "get" + type + "Property", "p"));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void aMapEntryConvertsAsTheTableSays(Row row) throws Throwable {
        MapMessage message = JmsMessages.map();
        message.setObject("p", row.written());
        MapMessage received = deliver(message, MapMessage.class);

        check(row, TYPES, type -> invoke(received, MapMessage.class, "get" + type, "p"));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void aStreamFieldConvertsAsTheTableSays(Row row) throws Throwable {
        StreamMessage message = JmsMessages.stream();
        message.writeObject(row.written());

        check(row, TYPES, type -> {
            StreamMessage received = deliver(message, StreamMessage.class);
            if (type.equals("Bytes")) {
                byte[] target = new byte[8];
                return Arrays.copyOf(target, received.readBytes(target));
            }
            return invoke(received, StreamMessage.class, "read" + type);
        });
    }

    @Test
    void aMissingValueReadsAsValueOfNullDoes() throws Exception {
        MapMessage map = JmsMessages.map();

        assertThat(map.getBoolean("x")).isFalse();
        assertThat(map.getString("x")).isNull();
        assertThat(map.getBytes("x")).isNull();
        for (String type : List.of("Byte", "Short", "Int", "Long")) {
            assertThatThrownBy(() -> invoke(map, MapMessage.class, "get" + type, "x"))
                    .isInstanceOf(NumberFormatException.class);
        }
        for (String type : List.of("Char", "Float", "Double")) {
            assertThatThrownBy(() -> invoke(map, MapMessage.class, "get" + type, "x"))
                    .isInstanceOf(NullPointerException.class);
        }
    }

    private static void check(Row row, List<String> types, Reader reader) throws Throwable {
        for (String type : types) {
            if (row.readable().containsKey(type)) {
                assertThat(reader.read(type)).as(type).isEqualTo(row.readable().get(type));
            } else {
                assertThatThrownBy(() -> reader.read(type), type).isInstanceOf(MessageFormatException.class);
            }
        }
    }

    private static Object invoke(Message message, Class<?> api, String method, Object... arguments) throws Throwable {
        Class<?>[] parameters = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        try {
            return api.getMethod(method, parameters).invoke(message, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
