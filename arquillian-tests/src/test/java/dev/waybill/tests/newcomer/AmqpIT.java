package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.tests.samples.echo.Echo;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The page's example, and then two real clients with an MDB. */
class AmqpIT {
    private static final String PASSWORD = "a long password for ann";
    private static final int PORT = Workspace.freePort();

    private static DoorPage page;

    @BeforeAll
    static void followThePage() throws IOException {
        page = new DoorPage("docs/amqp.md", Map.of("5672", "" + PORT));
        page.serve("--deploy "
                + Workspace.export(
                        ShrinkWrap.create(WebArchive.class, "echo.war").addClass(Echo.class)));
        page.follow();
        page.run("""
                waybill acl allow echo ann send
                waybill queue create secret
                waybill topic create news
                waybill acl allow news ann send receive
                """);
    }

    @AfterAll
    static void stop() {
        page.close();
    }

    @Test
    void pythonExchangesEveryBodyTypeAndIsRefusedByTheAcl() {
        Path script = Path.of("src/test/resources/amqp_client.py").toAbsolutePath();

        assertThat(page.run("python3 '%s' amqp://127.0.0.1:%d '%s'".formatted(script, PORT, PASSWORD)))
                .isEqualTo("""
                        text 'Gr\\xfc\\xdfe'
                        bytes b'\\x00\\xff'
                        bytes b'\\x01'
                        text '{"a":1}'
                        map {'a': short(200), 'b': 's', 'c': None}
                        stream [1, 'two', 3.0, True, None, b'x']
                        object b'\\xac\\xed\\x00\\x05t\\x00\\x02hi'
                        none None
                        amqp:invalid-field INVALID_MESSAGE
                        amqp:invalid-field INVALID_MESSAGE
                        amqp:unauthorized-access
                        amqp:unauthorized-access
                        size 2
                        """);
    }

    @Test
    void qpidJmsExchangesEveryBodyTypeAndIsRefusedByTheAcl() throws JMSException {
        try (JMSContext jms = new JmsConnectionFactory("amqp://127.0.0.1:" + PORT).createContext("ann", PASSWORD)) {
            BytesMessage bytes = jms.createBytesMessage();
            bytes.writeInt(7);
            MapMessage map = jms.createMapMessage();
            map.setDouble("price", 2.5);
            StreamMessage stream = jms.createStreamMessage();
            stream.writeChar('é');

            assertThat(ask(jms, jms.createTextMessage("Grüße"), "text").getBody(String.class))
                    .isEqualTo("Grüße");
            assertThat(((BytesMessage) ask(jms, bytes, "bytes")).readInt()).isEqualTo(7);
            assertThat(((MapMessage) ask(jms, map, "map")).getObject("price")).isEqualTo(2.5);
            assertThat(((StreamMessage) ask(jms, stream, "stream")).readObject())
                    .isEqualTo('é');
            assertThat(ask(jms, jms.createObjectMessage(7L), "object").getBody(Long.class))
                    .isEqualTo(7);
            assertThat(ask(jms, jms.createMessage(), "none").getBody(Object.class))
                    .isNull();
            assertThatThrownBy(() -> jms.createProducer().send(jms.createQueue("secret"), "x"))
                    .isInstanceOf(JMSSecurityRuntimeException.class);
            assertThatThrownBy(() -> jms.createConsumer(jms.createQueue("echo")))
                    .isInstanceOf(JMSSecurityRuntimeException.class);
        }
        assertThat(page.run("waybill door list"))
                .contains("WORKING", "Last error of amqp://127.0.0.1:" + PORT, "lacks the right");
    }

    private static Message ask(JMSContext jms, Message request, String type) throws JMSException {
        request.setJMSReplyTo(jms.createTemporaryQueue());
        jms.createProducer().send(jms.createQueue("echo"), request);
        Message reply = jms.createConsumer(request.getJMSReplyTo()).receive(Command.PATIENCE.toMillis());
        assertThat(reply.getJMSType()).isEqualTo(type);
        assertThat(reply.getJMSCorrelationID()).isEqualTo(request.getJMSMessageID());
        return reply;
    }
}
