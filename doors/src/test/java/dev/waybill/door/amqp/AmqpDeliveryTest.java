package dev.waybill.door.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.door.Cable;
import dev.waybill.door.Node;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AmqpDeliveryTest extends AmqpTestBase {
    /** Qpid JMS gives the outcome that this property names. */
    private static final String OUTCOME = "JMS_AMQP_ACK_TYPE";

    @Test
    void moreMessagesThanAnyCreditKeepTheirOrder() {
        List<String> texts = Node.numbered("m", 2500);
        JMSContext remote = connect("jms.forceAsyncSend=true", JMSContext.AUTO_ACKNOWLEDGE);
        Queue orders = remote.createQueue("orders");
        texts.forEach(text -> remote.createProducer().send(orders, text));

        assertThat(receive(remote.createConsumer(orders), texts.size())).isEqualTo(texts);
        node.awaitDepth("orders", 0);
        assertThat(node.door().received()).isEqualTo(2500);
        Node.eventually().until(() -> node.door().sent() == 2500);
    }

    @Test
    void aClientIsSentNoMoreThanItsCredit() {
        node.send("orders", "a", "b", "c");
        JMSContext pulling = connect("jms.prefetchPolicy.all=0", JMSContext.AUTO_ACKNOWLEDGE);
        assertThat(receive(pulling.createConsumer(pulling.createQueue("orders")), 1))
                .containsExactly("a");

        JMSContext other = connect();
        assertThat(receive(other.createConsumer(other.createQueue("orders")), 2))
                .containsExactly("b", "c");
    }

    @Test
    void aConsumerWithNoCreditDoesNotSwallowAnothersWakeUp() {
        JMSContext pulling = connect("jms.prefetchPolicy.all=0", JMSContext.AUTO_ACKNOWLEDGE);
        assertThat(pulling.createConsumer(pulling.createQueue("orders")).receive(50))
                .isNull();
        JMSContext other = connect("jms.receiveLocalOnly=true", JMSContext.AUTO_ACKNOWLEDGE);
        JMSConsumer waiting = other.createConsumer(other.createQueue("orders"));

        node.send("orders", "a");

        assertThat(waiting.receiveBody(String.class, 10_000)).isEqualTo("a");
    }

    @Test
    void aSelectorLeavesTheRest() {
        JMSContext remote = connect();
        Queue orders = remote.createQueue("orders");
        for (int size : List.of(1, 20, 3)) {
            remote.createProducer().setProperty("size", size).send(orders, "size " + size);
        }
        JMSConsumer large = remote.createConsumer(orders, "size > 10");

        assertThat(receive(large, 1)).containsExactly("size 20");
        assertThat(large.receiveNoWait()).isNull();
        large.close();
        assertThat(node.texts("orders")).containsExactly("size 1", "size 3");
    }

    @Test
    void aBrowserTakesNothing() throws JMSException {
        node.send("orders", "a", "b");
        JMSContext remote = connect();
        Enumeration<?> all = remote.createBrowser(remote.createQueue("orders")).getEnumeration();

        assertThat(Collections.list(all)).map(one -> Node.textOf((Message) one)).containsExactly("a", "b");
        assertThat(node.messages("orders")).hasSize(2).noneMatch(AmqpDeliveryTest::isRedelivered);
    }

    @Test
    void aVanishedClientsMessagesGoBackAndOnlyTheFirstUsesAnAttempt() throws Exception {
        node.waybill().configure("orders", QueueSettings.defaults().withMaxAttempts(1));
        node.send("orders", "poison", "b", "c");
        try (var cable = new Cable(port)) {
            JMSContext remote =
                    connectTo("amqp://127.0.0.1:" + cable.port(), "ann", Node.PASSWORD, JMSContext.CLIENT_ACKNOWLEDGE);
            receive(remote.createConsumer(remote.createQueue("orders")), 3);
        }

        node.awaitDepth("orders", 2);
        JMSContext next = connect();
        JMSConsumer consumer = next.createConsumer(next.createQueue("orders"));
        Message second = consumer.receive(PATIENCE);
        assertThat(Node.textOf(second)).isEqualTo("b");
        assertThat(second.getJMSRedelivered()).isTrue();
        assertThat(receive(consumer, 1)).containsExactly("c");
        assertThat(deadLetters()).map(Node::textOf).containsExactly("poison");
        assertThat(node.door().lastError()).contains("ann at 127.0.0.1", "has ended");
    }

    @Test
    void aClientThatFallsSilentLosesItsMessagesAndOneThatIsOnlyIdleStays() throws Exception {
        node.restartWith(Map.of("waybill.amqp.idle.timeout", "2s"));
        node.send("orders", "a");
        JMSContext idle = connect();
        idle.start();
        try (var cable = new Cable(port)) {
            JMSContext silent =
                    connectTo("amqp://127.0.0.1:" + cable.port(), "ann", Node.PASSWORD, JMSContext.CLIENT_ACKNOWLEDGE);
            receive(silent.createConsumer(silent.createQueue("orders")), 1);
            cable.frozen = true;

            assertThat(receive(idle.createConsumer(idle.createQueue("orders")), 1))
                    .containsExactly("a");
            assertThat(node.door().lastError()).contains("WAYBILL_AMQP_IDLE_TIMEOUT");
        }
    }

    @Test
    void prefetchAndRestartsUseNoAttempts() {
        node.waybill().configure("orders", QueueSettings.defaults().withMaxAttempts(1));
        List<String> texts = Node.numbered("m", 5);
        node.send("orders", texts);
        List<String> got = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            try (JMSContext brief = connect()) {
                got.addAll(receive(brief.createConsumer(brief.createQueue("orders")), 1));
            }
        }
        JMSContext holding = connect("", JMSContext.CLIENT_ACKNOWLEDGE);
        receive(holding.createConsumer(holding.createQueue("orders")), 2);
        node.restartWith(Map.of());

        JMSContext last = connect();
        got.addAll(receive(last.createConsumer(last.createQueue("orders")), 2));
        assertThat(got).isEqualTo(texts);
    }

    @Test
    void eachOutcomeHasItsEffect() throws JMSException {
        node.waybill().configure("orders", QueueSettings.defaults().withMaxAttempts(2));
        node.send("orders", "a", "b");
        JMSContext remote = connect("jms.prefetchPolicy.all=0", JMSContext.CLIENT_ACKNOWLEDGE);
        JMSConsumer consumer = remote.createConsumer(remote.createQueue("orders"));
        int rejected = 2;
        int released = 3;
        int failed = 4;

        List<String> seen = new ArrayList<>();
        for (int outcome : List.of(released, released, failed, failed, rejected)) {
            Message message = consumer.receive(PATIENCE);
            seen.add(Node.textOf(message) + message.getIntProperty("JMSXDeliveryCount"));
            message.setIntProperty(OUTCOME, outcome);
            message.acknowledge();
        }

        assertThat(seen).containsExactly("a1", "a1", "a1", "a2", "b1");
        Node.eventually().until(() -> deadLetters().size() == 2);
        assertThat(deadLetters())
                .map(dead -> dead.getStringProperty(DeadLetters.REASON))
                .containsExactly("ATTEMPTS_EXHAUSTED", "REJECTED");
    }

    @Test
    void aDeadLetterCanBeReadThoughItsTimeHasPassed() {
        node.queue("late", "ann", Right.RECEIVE);
        node.waybill().configure("orders", QueueSettings.defaults().withDeadLetterQueue("late"));
        try (JMSContext local = node.context()) {
            local.createProducer().setTimeToLive(1).send(local.createQueue("orders"), "stale");
        }
        JMSContext remote = connect();
        assertThat(receive(remote.createConsumer(remote.createQueue("late")), 1))
                .containsExactly("stale");
    }

    @Test
    void aTransactionTakesEffectWholeOrNotAtAll() {
        node.queue("done", "ann", Right.SEND);
        node.send("orders", "a");
        JMSContext remote = connect("", JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = remote.createConsumer(remote.createQueue("orders"));

        remote.createProducer().send(remote.createQueue("done"), "undone " + receive(consumer, 1));
        remote.rollback();
        Message again = consumer.receive(PATIENCE);
        remote.createProducer().send(remote.createQueue("done"), "done " + Node.textOf(again));
        assertThat(node.texts("done")).isEmpty();
        remote.commit();

        assertThat(isRedelivered(again)).isTrue();
        assertThat(node.texts("done")).containsExactly("done a");
        assertThat(node.waybill().depth("orders")).isZero();
    }

    @Test
    void rollbacksUseAttempts() {
        node.waybill().configure("orders", QueueSettings.defaults().withMaxAttempts(2));
        node.send("orders", "poison");
        JMSContext remote = connect("", JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = remote.createConsumer(remote.createQueue("orders"));
        for (int i = 0; i < 2; i++) {
            assertThat(receive(consumer, 1)).containsExactly("poison");
            remote.rollback();
        }
        assertThat(deadLetters()).map(Node::textOf).containsExactly("poison");
    }

    @Test
    void aRefusedSendRollsItsTransactionBack() {
        node.queue("secret", "ann");
        JMSContext remote = connect("", JMSContext.SESSION_TRANSACTED);
        remote.createProducer().send(remote.createQueue("orders"), "half");
        remote.createProducer().send(remote.createQueue("secret"), "other half");

        assertThatThrownBy(remote::commit)
                .isInstanceOf(TransactionRolledBackRuntimeException.class)
                .hasMessageContaining("secret");
        remote.createProducer().send(remote.createQueue("orders"), "next");
        remote.commit();
        assertThat(node.texts("orders")).containsExactly("next");
    }

    @Test
    void aVanishedClientsTransactionRollsBack() throws Exception {
        node.send("orders", "a");
        try (var cable = new Cable(port)) {
            JMSContext remote = connectTo(
                    "amqp://127.0.0.1:" + cable.port() + "?jms.forceSyncSend=true",
                    "ann",
                    Node.PASSWORD,
                    JMSContext.SESSION_TRANSACTED);
            receive(remote.createConsumer(remote.createQueue("orders")), 1);
            remote.createProducer().send(remote.createQueue("orders"), "never");
        }

        JMSContext next = connect();
        JMSConsumer consumer = next.createConsumer(next.createQueue("orders"));
        assertThat(receive(consumer, 1)).containsExactly("a");
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void aFullQueueRefusesAndTheProducerGoesOn() {
        node.waybill().configure("orders", QueueSettings.defaults().withMaxBytes(2000));
        JMSContext remote = connect();
        Queue orders = remote.createQueue("orders");
        remote.createProducer().send(orders, "x".repeat(1000));

        assertThatThrownBy(() -> remote.createProducer().send(orders, "y".repeat(1000)))
                .isInstanceOf(ResourceAllocationRuntimeException.class);
        remote.createProducer().send(orders, "z");
        assertThat(node.texts("orders")).containsExactly("x".repeat(1000), "z");
    }

    private List<Message> deadLetters() {
        return node.messages(Waybill.DEAD_LETTER_QUEUE);
    }

    private static boolean isRedelivered(Message message) {
        try {
            return message.getJMSRedelivered();
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }
}
