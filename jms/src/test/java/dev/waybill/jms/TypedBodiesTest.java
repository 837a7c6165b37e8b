package dev.waybill.jms;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.format.BodyFormatter;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.junit.jupiter.api.Test;

class TypedBodiesTest extends EmbeddedTestBase {
    public sealed interface Event {}

    public record Order(int id) implements Event {}

    public record Refund(int id) implements Event {}

    private static final BodyFormatter<Event> JSON = BodyFormatter.json(Event.class);
    private static final BodyFormatter<Event> XML = BodyFormatter.xml(Event.class);

    @Test
    void aSelectorPicksATypeAndItsValueSurvivesARestart() throws JMSException {
        var producer = session.createProducer(ORDERS);
        producer.send(JSON.write(session, new Order(1)));
        producer.send(JSON.write(session, new Refund(2)));
        producer.send(XML.write(session, new Refund(3)));
        restart();

        var refunds = session.createConsumer(ORDERS, "JMSType = 'Refund'");
        Message json = refunds.receiveNoWait();
        Message xml = refunds.receiveNoWait();
        assertThat(JSON.read(json)).isEqualTo(new Refund(2));
        assertThat(json.getStringProperty("contentType")).isEqualTo("application/json");
        assertThat(XML.read(xml)).isEqualTo(new Refund(3));
        assertThat(xml.getStringProperty("contentType")).isEqualTo("application/xml");
    }

    @Test
    void aBytesMessageIsReadFromItsStartAndLeftThere() throws JMSException {
        BytesMessage message = (BytesMessage) XML.write(session, new Order(1));
        assertThat(XML.read(message)).isEqualTo(new Order(1));
        assertThat(message.readByte()).isEqualTo((byte) '<');
        assertThat(XML.read(message)).isEqualTo(new Order(1));
    }

    @Test
    void eitherFormatMayComeInEitherKindOfMessage() throws JMSException {
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes("{\"id\": 1}".getBytes(UTF_16));

        assertThat(BodyFormatter.json(Order.class).read(bytes)).isEqualTo(new Order(1));
        assertThat(XML.read(session.createTextMessage("\uFEFF<Order><Id>1</Id></Order>")))
                .isEqualTo(new Order(1));
    }

    @Test
    void aJsonBodysTypeIsNeverGuessed() throws JMSException {
        Message message = session.createTextMessage("{\"id\": 1}");
        assertThatThrownBy(() -> JSON.read(message))
                .hasMessageContaining("no JMSType")
                .hasMessageContaining("Order, Refund");

        message.setJMSType(" refund ");
        assertThat(JSON.read(message)).isEqualTo(new Refund(1));
        assertThatThrownBy(() -> BodyFormatter.json(Order.class).read(message)).hasMessageContaining("is not one");

        message.setJMSType(Refund.class.getName());
        assertThatThrownBy(() -> JSON.read(message)).hasMessageContaining("is not one");
    }

    @Test
    void otherMessagesAreRefusedWithTheCause() {
        assertThatThrownBy(() -> JSON.read(session.createObjectMessage("a"))).hasMessageContaining("neither a text");
        assertThatThrownBy(() -> JSON.read(session.createTextMessage())).hasMessageContaining("empty");
        assertThatThrownBy(() -> XML.read(session.createBytesMessage())).hasMessageContaining("empty");
        assertThatThrownBy(() -> JSON.withMaxBytes(3).read(session.createTextMessage("éé")))
                .hasMessageContaining("4 bytes");
    }
}
