package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(EachStore.TAG)
class StoreAndForwardTest extends NetworkTestBase {
    private static final String ORDERS = "orders@central";

    private TestNode laptop;
    private TestNode central;

    @BeforeEach
    void join() throws IOException {
        laptop = node("laptop");
        central = node("central");
        laptop.calls(central);
        central.opens("orders", laptop);
    }

    @Test
    void whatIsSentOfflineArrivesOnceAndInOrderAfterARestart() throws Exception {
        central.stop();
        laptop.send(ORDERS, numbers(0, 1200));
        laptop.stop();
        laptop.start();
        eventually().until(() -> laptop.outgoing(ORDERS).lastError().contains("503"));
        assertThat(laptop.outgoing(ORDERS).state()).isEqualTo(State.NO_ROUTE);
        laptop.send("orders@ Central ", numbers(1200, 1300));

        central.start();

        laptop.awaitState(ORDERS, State.IDLE);
        assertThat(central.awaitTexts("orders", 1300)).containsExactly(numbers(0, 1300));
        assertThat(central.awaitMessages("orders", 1).get(0).getStringProperty("JMSXUserID"))
                .isEqualTo("system:owner@laptop");
    }

    @Test
    void aLostAnswerDoublesNothing() {
        laptop.send(ORDERS, "0");
        laptop.awaitState(ORDERS, State.IDLE);
        central.mute = true;
        laptop.send(ORDERS, "1");
        laptop.awaitState(ORDERS, State.NO_ROUTE);
        laptop.send(ORDERS, "2");

        central.mute = false;

        laptop.awaitState(ORDERS, State.IDLE);
        assertThat(central.awaitTexts("orders", 3)).containsExactly("0", "1", "2");
    }

    @Test
    void aRefusalComesBackAsADeadLetterAndAReceipt() throws Exception {
        central.waybill().declareQueue("secret", QueueSettings.defaults());
        // With no right, an absent queue would answer as a hidden one does.
        central.waybill().acls().add("absent", AclEntry.allowing("*@laptop", Right.SEND));
        for (String queue : List.of("secret", "absent")) {
            laptop.send(
                    queue + "@central",
                    options -> options.setProperty(Options.ADMINISTRATION_QUEUE, queue + ".receipts")
                            .setProperty(Options.RECEIPTS, "all"),
                    queue);
        }

        assertThat(Receipts.kindOf(laptop.awaitMessages("secret.receipts", 1).get(0)))
                .contains(Receipts.Kind.ACCESS_DENIED);
        assertThat(Receipts.kindOf(laptop.awaitMessages("absent.receipts", 1).get(0)))
                .contains(Receipts.Kind.BAD_DESTINATION_QUEUE);
        for (Message letter : laptop.awaitMessages(DEAD, 2)) {
            assertThat(letter.getStringProperty(DeadLetters.REASON)).isEqualTo("REFUSED");
            assertThat(letter.getStringProperty(DeadLetters.ORIGIN)).isEqualTo(TestNode.textOf(letter) + "@central");
        }
        assertThat(central.waybill().depth("secret")).isZero();

        central.opens("secret", laptop);
        central.opens("absent", laptop);
        assertThat(laptop.waybill().replay(DEAD, null)).isEqualTo(2);
        assertThat(central.awaitTexts("secret", 1)).containsExactly("secret");
        assertThat(central.awaitTexts("absent", 1)).containsExactly("absent");
    }

    @Test
    void aMessageTooLargeForAProxyDelaysOnlyItsOwnQueueAndStillCounts() {
        central.opens("large", laptop);
        central.longestRequest = 100_000;
        laptop.send("large@central", "x".repeat(200_000));
        eventually().until(() -> laptop.outgoing("large@central").inTransit() == 1);
        laptop.send(ORDERS, "past");

        assertThat(central.awaitTexts("orders", 1)).containsExactly("past");
        assertThat(laptop.waybill().depth("large@central")).isEqualTo(1);

        central.longestRequest = Integer.MAX_VALUE;
        assertThat(central.awaitTexts("large", 1).get(0)).hasSize(200_000);
    }

    @Test
    void aFullQueueDelaysOnlyItsOwn() {
        central.opens("small", QueueSettings.defaults().withMaxBytes(1000), laptop);
        laptop.send("small@central", numbers(0, 30));
        assertThat(laptop.awaitState("small@central", State.HELD_UP).name()).isEqualTo("small@central");
        laptop.send(ORDERS, "past");
        assertThat(central.awaitTexts("orders", 1)).containsExactly("past");
        assertThat(central.waybill().depth("small")).isBetween(1L, 29L);
        eventually().until(() -> laptop.outgoing("small@central").lastError().contains("quota"));

        central.waybill().configure("small", QueueSettings.defaults().withMaxBytes(Quantities.UNLIMITED));

        assertThat(central.awaitTexts("small", 30)).containsExactly(numbers(0, 30));
        assertThat(laptop.waybill().depth(DEAD)).isZero();
    }

    @Test
    void aReplyAndReceiptsFindTheirWayBackToANodeThatCannotBeCalled() throws Exception {
        try (JMSContext asking = laptop.context();
                JMSContext answering = central.context()) {
            Destination replies = asking.createTemporaryQueue();
            asking.createProducer()
                    .setJMSReplyTo(replies)
                    .setProperty(Options.ADMINISTRATION_QUEUE, "receipts")
                    .setProperty(Options.RECEIPTS, "all")
                    .send(asking.createQueue(ORDERS), "ask");

            Message request =
                    answering.createConsumer(answering.createQueue("orders")).receive(TestNode.PATIENCE.toMillis());
            answering.createProducer().send(request.getJMSReplyTo(), "answer");

            assertThat(asking.createConsumer(replies).receiveBody(String.class, TestNode.PATIENCE.toMillis()))
                    .isEqualTo("answer");
            List<Message> receipts = laptop.awaitMessages("receipts", 2);
            assertThat(receipts)
                    .map(one -> Receipts.kindOf(one).orElseThrow())
                    .containsExactlyInAnyOrder(Receipts.Kind.REACH_QUEUE, Receipts.Kind.RECEIVE);
            assertThat(receipts).map(Message::getJMSCorrelationID).containsOnly(request.getJMSMessageID());
            assertThat(receipts).map(Message::getJMSReplyTo).containsOnly(asking.createQueue(ORDERS));
        }
    }
}
