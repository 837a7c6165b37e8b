package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillMessage;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.TransactionRolledBackException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The classic API, as an embedding program uses it. */
class WaybillConnectionFactoryTest extends EmbeddedTestBase {
    @Test
    void aMessageKeepsItsHeadersThroughARestart() throws JMSException {
        TextMessage sent = session.createTextMessage("héllo\0");
        sent.setJMSCorrelationID("c");
        sent.setJMSReplyTo(NEWS);
        session.createProducer(ORDERS).send(sent, DeliveryMode.PERSISTENT, 7, Long.MAX_VALUE);
        restart();

        Message received = session.createConsumer(ORDERS).receiveNoWait();

        assertThat(received.getBody(String.class)).isEqualTo("héllo\0");
        assertThat(received.getJMSMessageID()).startsWith("ID:").isEqualTo(sent.getJMSMessageID());
        assertThat(received.getJMSPriority()).isEqualTo(7);
        assertThat(received.getJMSCorrelationID()).isEqualTo("c");
        assertThat(received.getJMSReplyTo()).isEqualTo(NEWS);
        assertThat(received.getJMSExpiration()).isGreaterThan(received.getJMSTimestamp());
        assertThat(received.getStringProperty("JMSXUserID")).isEqualTo("system:owner");
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.AUTO_ACKNOWLEDGE, Session.DUPS_OK_ACKNOWLEDGE})
    void automaticAcknowledgementsLastAndFreeTheNextOfAGroupAtOnce(int mode) throws JMSException {
        for (String text : List.of("a", "b", "c")) {
            TextMessage message = session.createTextMessage(text);
            message.setStringProperty("JMSXGroupID", "g");
            session.createProducer(ORDERS).send(message);
        }

        assertThat(drain(connection.createSession(mode).createConsumer(ORDERS))).containsExactly("a", "b", "c");
        restart();
        assertThat(Waybill.of(factory).depth("orders")).isZero();
    }

    @Test
    void aClientAcknowledgementCoversAllSoFarAndRecoverBringsBackTheRest() throws JMSException {
        send(ORDERS, "a", "b", "c");
        Session client = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        MessageConsumer consumer = client.createConsumer(ORDERS);
        Message first = consumer.receiveNoWait();
        consumer.receiveNoWait();
        first.acknowledge();
        assertThat(consumer.receiveNoWait().getJMSRedelivered()).isFalse();

        client.recover();

        Message again = consumer.receiveNoWait();
        assertThat(again.getBody(String.class)).isEqualTo("c");
        assertThat(again.getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
        assertThat(Waybill.of(factory).depth("orders")).isEqualTo(1);
    }

    @Test
    void aSessionThatIsNotTransactedAndNamesNoModeSendsAtOnce() throws JMSException {
        try (Session old = connection.createSession(false, 0)) {
            old.createProducer(ORDERS).send(old.createMessage());
        }

        assertThat(Waybill.of(factory).depth("orders")).isEqualTo(1);
    }

    @Test
    void closingATransactedSessionRollsItBack() throws JMSException {
        send(ORDERS, "in");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        transacted.createProducer(ORDERS).send(transacted.createTextMessage("kept"));
        transacted.commit();
        transacted.createConsumer(ORDERS).receiveNoWait();
        transacted.createProducer(ORDERS).send(transacted.createTextMessage("dropped"));

        transacted.close();

        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("in", "kept");
    }

    @Test
    void notNowFailsTheCommitAndIsTooLateAfterAnAutomaticAcknowledgement() throws JMSException {
        send(ORDERS, "a");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        WaybillMessage.of(transacted.createConsumer(ORDERS).receiveNoWait()).notNow("host down");

        assertThatThrownBy(transacted::commit).isInstanceOf(TransactionRolledBackException.class);
        WaybillMessage acknowledged =
                WaybillMessage.of(session.createConsumer(ORDERS).receiveNoWait());
        assertThatThrownBy(() -> acknowledged.notNow("late")).isInstanceOf(jakarta.jms.IllegalStateException.class);
    }

    @Test
    void aDelayedMessageComesByItselfAndNotEarly() throws JMSException {
        MessageProducer producer = session.createProducer(ORDERS);
        producer.setDeliveryDelay(200);
        producer.send(session.createTextMessage("a"));

        Message received = session.createConsumer(ORDERS).receive();

        assertThat(received.getJMSDeliveryTime())
                .isEqualTo(received.getJMSTimestamp() + 200)
                .isLessThanOrEqualTo(System.currentTimeMillis());
    }

    @Test
    void aDeadLetterCanBeReadAndSentBackWithoutItsNotes() throws JMSException {
        session.createProducer(ORDERS).send(session.createTextMessage("a"), DeliveryMode.PERSISTENT, 4, 1);

        Message dead = session.createConsumer(new WaybillQueue(Waybill.DEAD_LETTER_QUEUE))
                .receive();
        assertThat(dead.getStringProperty(DeadLetters.REASON)).isEqualTo("EXPIRED");
        session.createProducer(new WaybillQueue(dead.getStringProperty(DeadLetters.ORIGIN)))
                .send(dead);

        assertThat(session.createConsumer(ORDERS).receiveNoWait().propertyExists(DeadLetters.REASON))
                .isFalse();
    }

    @Test
    void aDurableSubscriberCatchesUpAfterARestartUntilItUnsubscribes() throws JMSException {
        session.createDurableSubscriber(NEWS, "sub").close();
        send(NEWS, "a", "b");
        restart();

        try (MessageConsumer subscriber = session.createDurableSubscriber(NEWS, "sub")) {
            assertThat(subscriber.receiveNoWait().getBody(String.class)).isEqualTo("a");
        }
        session.unsubscribe("sub");

        assertThat(drain(session.createDurableSubscriber(NEWS, "sub"))).isEmpty();
    }

    @Test
    void aBrowserSeesEverythingAndConsumesNothing() throws JMSException {
        String[] texts = IntStream.range(0, 250).mapToObj(String::valueOf).toArray(String[]::new);
        send(ORDERS, texts);

        List<String> seen = new ArrayList<>();
        Enumeration<?> messages = session.createBrowser(ORDERS).getEnumeration();
        for (Object message : Collections.list(messages)) {
            seen.add(((TextMessage) message).getText());
        }

        assertThat(seen).containsExactly(texts);
        assertThat(session.createConsumer(ORDERS).receiveNoWait().getJMSRedelivered())
                .isFalse();
    }

    @Test
    void aStoppedConnectionDeliversNothingAndClosingItEndsAWait() throws Exception {
        send(ORDERS, "a");
        MessageConsumer consumer = session.createConsumer(ORDERS);
        connection.stop();
        var result = new CompletableFuture<Optional<Message>>();
        var waiting = new Thread(() -> {
            try {
                result.complete(Optional.ofNullable(consumer.receive()));
            } catch (JMSException e) {
                result.completeExceptionally(e);
            }
        });
        waiting.start();
        await().until(() -> waiting.getState() == Thread.State.TIMED_WAITING);

        connection.close();

        assertThat(result.get()).isEmpty();
        assertThat(Waybill.of(factory).depth("orders")).isEqualTo(1);
    }

    @Test
    void anInterruptFailsOneReceiveAndKeepsTheFlag() throws JMSException {
        MessageConsumer consumer = session.createConsumer(ORDERS);
        Thread.currentThread().interrupt();

        assertThatThrownBy(consumer::receive).isInstanceOf(JMSException.class);

        assertThat(Thread.interrupted()).isTrue();
        send(ORDERS, "a");
        assertThat(drain(consumer)).containsExactly("a");
    }

    @Test
    void anInterruptLeavesASendAndACommitToFinishAndKeepsTheFlag() throws JMSException {
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);

        Thread.currentThread().interrupt();
        send(ORDERS, "alone");
        transacted.createProducer(ORDERS).send(transacted.createTextMessage("committed"));
        transacted.commit();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("alone", "committed");
    }

    @Test
    void interruptsInTheMiddleOfSendsAndCommitsCloseNothing() throws Exception {
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        List<String> texts = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        // A store's first change writes its key file, and that one call may fail for an interrupt.
        factory.waybill().declareQueue("orders", QueueSettings.defaults());
        factory.waybill().declareQueue("committed", QueueSettings.defaults());
        var work = new FutureTask<>(() -> {
            for (String text : texts) {
                send(ORDERS, text);
                transacted.createProducer(new WaybillQueue("committed")).send(transacted.createTextMessage(text));
                transacted.commit();
            }
            return true;
        });
        var worker = new Thread(work);

        worker.start();
        while (worker.isAlive()) {
            worker.interrupt();
            LockSupport.parkNanos(50_000);
        }

        work.get();
        assertThat(drain(session.createConsumer(ORDERS))).isEqualTo(texts);
        assertThat(drain(session.createConsumer(new WaybillQueue("committed")))).isEqualTo(texts);
    }

    @Test
    void aSendThatNamesNoModeIsPersistentInEachApiAndByAnMsmqPath() throws JMSException {
        send(ORDERS, "classic");
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(ORDERS, "simplified");
            jms.createProducer().send(jms.createQueue(".\\private$\\orders"), "by path");
        }

        restart();

        assertThat(drain(session.createConsumer(ORDERS, "JMSDeliveryMode = 'PERSISTENT'")))
                .containsExactly("classic", "simplified", "by path");
    }

    @Test
    void aProducerGoesOnAfterABodyPastTheLimit() throws JMSException {
        MessageProducer producer = session.createProducer(ORDERS);
        Message tooLarge = session.createTextMessage("x".repeat((64 << 20) + 1));

        assertThatThrownBy(() -> producer.send(tooLarge))
                .isInstanceOfSatisfying(
                        JMSException.class, e -> assertThat(e.getErrorCode()).isEqualTo("TOO_LARGE"));
        producer.send(session.createTextMessage("next"));

        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("next");
    }

    @Test
    void idsStayUniqueThoughEachStartFindsTheClockAtTheSameTime() throws JMSException {
        close();
        List<String> ids = new ArrayList<>();
        Instant stuck = Instant.now();

        for (int start = 0; start < 2; start++) {
            try (var again = new WaybillConnectionFactory(EachStore.urlFor(folder), new SettableClock(stuck));
                    JMSContext jms = again.createContext()) {
                for (int sent = 0; sent < 2; sent++) {
                    Message message = jms.createMessage();
                    jms.createProducer().send(ORDERS, message);
                    ids.add(message.getJMSMessageID());
                }
            }
        }

        assertThat(ids).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void aFactoryWithAClientIdGivesItToOneConnectionAtATime() throws JMSException {
        try (WaybillConnectionFactory named = factory.withClientId("billing");
                Connection first = named.createConnection()) {
            assertThat(first.getClientID()).isEqualTo("billing");
            assertThatThrownBy(() -> first.setClientID("other")).isInstanceOf(jakarta.jms.IllegalStateException.class);
            assertThatThrownBy(named::createConnection).isInstanceOf(InvalidClientIDException.class);
        }

        send(ORDERS, "still running");
        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("still running");
    }

    @Test
    void aFactoryWithANullClientIdIsRefusedSinceClosingItWouldStopTheEngine() {
        assertThatThrownBy(() -> factory.withClientId(null)).hasMessage("The client id is null");
    }

    @Test
    void aClientIdIsExclusiveUntilItsConnectionCloses() throws JMSException {
        Connection rival = factory.createConnection();
        assertThatThrownBy(() -> rival.setClientID("client")).isInstanceOf(InvalidClientIDException.class);

        connection.close();
        rival.setClientID("client");

        assertThat(rival.getClientID()).isEqualTo("client");
    }

    @Test
    void wrongCredentialsAreRefused() {
        assertThatThrownBy(() -> factory.createConnection("admin", "admin")).isInstanceOf(JMSSecurityException.class);
    }

    @Test
    void aBadUrlNamesTheFormsAndNoSecret() {
        assertThatThrownBy(() -> new WaybillConnectionFactory("jdbc:postgresql://h/db?password=secret"))
                .isInstanceOf(JMSRuntimeException.class)
                .hasMessage("The store's URL must begin with waybill:file: or waybill:postgresql:");
    }

    @Test
    @Tag(EachStore.FILE_STORE_ONLY)
    void aLockedStoreIsNamed() {
        assertThatThrownBy(() -> new WaybillConnectionFactory(" Waybill:File:" + folder + "\n"))
                .hasMessageContaining(folder + " is locked");
    }

    @Test
    void closingTheFactoryEndsItsThreadsAndRefusesFurtherWork() throws JMSException {
        Supplier<Stream<String>> threads =
                () -> Thread.getAllStackTraces().keySet().stream().map(Thread::getName);
        MessageProducer producer = session.createProducer(ORDERS);
        assertThat(threads.get()).contains("waybill-engine");

        factory.close();

        // The connection pool waits for its threads' work, but does not join them.
        assertThat(threads.get()).noneMatch(name -> name.matches("waybill(?!-postgresql:).*"));
        await().until(() -> threads.get().noneMatch(name -> name.startsWith("waybill")));
        assertThatThrownBy(() -> producer.send(session.createMessage()))
                .isInstanceOf(jakarta.jms.IllegalStateException.class);
    }
}
