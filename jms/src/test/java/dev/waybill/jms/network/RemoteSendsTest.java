package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.Outcomes.assertRefused;
import static dev.waybill.jms.network.Outcomes.audited;
import static dev.waybill.jms.network.Outcomes.awaitKinds;
import static dev.waybill.jms.network.Outcomes.receiptsTo;
import static dev.waybill.jms.network.Outcomes.sendAs;
import static dev.waybill.jms.network.Outcomes.user;
import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Subscribers;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.engine.SideBySide;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A send to another node means what a local one does. */
@Tag(EachStore.TAG)
class RemoteSendsTest extends TwoNodesTestBase {
    @Test
    @SideBySide
    void everyKindOfBodyAndEachHeaderArrives() throws JMSException {
        String name = open("bodies");
        Message text;
        try (JMSContext jms = laptop.context()) {
            Queue queue = jms.createQueue(name);
            StreamMessage stream = jms.createStreamMessage();
            stream.writeChar('é');
            text = jms.createTextMessage("žluť 🚚");
            jms.createProducer()
                    .setJMSCorrelationID("order-1")
                    .setJMSType("order")
                    .setTimeToLive(3_600_000)
                    .setProperty("amount", 12.5)
                    .setProperty(Options.LABEL, "A label")
                    .setProperty(Options.TIME_TO_REACH_QUEUE, 600_000)
                    .send(queue, text);
            jms.createProducer()
                    .send(queue, new byte[3 << 20])
                    .send(queue, Map.of("n", 7L))
                    .send(queue, UUID.nameUUIDFromBytes(new byte[0]))
                    .send(queue, stream)
                    .send(queue, jms.createMessage())
                    .send(queue, jms.createTextMessage());
        }

        List<Message> got = central.awaitMessages("bodies", 7);
        Message first = got.get(0);
        assertThat(first.getBody(String.class)).isEqualTo("žluť 🚚");
        assertThat(List.of(
                        first.getJMSMessageID(),
                        first.getJMSCorrelationID(),
                        first.getJMSType(),
                        first.getJMSDestination(),
                        first.getObjectProperty("amount"),
                        first.getObjectProperty(Options.LABEL)))
                .isEqualTo(List.of(
                        text.getJMSMessageID(), "order-1", "order", new WaybillQueue("bodies"), 12.5, "A label"));
        assertThat(first.getJMSExpiration() - first.getJMSTimestamp()).isEqualTo(3_600_000);
        assertThat(first.propertyExists(Options.TIME_TO_REACH_QUEUE)).isFalse();
        assertThat(got.get(1).getBody(byte[].class)).hasSize(3 << 20);
        assertThat(((MapMessage) got.get(2)).getObject("n")).isEqualTo(7L);
        assertThat(got.get(3).getBody(UUID.class)).isEqualTo(UUID.nameUUIDFromBytes(new byte[0]));
        assertThat(((StreamMessage) got.get(4)).readChar()).isEqualTo('é');
        assertThat(got.subList(5, 7)).map(TestNode::textOf).containsOnlyNulls();
    }

    @Test
    @SideBySide
    void priorityDelayAndGroupCountInTheDestinationQueue() {
        String queue = open("ranked");
        laptop.send(queue, options -> options.setDeliveryDelay(3_600_000).setPriority(9), "later");
        laptop.send(queue, options -> options.setProperty("JMSXGroupID", "g"), "g1", "g2");
        laptop.send(queue, options -> options.setPriority(1), "low");
        laptop.send(queue, options -> options.setPriority(8), "high");
        laptop.awaitState(queue, State.IDLE);
        EachStore.awaitGroupsSettled();

        assertThat(central.waybill().depth("ranked")).isEqualTo(5);
        try (JMSContext jms = central.waybill().connectionFactory().createContext(JMSContext.SESSION_TRANSACTED);
                JMSContext rival = central.context()) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("ranked"));
            assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("high");
            assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("g1");
            JMSConsumer other = rival.createConsumer(rival.createQueue("ranked"));
            assertThat(other.receiveBodyNoWait(String.class)).isEqualTo("low");
            assertThat(other.receiveNoWait()).isNull();
        }
    }

    @Test
    @SideBySide
    void aRollbackSendsNothingAndTransactionsArriveInCommitOrder() {
        String name = open("ledger", QueueSettings.defaults().withTransactional(true));
        try (JMSContext jms = laptop.waybill().connectionFactory().createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue queue = jms.createQueue(name);
            jms.createProducer().send(queue, "rolled back");
            jms.rollback();
            jms.createProducer().send(queue, "second").setPriority(9).send(queue, "third");
            laptop.send(name, "first");
            jms.commit();
        }

        assertThat(central.awaitTexts("ledger", 3)).containsExactly("first", "second", "third");
    }

    @Test
    @SideBySide
    void anExpressMessageArrivesUnlessItsQueueIsTransactional() throws JMSException {
        Consumer<JMSProducer> express = options -> options.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        String strict = open("strict", QueueSettings.defaults().withTransactional(true));

        laptop.send(open("express"), express, "x");
        laptop.send(strict, express.andThen(receiptsTo("strict.receipts")), "x");

        assertThat(central.awaitMessages("express", 1).get(0).getJMSDeliveryMode())
                .isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertRefused(laptop, strict, "takes no express message");
        assertThat(awaitKinds(laptop, "strict.receipts", 1)).containsExactly(Receipts.Kind.NOT_TRANSACTIONAL_MESSAGE);
    }

    @Test
    @SideBySide
    void bothEndsKeepHistoryAndAuditUnderTheSendersName() throws JMSException {
        QueueSettings watched = QueueSettings.defaults().withAudit(true).withHistory(Duration.ofHours(1));
        String queue = open("watched", watched);
        laptop.waybill().declareQueue(queue, watched);

        sendAs(user(laptop, "ann", queue), queue, "x");

        String id = central.awaitMessages("watched", 1).get(0).getJMSMessageID();
        // An idle queue would not do: its depth falls before the same commit's history is durable and can be read.
        TestNode.eventually()
                .untilAsserted(() -> assertThat(laptop.waybill().history(id))
                        .map(MessageEvent::kind)
                        .containsExactly(MessageEvent.Kind.SENT, MessageEvent.Kind.TRANSFERRED));
        assertThat(central.waybill().history(id))
                .map(MessageEvent::kind, MessageEvent::principal)
                .containsExactly(tuple(MessageEvent.Kind.SENT, "ann@laptop"));
        assertThat(audited(laptop, "send", queue)).map(AuditRecord::principal).containsExactly("ann");
        assertThat(audited(central, "send", "watched"))
                .map(AuditRecord::principal, AuditRecord::origin)
                .containsExactly(tuple("ann@laptop", "node laptop"));
    }

    @Test
    @SideBySide
    void aDuplicateKeyCountsForTheDestinationsWindowAndItsOwnSender() {
        String queue = open("keyed");
        Consumer<JMSProducer> keyed = options -> options.setProperty(Options.DUPLICATE_KEY, "k");
        central.send("keyed", keyed, "local");

        laptop.send(queue, keyed, "remote", "again");
        laptop.awaitState(queue, State.IDLE);
        // A new outgoing queue knows no key.
        laptop.waybill().delete(queue);
        laptop.send(queue, keyed, "once more");
        laptop.send(queue, "last");

        assertThat(central.awaitTexts("keyed", 3)).containsExactly("local", "remote", "last");
    }

    @Test
    @SideBySide
    void aTopicsRulesAndRecipientListsApply() {
        Subscribers subscribers = central.waybill().subscribers("news");
        subscribers.put("all", null);
        subscribers.put("big", "size > 10");
        central.waybill().acls().add("news", AclEntry.allowing("*@laptop", Right.SEND));

        try (JMSContext jms = laptop.context()) {
            Destination news = jms.createTopic("news@central");
            jms.createProducer().setProperty("size", 1).send(news, "small");
            jms.createProducer().setProperty(Options.RECIPIENTS, "nobody").send(news, "unread");
            jms.createProducer().setProperty(Options.RECIPIENTS, "big").send(news, "named");
            jms.createProducer().setProperty("size", 11).send(news, "large");
        }

        assertThat(central.awaitTexts("news;subscriber;all", 2)).containsExactly("small", "large");
        assertThat(central.awaitTexts("news;subscriber;big", 2)).containsExactly("named", "large");
        assertRefused(laptop, "news@central", "nobody");
    }

    @Test
    @SideBySide
    void aQueueWhoseSendingIsOffDelaysAndAPausedOutgoingQueueKeeps() {
        String queue = open("off", QueueSettings.defaults().withSendEnabled(false));
        laptop.waybill().declareQueue(queue, QueueSettings.defaults().withReceiveEnabled(false));
        laptop.send(queue, "1", "2");
        laptop.send(open("past"), "x");
        central.awaitMessages("past", 1);
        assertThat(laptop.awaitState(queue, State.PAUSED).waiting()).isEqualTo(2);

        laptop.waybill().configure(queue, QueueSettings.defaults().withReceiveEnabled(true));
        eventually().until(() -> laptop.outgoing(queue).lastError().contains("switched off"));
        central.waybill().configure("off", QueueSettings.defaults().withSendEnabled(true));

        assertThat(central.awaitTexts("off", 2)).containsExactly("1", "2");
    }

    @Test
    @SideBySide
    void aMessageThatCanNeverFitIsRefusedAndBlocksNothing() {
        String queue = open("tiny", QueueSettings.defaults().withMaxBytes(1000));

        laptop.send(queue, receiptsTo("tiny.receipts"), "x".repeat(1000));
        laptop.send(queue, "fits");

        assertThat(central.awaitTexts("tiny", 1)).containsExactly("fits");
        assertRefused(laptop, queue, "quota");
        assertThat(awaitKinds(laptop, "tiny.receipts", 1)).containsExactly(Receipts.Kind.QUEUE_EXCEED_QUOTA);
    }

    @Test
    @SideBySide
    void aMoveTakesMessagesIntoAndOutOfAnOutgoingQueue() {
        laptop.waybill().declareQueue("typo@central", QueueSettings.defaults().withReceiveEnabled(false));
        laptop.send("typo@central", "1", "2");

        laptop.waybill()
                .operator()
                .move("typo@central", MessageFilter.ALL, open("meant"), false)
                .finish();

        assertThat(central.awaitTexts("meant", 2)).containsExactly("1", "2");
    }

    @Test
    @SideBySide
    void aSenderNeedsTheRightOnItsOwnNodeAndForItsReplyQueue() {
        String queue = open("asked");
        Waybill bob = user(laptop, "bob", queue, "closed@central");
        central.waybill().declareQueue("closed", QueueSettings.defaults());

        assertFails(() -> sendAs(bob, "other@central", "x"), ErrorCode.ACCESS_DENIED, "other@central");
        assertFails(() -> sendAs(bob, "system$@central", "x"), ErrorCode.ACCESS_DENIED, "only be read");
        assertFails(
                () -> sendAs(bob, queue, options -> options.setJMSReplyTo(new WaybillQueue("mine")), "x"),
                ErrorCode.ACCESS_DENIED,
                "mine");
        sendAs(bob, queue, options -> options.setJMSReplyTo(new WaybillQueue("closed@central")), "x");

        assertRefused(laptop, queue, "'closed'");
    }
}
