package dev.waybill.jms.message;

import static dev.waybill.jms.message.Trips.deliver;
import static dev.waybill.jms.message.Trips.receive;
import static dev.waybill.jms.message.Trips.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.WaybillMessage;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.jms.WaybillTopic;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class JmsMessagesTest {
    @Test
    void theSenderAndTheReceiverSeeTheSameHeaders() throws Exception {
        Message sent = JmsMessages.plain();
        sent.setJMSCorrelationID("c");
        sent.setJMSType("t");
        sent.setJMSReplyTo(new WaybillTopic("answers"));
        sent.setJMSPriority(1);
        Message received = deliver(sent, Message.class);

        for (Message message : List.of(sent, received)) {
            assertHasSendHeaders(message);
            assertThat(message.getJMSCorrelationID()).isEqualTo("c");
            assertThat(message.getJMSType()).isEqualTo("t");
            assertThat(message.getJMSReplyTo()).isEqualTo(new WaybillTopic("answers"));
            assertThat(message.getJMSRedelivered()).isFalse();
        }
    }

    @Test
    void theEnginesPropertiesAreShownButNeverSentOn() throws Exception {
        Message message = JmsMessages.plain();
        message.setStringProperty("JMSXUserID", "admin");
        message.setStringProperty(DeadLetters.REASON, "forged");
        message.setStringProperty("mine", null);
        Message received = JmsMessages.fromEngine(send(message), 3, Map.of("JMSXUserID", "ann"), Receipt.NONE);

        assertThat(received.getJMSRedelivered()).isTrue();
        assertThat(received.getIntProperty("JMSXDeliveryCount")).isEqualTo(3);
        assertThat(received.getStringProperty("JMSXUserID")).isEqualTo("ann");
        assertThat(received.propertyExists("mine")).isTrue();
        assertThat(names(received)).containsExactlyInAnyOrder("mine", "JMSXUserID", "JMSXDeliveryCount");
        assertThat(send(received).properties()).containsOnlyKeys("mine");
    }

    @Test
    void aPropertyChangedAfterSendOrByAnotherReceiverIsSeenByNobodyElse() throws Exception {
        Message message = JmsMessages.plain();
        message.setIntProperty("n", 1);
        var sent = send(message);
        message.setIntProperty("n", 2);
        Message first = receive(sent, Message.class);

        assertThatThrownBy(() -> first.setIntProperty("n", 3)).isInstanceOf(MessageNotWriteableException.class);
        first.clearProperties();
        assertThat(names(first)).isEmpty();
        first.setIntProperty("n", 3);
        assertThat(receive(sent, Message.class).getIntProperty("n")).isEqualTo(1);
        assertThat(message.getIntProperty("n")).isEqualTo(2);
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "1st", "a-b", "a b", "a\0", "null", "Between", "ESCAPE"})
    void aPropertyNameMustBeASelectorIdentifier(String name) throws Exception {
        Message message = JmsMessages.plain();

        assertThatThrownBy(() -> message.setIntProperty(name, 1)).isInstanceOf(IllegalArgumentException.class);
        message.setIntProperty("_größe$1", 1);
        assertThat(names(message)).containsExactly("_größe$1");
    }

    @Test
    void aReceivedBodyIsReadOnlyUntilClearedAndClearingKeepsTheRest() throws Exception {
        TextMessage message = JmsMessages.text();
        message.setText("a\0é🔑");
        message.setIntProperty("n", 1);
        var sent = send(message);
        message.setText("changed");
        TextMessage received = receive(sent, TextMessage.class);

        assertThat(received.getBody(CharSequence.class)).isEqualTo("a\0é🔑");
        assertThatThrownBy(() -> received.getBody(byte[].class)).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> received.setText("b")).isInstanceOf(MessageNotWriteableException.class);
        received.clearBody();
        assertThat(received.getText()).isNull();
        received.setText("");
        assertThat(deliver(received, TextMessage.class).getText()).isEmpty();
        assertThat(deliver(message, TextMessage.class).getText()).isEqualTo("changed");
        assertThat(received.getIntProperty("n")).isEqualTo(1);
    }

    @Test
    void aMessageWithNoBodyGivesNullForAnyTypeUnlessItIsAStream() throws Exception {
        for (Message empty : List.of(
                JmsMessages.plain(),
                JmsMessages.text(),
                JmsMessages.bytes(),
                JmsMessages.map(),
                JmsMessages.object())) {
            Message received = deliver(empty, WaybillMessage.class);
            assertThat(received).hasSameClassAs(empty);
            assertThat(received.isBodyAssignableTo(Thread.class)).isTrue();
            assertThat(received.getBody(Thread.class)).isNull();
        }
        assertThat(JmsMessages.stream().isBodyAssignableTo(Object.class)).isFalse();
        assertThatThrownBy(() -> JmsMessages.stream().getBody(Object.class)).isInstanceOf(MessageFormatException.class);
    }

    @Test
    void halfASurrogatePairIsRefusedRatherThanChanged() throws Exception {
        TextMessage text = JmsMessages.text();
        text.setText("\ud83d");
        MapMessage map = JmsMessages.map();
        map.setString("s", "\ud83d");
        StreamMessage stream = JmsMessages.stream();
        stream.writeString("\ud83d");

        for (Message message : List.of(text, map, stream)) {
            assertThatThrownBy(() -> send(message))
                    .isInstanceOf(MessageFormatException.class)
                    .hasMessageContaining("surrogate");
            assertThat(message.getJMSMessageID()).isNull();
        }
    }

    @Test
    void acknowledgeAndNotNowReachTheDelivery() throws Exception {
        List<String> calls = new ArrayList<>();
        Message received = JmsMessages.fromEngine(send(JmsMessages.plain()), 1, Map.of(), new Receipt() {
            @Override
            public void acknowledge() {
                calls.add("acknowledged");
            }

            @Override
            public void notNow(String reason) {
                calls.add(reason);
            }
        });

        WaybillMessage.of(received).notNow("host down");
        received.acknowledge();
        assertThat(calls).containsExactly("host down", "acknowledged");
        assertThatThrownBy(() -> WaybillMessage.of(JmsMessages.text()).notNow("x"))
                .isInstanceOf(jakarta.jms.IllegalStateException.class);
    }

    @Test
    void anotherProvidersMessageIsSentWholeAndHasItsHeadersSet() throws Exception {
        TextMessage text = JmsMessages.text();
        text.setText("hello");
        BytesMessage bytes = JmsMessages.bytes();
        bytes.writeBytes(new byte[20_000]);
        bytes.writeInt(5);
        MapMessage map = JmsMessages.map();
        map.setChar("c", 'c');
        StreamMessage stream = JmsMessages.stream();
        stream.writeObject(null);
        stream.writeBytes(new byte[] {1});
        ObjectMessage object = JmsMessages.object();
        object.setObject(42L);

        for (Message original : List.of(JmsMessages.plain(), text, bytes, map, stream, object)) {
            original.setJMSCorrelationID("c");
            ((JmsMessage) original).properties().setWithAnyName("content-type", "text/plain");
            Message foreign = disguise(original);

            var sent = send(foreign);

            assertHasSendHeaders(foreign);
            assertThat(sent).usingRecursiveComparison().isEqualTo(send(original));
        }
    }

    @Test
    void aDestinationMustBeWaybillsAndHaveAName() throws Exception {
        Queue foreign = () -> "orders";
        for (Destination bad : Arrays.asList(null, new WaybillQueue(), new WaybillTopic(" "), foreign)) {
            assertThatThrownBy(() -> Destinations.toAddress(bad)).isInstanceOf(InvalidDestinationException.class);
        }
        Message message = JmsMessages.plain();
        message.setJMSReplyTo(foreign);
        assertThatThrownBy(() -> send(message))
                .isInstanceOf(InvalidDestinationException.class)
                .hasMessageContaining("JMSReplyTo");
        assertThat(new WaybillQueue(" a ")).isEqualTo(new WaybillQueue("a")).isNotEqualTo(new WaybillTopic("a"));
    }

    /** Hides everything but the JMS interface. Byte correlation ids stay unsupported. */
    private static Message disguise(Message message) {
        Class<?> api = Stream.<Class<?>>of(
                        TextMessage.class,
                        BytesMessage.class,
                        MapMessage.class,
                        StreamMessage.class,
                        ObjectMessage.class)
                .filter(type -> type.isInstance(message))
                .findFirst()
                .orElse(Message.class);
        return (Message) Proxy.newProxyInstance(
                api.getClassLoader(), new Class<?>[] {api}, (proxy, method, arguments) -> {
                    // JMS lets a provider do without these.
                    if (method.getName().endsWith("CorrelationIDAsBytes")) {
                        throw new UnsupportedOperationException();
                    }
                    try {
                        return method.invoke(message, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    private static void assertHasSendHeaders(Message message) throws JMSException {
        assertThat(new SendHeaders(
                        message.getJMSMessageID(),
                        message.getJMSDestination(),
                        message.getJMSTimestamp(),
                        message.getJMSDeliveryTime(),
                        message.getJMSExpiration(),
                        message.getJMSPriority(),
                        message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT))
                .isEqualTo(Trips.HEADERS);
    }

    private static List<Object> names(Message message) throws JMSException {
        Enumeration<?> names = message.getPropertyNames();
        return new ArrayList<>(Collections.list(names));
    }
}
