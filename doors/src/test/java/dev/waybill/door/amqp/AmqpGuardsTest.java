package dev.waybill.door.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.Node;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmqpGuardsTest extends AmqpTestBase {
    private static final byte[] SASL_HEADER = {'A', 'M', 'Q', 'P', 3, 1, 0, 0};
    private static final byte[] AMQP_HEADER = {'A', 'M', 'Q', 'P', 0, 1, 0, 0};

    @Test
    void onlyARightPasswordOrTokenSignsIn() {
        String url = "amqp://127.0.0.1:" + port;
        String token = node.waybill()
                .users()
                .issueToken("ann", "amqp", Duration.ofDays(1))
                .secret();
        JMSContext remote = connectTo(url, " Ann", token, JMSContext.AUTO_ACKNOWLEDGE);
        remote.createProducer().send(remote.createQueue("orders"), "a");
        assertThat(node.texts("orders")).containsExactly("a");

        for (String[] wrong : new String[][] {{"ann", "wrong"}, {"bob", token}, {null, null}}) {
            assertThatThrownBy(() -> connectTo(url, wrong[0], wrong[1], JMSContext.AUTO_ACKNOWLEDGE))
                    .isInstanceOf(JMSSecurityRuntimeException.class);
        }
    }

    @Test
    void theAclDecidesEachUse() {
        node.queue("secret", "ann");
        node.send("secret", "a");
        JMSContext remote = connect();
        jakarta.jms.Queue secret = remote.createQueue("secret");

        assertThatThrownBy(() -> remote.createProducer().send(secret, "b"))
                .isInstanceOf(JMSSecurityRuntimeException.class);
        assertThatThrownBy(() -> remote.createConsumer(secret)).isInstanceOf(JMSSecurityRuntimeException.class);
        assertThatThrownBy(() -> remote.createBrowser(secret).getEnumeration())
                .isInstanceOf(JMSSecurityException.class);
        assertThatThrownBy(() -> remote.createProducer().send(remote.createQueue("new"), "c"))
                .isInstanceOf(JMSSecurityRuntimeException.class);
        assertThat(node.texts("secret")).containsExactly("a");
        assertThat(node.door().lastError()).contains("ann at 127.0.0.1");
    }

    @Test
    void aRevokedRightEndsAnOpenConsumer() {
        JMSContext remote = connect();
        JMSConsumer consumer = remote.createConsumer(remote.createQueue("orders"));
        node.waybill().acls().remove("orders", "ann", Set.of(Right.RECEIVE));
        node.send("orders", "a");

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 300; i++) {
                        assertThat(consumer.receive(100)).isNull();
                    }
                })
                .isInstanceOf(JMSRuntimeException.class);
        assertThat(node.texts("orders")).containsExactly("a");
    }

    @Test
    void anOversizedFrameIsRefusedByItsFirstBytes() throws IOException {
        assertThat(answerTo(SASL_HEADER, frameHead(100_000_000, 1))).isNotEmpty();
        assertThat(node.door().lastError()).contains("100000000", "larger than");

        byte[] open = {0, 0x53, 0x10, (byte) 0xC0, 4, 1, (byte) 0xA1, 1, 'c'};

        byte[] answer = answerTo(
                SASL_HEADER,
                signInFrame(),
                AMQP_HEADER,
                frameHead(8 + open.length, 0),
                open,
                frameHead(Client.MAX_FRAME_BYTES + 1, 0));
        assertThat(new String(answer, UTF_8)).contains("Waybill");
        assertThat(node.door().lastError()).contains("ann at", "" + (Client.MAX_FRAME_BYTES + 1), "larger than");
    }

    /** A container id that is a number, none at all, and a list that is cut short. */
    @ParameterizedTest
    @ValueSource(strings = {"005310c003015407", "00531045", "005310c00901a1"})
    void anOpenThatCannotBeDecodedIsAnsweredWithAClose(String hex) throws IOException {
        byte[] open = HexFormat.of().parseHex(hex);

        byte[] answer = answerTo(SASL_HEADER, signInFrame(), AMQP_HEADER, frameHead(8 + open.length, 0), open);

        int header = new String(answer, ISO_8859_1).indexOf(new String(AMQP_HEADER, ISO_8859_1));
        Engine reader = EngineFactory.PROTON.createNonSaslEngine().outputConsumer(ProtonBuffer::close);
        Connection connection = reader.start().open();
        reader.ingest(ProtonBufferAllocator.defaultAllocator().copy(answer, header, answer.length - header));
        assertThat(connection.isRemotelyClosed()).isTrue();
        assertThat(connection.getRemoteProperties()).containsEntry(Words.OPEN_FAILED, true);
        assertThat(connection.getRemoteCondition().getCondition()).isEqualTo(AmqpError.DECODE_ERROR);
        assertThat(node.door().lastError()).contains("ann at 127.0.0.1");
    }

    @Test
    void noFrameAnswersAWrongHeaderAfterSigningIn() throws IOException {
        byte[] answer = answerTo(SASL_HEADER, signInFrame(), "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));

        assertThat(new String(answer, ISO_8859_1)).doesNotContain(AmqpError.DECODE_ERROR.toString());
    }

    @Test
    void aClientThatSkipsSaslOrSpeaksAnotherProtocolIsToldWhatIsSpoken() throws IOException {
        assertThat(answerTo(AMQP_HEADER)).startsWith(SASL_HEADER);
        answerTo("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        assertThat(node.door().lastError()).contains("A client at 127.0.0.1");
    }

    @Test
    void aMessagePastTheLimitIsRefusedAndTheConnectionGoesOn() throws JMSException {
        JMSContext remote = connect();
        assertThatThrownBy(() ->
                        remote.createProducer().send(remote.createQueue("orders"), new byte[Inlet.MAX_MESSAGE_BYTES]))
                .hasMessageContaining("64 MiB");

        JMSContext next = remote.createContext(JMSContext.AUTO_ACKNOWLEDGE);
        next.createProducer().send(next.createQueue("orders"), "small");
        assertThat(node.texts("orders")).containsExactly("small");
    }

    @Test
    void connectionsPastTheLimitAreRefused() {
        node.restartWith(Map.of("waybill.amqp.max.connections", "1"));
        JMSContext first = connect();
        first.start();

        assertThatThrownBy(this::connect).isInstanceOf(JMSRuntimeException.class);
        assertThat(node.door().state()).isEqualTo(DoorStatus.State.FAILING);
        assertThat(node.door().lastError()).contains("WAYBILL_AMQP_MAX_CONNECTIONS");
        first.close();
        Node.eventually().until(() -> node.door().state() == DoorStatus.State.WORKING);
    }

    @Test
    void withACertificateItSpeaksOnlyTls() throws Exception {
        Path keys = Node.keysIn(folder);
        node.restartWith(Map.of(
                "waybill.tls.certificate", keys.toString(),
                "waybill.tls.password.file",
                        Files.writeString(folder.resolve("password"), "changeit\n")
                                .toString()));

        JMSContext remote = connectTo(
                "amqps://127.0.0.1:%d?transport.trustStoreLocation=%s&transport.trustStorePassword=changeit"
                        .formatted(port, keys),
                "ann",
                Node.PASSWORD,
                JMSContext.AUTO_ACKNOWLEDGE);
        remote.createProducer().send(remote.createQueue("orders"), "a");

        assertThat(receive(remote.createConsumer(remote.createQueue("orders")), 1))
                .containsExactly("a");
        assertThat(node.door().name()).startsWith("amqps://");
        assertThatThrownBy(this::connect).isInstanceOf(JMSRuntimeException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "waybill.amqp.bind, 0.0.0.0, clear text",
        "waybill.amqp.bind, 5672, WAYBILL_AMQP_BIND must be an address",
        "waybill.amqp.port, 70000, WAYBILL_AMQP_PORT needs a whole number",
        "waybill.amqp.idle.timeout, 60, WAYBILL_AMQP_IDLE_TIMEOUT needs"
    })
    void aWrongSettingStopsTheStartAndFreesTheStore(String name, String value, String error) {
        assertThatThrownBy(() -> node.restartWith(Map.of(name, value))).hasMessageContaining(error);

        node.restartWith(Map.of("waybill.amqp.port", ""));
        assertThat(node.waybill().operator().doors()).isEmpty();
    }

    @Test
    void aPortThatIsTakenStopsTheStart() {
        assertThatThrownBy(() -> new Node(folder.resolve("second"), Map.of("waybill.amqp.port", "" + port)))
                .hasMessageContaining("Cannot listen for AMQP on port " + port);
    }

    private static byte[] signInFrame() {
        byte[] credentials = ("\0ann\0" + Node.PASSWORD).getBytes(UTF_8);
        var signIn = new ByteArrayOutputStream();
        signIn.writeBytes(new byte[] {0, 0x53, 0x41, (byte) 0xC0, (byte) (credentials.length + 10), 2, (byte) 0xA3, 5});
        signIn.writeBytes("PLAIN".getBytes(UTF_8));
        signIn.writeBytes(new byte[] {(byte) 0xA0, (byte) credentials.length});
        signIn.writeBytes(credentials);
        return ByteBuffer.allocate(8 + signIn.size())
                .put(frameHead(8 + signIn.size(), 1))
                .put(signIn.toByteArray())
                .array();
    }

    private static byte[] frameHead(int size, int type) {
        return ByteBuffer.allocate(8)
                .putInt(size)
                .put((byte) 2)
                .put((byte) type)
                .array();
    }

    /** Reads until the server hangs up, which it must do long before it would give up on the handshake. */
    private byte[] answerTo(byte[]... parts) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(8000);
            for (byte[] part : parts) {
                socket.getOutputStream().write(part);
            }
            return socket.getInputStream().readAllBytes();
        }
    }
}
