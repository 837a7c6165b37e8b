package dev.waybill.door.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Options;
import dev.waybill.api.admin.Keys;
import dev.waybill.door.Node;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case goes from Qpid JMS to Waybill's own JMS, and back. */
class AmqpMessagesTest extends AmqpTestBase {
    private static final List<Object> VALUES = Arrays.asList(
            true, (byte) -1, (short) 2, 'é', 4, 5L, 6.5f, 7.5, "eight 😀", new byte[] {9}, new byte[0], null);

    private interface Maker {
        Message make(JMSContext jms) throws JMSException;
    }

    private interface Check {
        void check(Message message) throws JMSException;
    }

    @Test
    void everyBodyTypeCrossesBothWays() throws JMSException {
        bothWays(
                jms -> jms.createTextMessage("Grüße 😀"),
                got -> assertThat(((TextMessage) got).getText()).isEqualTo("Grüße 😀"));
        bothWays(
                jms -> jms.createTextMessage(""),
                got -> assertThat(((TextMessage) got).getText()).isEmpty());
        bothWays(
                JMSContext::createTextMessage,
                got -> assertThat(((TextMessage) got).getText()).isNull());
        bothWays(
                JMSContext::createMessage,
                got -> assertThat(got).isNotInstanceOfAny(TextMessage.class, BytesMessage.class, MapMessage.class));
        bothWays(
                JMSContext::createBytesMessage,
                got -> assertThat(((BytesMessage) got).getBodyLength()).isZero());
        bothWays(
                JMSContext::createMapMessage,
                got -> assertThat(((MapMessage) got).getMapNames().hasMoreElements())
                        .isFalse());
        bothWays(
                JMSContext::createStreamMessage,
                got -> assertThatThrownBy(((StreamMessage) got)::readObject).isInstanceOf(MessageEOFException.class));
        bothWays(
                JMSContext::createObjectMessage,
                got -> assertThat(((ObjectMessage) got).getObject()).isNull());
        bothWays(
                jms -> jms.createObjectMessage("an object"),
                got -> assertThat(((ObjectMessage) got).getObject()).isEqualTo("an object"));
        bothWays(
                jms -> {
                    MapMessage map = jms.createMapMessage();
                    for (int i = 0; i < VALUES.size(); i++) {
                        map.setObject("v" + i, VALUES.get(i));
                    }
                    return map;
                },
                got -> {
                    for (int i = 0; i < VALUES.size(); i++) {
                        assertThat(((MapMessage) got).getObject("v" + i)).isEqualTo(VALUES.get(i));
                    }
                });
        bothWays(
                jms -> {
                    StreamMessage stream = jms.createStreamMessage();
                    for (Object value : VALUES) {
                        stream.writeObject(value);
                    }
                    return stream;
                },
                got -> {
                    for (Object value : VALUES) {
                        assertThat(((StreamMessage) got).readObject()).isEqualTo(value);
                    }
                });
    }

    @Test
    void aBodyOfManyFramesArrivesWhole() throws JMSException {
        byte[] large = new byte[5_000_001];
        new Random(1).nextBytes(large);
        bothWays(
                jms -> {
                    BytesMessage bytes = jms.createBytesMessage();
                    bytes.writeBytes(large);
                    return bytes;
                },
                got -> assertThat(Arrays.equals(got.getBody(byte[].class), large))
                        .isTrue());
    }

    @Test
    void headersAndPropertiesCrossBothWays() throws JMSException {
        List<Object> values = Arrays.asList(true, (byte) 1, (short) 2, 3, 4L, 5f, 6.0, "seven");
        bothWays(
                jms -> {
                    Message message = jms.createMessage();
                    message.setJMSType("order");
                    message.setJMSCorrelationID("case 7");
                    message.setJMSReplyTo(jms.createTopic("news"));
                    message.setStringProperty("JMSXGroupID", "g");
                    message.setIntProperty("JMSXGroupSeq", 3);
                    for (int i = 0; i < values.size(); i++) {
                        message.setObjectProperty("p" + i, values.get(i));
                    }
                    return message;
                },
                got -> {
                    assertThat(got.getJMSType()).isEqualTo("order");
                    assertThat(got.getJMSCorrelationID()).isEqualTo("case 7");
                    assertThat(((Topic) got.getJMSReplyTo()).getTopicName()).isEqualTo("news");
                    assertThat(((Queue) got.getJMSDestination()).getQueueName()).isEqualTo("orders");
                    assertThat(got.getStringProperty("JMSXGroupID")).isEqualTo("g");
                    assertThat(got.getIntProperty("JMSXGroupSeq")).isEqualTo(3);
                    assertThat(got.getIntProperty("JMSXDeliveryCount")).isEqualTo(1);
                    assertThat(got.getJMSRedelivered()).isFalse();
                    for (int i = 0; i < values.size(); i++) {
                        assertThat(got.getObjectProperty("p" + i)).isEqualTo(values.get(i));
                    }
                });
    }

    @Test
    void aSendsOptionsAreKeptAndItsSenderCannotBeClaimed() throws JMSException {
        JMSContext remote = connect();
        TextMessage sent = remote.createTextMessage("x");
        sent.setStringProperty("JMSXUserID", "admin");
        sent.setStringProperty(Keys.SIGNER, "admin");
        remote.createProducer()
                .setPriority(8)
                .setTimeToLive(600_000)
                .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                .send(remote.createQueue("orders"), sent);
        node.awaitDepth("orders", 1);

        for (Message got : List.of(
                node.messages("orders").get(0),
                remote.createConsumer(remote.createQueue("orders")).receive(PATIENCE))) {
            assertThat(got.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
            assertThat(got.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
            assertThat(got.getJMSExpiration()).isEqualTo(sent.getJMSExpiration());
            assertThat(got.getJMSPriority()).isEqualTo(8);
            assertThat(got.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
            assertThat(got.getStringProperty("JMSXUserID")).isEqualTo("ann");
            assertThat(got.propertyExists(Keys.SIGNER)).isFalse();
        }
    }

    @Test
    void aDelayedMessageIsNotEarly() throws JMSException {
        JMSContext remote = connect();
        Queue orders = remote.createQueue("orders");
        remote.createProducer().setDeliveryDelay(600_000).send(orders, "later");
        remote.createProducer().send(orders, "now");

        JMSConsumer consumer = remote.createConsumer(orders);
        assertThat(receive(consumer, 1)).containsExactly("now");
        assertThat(consumer.receiveNoWait()).isNull();
        Node.eventually().until(() -> node.waybill().depth("orders") == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UUID", "UUID_STRING", "PREFIXED_UUID_STRING", "DEFAULT"})
    void aReplyFindsItsRequestWhateverTheIdsType(String idType) throws JMSException {
        JMSContext remote = connect("jms.messageIDPolicy.messageIDType=" + idType, JMSContext.AUTO_ACKNOWLEDGE);
        Message request = remote.createMessage();
        request.setJMSReplyTo(remote.createTemporaryQueue());
        remote.createProducer().send(remote.createQueue("orders"), request);

        try (JMSContext local = node.context()) {
            Message got = local.createConsumer(local.createQueue("orders")).receive(PATIENCE);
            local.createProducer().setJMSCorrelationID(got.getJMSMessageID()).send(got.getJMSReplyTo(), "done");
        }

        String mine = "JMSCorrelationID = '" + request.getJMSMessageID() + "'";
        Message reply = remote.createConsumer(request.getJMSReplyTo(), mine).receive(PATIENCE);
        // The mapping takes a correlation id with no prefix for the application's own.
        assertThat(reply.getJMSCorrelationID())
                .isEqualTo(request.getJMSMessageID().replace("ID:AMQP_NO_PREFIX:", ""));
    }

    @Test
    void aDuplicateKeyWorksAsItDoesInTheServer() {
        JMSContext remote = connect();
        for (String text : List.of("first", "again")) {
            remote.createProducer().setProperty(Options.DUPLICATE_KEY, "k").send(remote.createQueue("orders"), text);
        }
        assertThat(node.texts("orders")).containsExactly("first");
    }

    private void bothWays(Maker maker, Check check) throws JMSException {
        try (JMSContext remote = connect();
                JMSContext local = node.context()) {
            cross(remote, local, maker, check);
            cross(local, remote, maker, check);
        }
    }

    private static void cross(JMSContext from, JMSContext to, Maker maker, Check check) throws JMSException {
        from.createProducer().send(from.createQueue("orders"), maker.make(from));
        try (JMSConsumer consumer = to.createConsumer(to.createQueue("orders"))) {
            check.check(consumer.receive(PATIENCE));
        }
    }
}
