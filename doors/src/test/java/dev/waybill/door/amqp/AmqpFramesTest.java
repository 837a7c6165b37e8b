package dev.waybill.door.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.door.Node;
import dev.waybill.security.Principal;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.engine.Endpoint;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.engine.impl.ProtonDeliveryTagGenerator;
import org.apache.qpid.protonj2.engine.sasl.SaslClientContext;
import org.apache.qpid.protonj2.engine.sasl.SaslClientListener;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no JMS client does. The protocol engine's frames go out together, when the test next waits. */
class AmqpFramesTest extends AmqpTestBase {
    private final Engine protocol = EngineFactory.PROTON.createEngine();
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private Socket socket;
    private Session session;

    @BeforeEach
    void signIn() throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) PATIENCE);
        protocol.outputConsumer(bytes -> unsent.writeBytes(ProtonBufferUtils.toByteArray(bytes)));
        protocol.saslDriver().client().setListener(new SaslClientListener() {
            @Override
            public void handleSaslMechanisms(SaslClientContext context, Symbol[] mechanisms) {
                context.sendChosenMechanism(mechanisms[0], null, buffer(("\0ann\0" + Node.PASSWORD).getBytes(UTF_8)));
            }

            @Override
            public void handleSaslChallenge(SaslClientContext context, ProtonBuffer challenge) {}

            @Override
            public void handleSaslOutcome(SaslClientContext context, SaslOutcome outcome, ProtonBuffer more) {}
        });
        session = protocol.start().setContainerId("frames").open().session().open();
        until(session::isRemotelyOpen);
    }

    @AfterEach
    void hangUp() throws IOException {
        socket.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"link", "session", "connection"})
    void anEndInTheSameWriteAsSendsKeepsThemAndIsAnswered(String what) throws IOException {
        Sender sender = sender("orders");
        for (int i = 0; i < 150; i++) {
            sender.next().writeBytes(encoded("m" + i));
        }
        Endpoint<?> ended = Map.<String, Endpoint<?>>of(
                        "link", sender, "session", session, "connection", protocol.connection())
                .get(what);
        ended.close();

        until(ended::isRemotelyClosed);
        assertThat(ended.getRemoteCondition()).isNull();
        assertThat(node.texts("orders")).isEqualTo(Node.numbered("m", 150));
        assertThat(node.door().lastError()).isNull();
    }

    @Test
    void aTransactionWithAHalfSentMessageRollsBack() throws IOException {
        Sender orders = sender("orders");
        Sender coordinator = open(session.sender("coordinator").setTarget(new Coordinator()));
        Binary id = ((Declared) ask(coordinator, new Declare())).getTxnId();
        orders.next().disposition(new TransactionalState().setTxnId(id)).writeBytes(encoded("whole"));
        orders.next().disposition(new TransactionalState().setTxnId(id)).streamBytes(encoded("half"), false);

        DeliveryState outcome = ask(coordinator, new Discharge().setTxnId(id));

        assertThat(((Rejected) outcome).getError().getCondition()).isEqualTo(TransactionErrors.TRANSACTION_ROLLBACK);
        assertThat(node.texts("orders")).isEmpty();
    }

    @Test
    void aMessageTooLargeForAReceiverIsPassedOverAndKept() throws IOException {
        node.send("orders", "x".repeat(5000), "small");
        Receiver receiver = session.receiver("small")
                .setSource(new Source().setAddress("orders"))
                .setTarget(new Target())
                .setMaxMessageSize(UnsignedLong.valueOf(2000))
                .open()
                .addCredit(2);
        until(receiver::hasUnsettled);
        receiver.disposition(any -> true, Accepted.getInstance(), false).close();
        until(receiver::isRemotelyClosed);

        assertThat(receiver.getRemoteCondition()).isNull();
        assertThat(node.texts("orders")).containsExactly("x".repeat(5000));
    }

    @Test
    void aCharacterBeyondSixteenBitsIsKept() throws Exception {
        OutgoingDelivery sent = sender("orders").next();
        sent.writeBytes(buffer(HexFormat.of().parseHex("005377c10902a10161730001f600")));
        until(sent::isRemotelySettled);

        assertThat(((MapMessage) node.messages("orders").get(0)).getObject("a")).isEqualTo("😀");
    }

    @Test
    void aMessageWithNoHeaderIsPersistent() throws Exception {
        OutgoingDelivery sent = sender("orders").next();
        sent.writeBytes(encoded("bare"));
        until(sent::isRemotelySettled);

        assertThat(node.messages("orders").get(0).getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    }

    @Test
    void oneUserCannotTakeTheWholeBudget() {
        var budget = new Budget(100);
        budget.take(Principal.user("bob"), 75);

        assertThatThrownBy(() -> budget.take(Principal.user("bob"), 1)).hasMessageContaining("share");
        budget.take(Principal.user("ann"), 25);
        assertThatThrownBy(() -> budget.take(Principal.user("eve"), 1)).hasMessageContaining("share");
        budget.giveBack(Principal.user("bob"), 75);
        budget.take(Principal.user("eve"), 75);
    }

    private Sender sender(String address) throws IOException {
        return open(session.sender(address).setTarget(new Target().setAddress(address)));
    }

    private Sender open(Sender sender) throws IOException {
        sender.setSource(new Source())
                .setDeliveryTagGenerator(ProtonDeliveryTagGenerator.BUILTIN.SEQUENTIAL.createGenerator())
                .open();
        until(sender::isSendable);
        return sender;
    }

    private DeliveryState ask(Sender coordinator, Object command) throws IOException {
        OutgoingDelivery sent = coordinator.next().writeBytes(encoded(command));
        until(sent::isRemotelySettled);
        return sent.getRemoteState();
    }

    private void until(BooleanSupplier done) throws IOException {
        byte[] chunk = new byte[1 << 16];
        while (!done.getAsBoolean()) {
            unsent.writeTo(socket.getOutputStream());
            unsent.reset();
            int length = socket.getInputStream().read(chunk);
            assertThat(length).as("bytes before the server hung up").isPositive();
            protocol.ingest(buffer(Arrays.copyOf(chunk, length)));
        }
    }

    private static ProtonBuffer encoded(Object value) {
        ProtonBuffer out = ProtonBufferAllocator.defaultAllocator().allocate();
        var encoder = CodecFactory.getDefaultEncoder();
        encoder.writeObject(out, encoder.newEncoderState(), new AmqpValue<>(value));
        return out;
    }

    private static ProtonBuffer buffer(byte[] bytes) {
        return ProtonBufferAllocator.defaultAllocator().copy(bytes);
    }
}
