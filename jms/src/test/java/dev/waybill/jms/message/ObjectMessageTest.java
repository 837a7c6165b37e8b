package dev.waybill.jms.message;

import static dev.waybill.jms.message.Trips.deliver;
import static dev.waybill.jms.message.Trips.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.engine.message.Body;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectMessageTest {
    private static final AtomicInteger ORDERS_READ = new AtomicInteger();

    record Order(String item) implements Serializable {
        private Object readResolve() {
            ORDERS_READ.incrementAndGet();
            return this;
        }
    }

    @AfterEach
    void forgetTheSetting() {
        System.clearProperty(AllowedClasses.PROPERTY);
    }

    @Test
    @SuppressWarnings("JdkObsolete") // The TCK sends one.
    void theJdksStringBuildersAreAllowed() throws JMSException {
        for (Serializable text : List.of(new StringBuffer("a"), new StringBuilder("a"))) {
            ObjectMessage message = JmsMessages.object();
            message.setObject(text);

            assertThat(message.getObject()).hasSameClassAs(text).hasToString("a");
        }
    }

    @Test
    void theJdksValuesAndCollectionsNeedNoSetting() throws Exception {
        var sparse = new HashMap<Integer, Object>(16, 0.25f);
        IntStream.range(0, 1025).forEach(i -> sparse.put(i, null));
        Object[] values = {
            "s",
            1,
            'c',
            new BigDecimal("1.5"),
            new UUID(1, 2),
            Locale.UK,
            URI.create("urn:a"),
            DayOfWeek.MONDAY,
            ZonedDateTime.parse("2026-01-01T00:00Z[UTC]"),
            new Timestamp(1),
            new long[1000],
            new String[][] {{"a"}},
            List.of(1),
            Set.of(1, 2, 3),
            Map.of("k", List.of()),
            Arrays.asList(1, 2),
            Collections.emptyMap(),
            Collections.unmodifiableList(new ArrayList<>(List.of(1))),
            new TreeSet<>(String.CASE_INSENSITIVE_ORDER),
            new LinkedHashMap<>(Map.of(1, 2)),
            new ConcurrentHashMap<>(Map.of(1, 2)),
            EnumSet.of(DayOfWeek.MONDAY),
            new EnumMap<>(Map.of(DayOfWeek.MONDAY, 1)),
            sparse
        };

        assertThat(received(values).getBody(Object[].class)).isEqualTo(values);
    }

    @Test
    void anyOtherClassIsRefusedUnreadWithTheSettingThatAllowsIt() throws Exception {
        int before = ORDERS_READ.get();
        ObjectMessage message = received(new ArrayList<>(List.of(new Order[] {new Order("tea")}, new Order[0])));

        assertThatThrownBy(message::getObject)
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContainingAll(
                        Order.class.getName(), "waybill.serialization.packages", "WAYBILL_SERIALIZATION_PACKAGES");
        assertThat(message.isBodyAssignableTo(List.class)).isFalse();
        assertThat(ORDERS_READ).hasValue(before);
        assertThatThrownBy(received(new PriorityQueue<>())::getObject).hasMessageContaining("java.util.PriorityQueue");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev.waybill.jms.message",
                "dev.waybill",
                " com.shop , dev.waybill.* ",
                "com.shop;dev.waybill.\r\n"
            })
    void aListedPackageIsAllowedHoweverTheListIsTyped(String setting) throws Exception {
        System.setProperty(AllowedClasses.PROPERTY, setting);

        assertThat(received(new Order("tea")).getBody(Order.class)).isEqualTo(new Order("tea"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ",", "*", "dev.way", "dev.waybill.api"})
    void aSettingThatDoesNotListThePackageAllowsNothing(String setting) throws Exception {
        System.setProperty(AllowedClasses.PROPERTY, setting);

        assertThatThrownBy(received(new Order("tea"))::getObject).isInstanceOf(MessageFormatException.class);
    }

    @Test
    void classesComeFromTheContextClassLoaderAndOnlyWhenAskedFor() throws Exception {
        System.setProperty(AllowedClasses.PROPERTY, "dev.waybill");
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        int before = ORDERS_READ.get();
        ObjectMessage forwarded = deliver(received(new Order("tea")), ObjectMessage.class);
        assertThat(ORDERS_READ).hasValue(before);

        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            assertThatThrownBy(forwarded::getObject).hasCauseInstanceOf(ClassNotFoundException.class);
        } finally {
            thread.setContextClassLoader(usual);
        }
        assertThat(forwarded.getObject()).isEqualTo(new Order("tea"));
    }

    @Test
    void theBodyIsASnapshotAndEachReaderGetsItsOwn() throws Exception {
        var list = new ArrayList<>(List.of("a"));
        ObjectMessage message = JmsMessages.object();
        message.setObject(list);
        list.clear();
        ((List<?>) message.getObject()).clear();

        assertThat(message.getObject()).isEqualTo(List.of("a"));
        assertThatThrownBy(() -> message.setObject(new Object[] {new Object()}))
                .isInstanceOf(MessageFormatException.class);
    }

    @Test
    void nestingIsLimited() throws Exception {
        Object[] nested = {};
        for (int depth = 1; depth < FilteredObjectInput.MAX_DEPTH; depth++) {
            nested = new Object[] {nested};
        }

        assertThat(received(nested).getObject()).isEqualTo(nested);
        assertThatThrownBy(received(new Object[] {nested})::getObject).hasMessageContaining("nested more than 100");
    }

    @Test
    void anArrayLengthIsCheckedBeforeMemoryIsTaken() throws Exception {
        byte[] bytes = send(received(new long[0])).body().bytes();
        ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, Integer.MAX_VALUE - 8);

        assertThatThrownBy(new JmsObjectMessage(new Body(Body.Type.OBJECT, bytes))::getObject)
                .hasMessageContaining("claims more elements");
    }

    @Test
    void setsThatWouldTakeForEverToHashAreRefused() throws Exception {
        var root = new HashSet<Object>();
        Set<Object> left = root;
        Set<Object> right = new HashSet<>();
        for (int level = 0; level < 60; level++) {
            Set<Object> nextLeft = new HashSet<>(Set.of("x"));
            Set<Object> nextRight = new HashSet<>();
            Collections.addAll(left, nextLeft, nextRight);
            Collections.addAll(right, nextLeft, nextRight);
            left = nextLeft;
            right = nextRight;
        }

        assertThatThrownBy(received(root)::getObject).hasMessageContaining("shared elements");
    }

    @Test
    void aCollectionMayHoldAViewOfItselfUnlessASetMustHashIt() throws Exception {
        var list = new ArrayList<Object>();
        var set = new HashSet<Object>();
        set.add(list);
        list.add(Collections.unmodifiableList(list));

        assertThat(received(list).getBody(List.class).size()).isEqualTo(1);
        assertThatThrownBy(received(set)::getObject).isInstanceOf(MessageFormatException.class);
    }

    @Property(seed = "1", tries = 500)
    void aDamagedBodyIsReadOrRefusedButThrowsNothingElse(@ForAll int position, @ForAll byte value) throws Exception {
        byte[] bytes = send(received(new HashMap<>(Map.of("k", List.of(1L, new int[] {2})))))
                .body()
                .bytes();
        bytes[Math.floorMod(position, bytes.length)] = value;

        Throwable thrown = catchThrowable(new JmsObjectMessage(new Body(Body.Type.OBJECT, bytes))::getObject);

        assertThat(thrown)
                .satisfiesAnyOf(
                        t -> assertThat(t).isNull(), t -> assertThat(t).isInstanceOf(MessageFormatException.class));
    }

    private static ObjectMessage received(Serializable object) throws JMSException {
        ObjectMessage message = JmsMessages.object();
        message.setObject(object);
        return deliver(message, ObjectMessage.class);
    }
}
