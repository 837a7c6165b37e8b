package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListenerTest extends EmbeddedTestBase {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    private interface Work {
        void on(Message message) throws Exception;
    }

    private interface Closing {
        void run() throws Exception;
    }

    @Test
    void anExceptionOrARecoverBringsTheMessageBackWhereTheSessionAcknowledgesByItself() throws JMSException {
        send(ORDERS, "a", "b");

        listen(session.createConsumer(ORDERS), message -> {
            if (seen.size() == 1) {
                throw new ArithmeticException();
            } else if (seen.size() == 2) {
                session.recover();
            }
        });

        awaitEmpty();
        assertThat(seen).containsExactly("a#1", "a#2", "a#3", "b#1");
    }

    @Test
    void aDeadLetterNamesTheCauseOfWhatTheListenerThrew() throws JMSException {
        Waybill.of(factory).declareQueue("orders", QueueSettings.defaults().withMaxAttempts(1));
        send(ORDERS, "a");

        session.createConsumer(ORDERS).setMessageListener(message -> {
            throw new IllegalStateException("Cannot save it", new IOException("No space left"));
        });

        Message dead = connection
                .createSession()
                .createConsumer(new WaybillQueue(Waybill.DEAD_LETTER_QUEUE))
                .receive();
        assertThat(dead.getStringProperty(DeadLetters.DETAIL)).contains("No space left", "Cannot save it");
    }

    @Test
    void inATransactedSessionAnExceptionMovesOnAndTheCommitDecides() throws JMSException {
        send(ORDERS, "a", "b");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);

        listen(transacted.createConsumer(ORDERS), message -> {
            if (seen.size() == 1) {
                throw new ArithmeticException();
            }
            transacted.commit();
        });

        awaitEmpty();
        assertThat(seen).containsExactly("a#1", "b#1");
    }

    @Test
    void aSessionRunsOneListenerAtATimeAndHoardsNothingMeanwhile() throws Exception {
        var finish = new CountDownLatch(1);
        var other = new WaybillQueue("other");
        listen(session.createConsumer(ORDERS), message -> finish.await());
        listen(session.createConsumer(other), message -> {});
        Session idle = connection.createSession();
        idle.createProducer(ORDERS).send(idle.createTextMessage("slow"));
        await().until(() -> seen.size() == 1);

        idle.createProducer(other).send(idle.createTextMessage("free"));

        assertThat(idle.createConsumer(other).receive().getJMSRedelivered()).isFalse();
        finish.countDown();
        assertThat(seen).containsExactly("slow#1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "consumer", "session", "connection"})
    void stopAndCloseWaitForAListenerThatCanStillWork(String what) throws Exception {
        send(ORDERS, "a", "b");
        var finish = new CountDownLatch(1);
        MessageConsumer consumer = session.createConsumer(ORDERS);
        listen(consumer, message -> {
            finish.await();
            send(new WaybillQueue("replies"), "reply");
        });
        await().until(() -> seen.size() == 1);
        Closing closing = closing(what, consumer);
        var closed = new CompletableFuture<Long>();
        var closer = new Thread(() -> {
            try {
                closing.run();
                closed.complete(Waybill.of(factory).depth("replies"));
            } catch (Exception e) {
                closed.completeExceptionally(e);
            }
        });
        closer.start();
        await().until(() -> closer.getState() == Thread.State.WAITING);

        finish.countDown();

        assertThat(closed.get()).isEqualTo(1);
        assertThat(Waybill.of(factory).depth("orders")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "session", "connection"})
    void aListenerThatWouldWaitForItselfIsRefused(String what) throws Exception {
        send(ORDERS, "a");
        var refusal = new CompletableFuture<JMSException>();
        MessageConsumer consumer = session.createConsumer(ORDERS);

        listen(consumer, message -> {
            try {
                closing(what, consumer).run();
            } catch (JMSException e) {
                refusal.complete(e);
            }
        });

        assertThat(refusal.get()).isInstanceOf(jakarta.jms.IllegalStateException.class);
        awaitEmpty();
    }

    @Test
    void aListenerThatClosesItsOwnConsumerStillAcknowledges() throws JMSException {
        send(ORDERS, "a", "b");
        MessageConsumer consumer = session.createConsumer(ORDERS);

        listen(consumer, message -> consumer.close());

        await().until(() -> Waybill.of(factory).depth("orders") == 1);
        assertThat(drain(connection.createSession().createConsumer(ORDERS))).containsExactly("b");
    }

    @Test
    void aListenerThatClosesTheFactoryReturnsAndLosesNothing() throws Exception {
        send(ORDERS, "a");
        var returned = new CountDownLatch(1);

        listen(session.createConsumer(ORDERS), message -> {
            factory.close();
            returned.countDown();
        });

        returned.await();
        restart();
        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("a");
    }

    @Test
    void whenTheEngineClosesTheExceptionListenerHearsAndTheThreadEnds() throws Exception {
        var heard = new CompletableFuture<Thread>();
        connection.setExceptionListener(e -> heard.complete(Thread.currentThread()));
        listen(session.createConsumer(ORDERS), message -> {});

        factory.close();

        heard.get().join();
        assertThat(heard.get().getName()).isEqualTo("waybill-listener");
    }

    @Test
    void closeEndsTheReceivesThatListenersWaitInAndLeavesThemTheirSessions() throws Exception {
        var waiting = new CountDownLatch(6);
        for (int i = 0; i < 6; i++) {
            Session own = connection.createSession();
            MessageConsumer replies = connection.createSession().createConsumer(new WaybillQueue("replies"));
            listen(own.createConsumer(ORDERS), message -> {
                waiting.countDown();
                assertThat(replies.receive()).isNull();
                own.createConsumer(ORDERS).close();
            });
            send(ORDERS, "request");
        }
        waiting.await();

        connection.close();

        assertThat(Waybill.of(factory).depth("orders")).isZero();
    }

    @Test
    void onceItsListenerIsRemovedAConsumerReceivesEverythingInOrder() throws JMSException {
        MessageConsumer consumer = session.createConsumer(ORDERS);
        for (int round = 0; round < 200; round++) {
            listen(consumer, message -> {});
            consumer.setMessageListener(null);

            send(ORDERS, "a", "b");

            assertThat(drain(consumer)).containsExactly("a", "b");
        }
    }

    private Closing closing(String what, MessageConsumer consumer) {
        return switch (what) {
            case "stop" -> connection::stop;
            case "consumer" -> consumer::close;
            case "session" -> session::close;
            default -> connection::close;
        };
    }

    private void listen(MessageConsumer consumer, Work work) throws JMSException {
        consumer.setMessageListener(message -> {
            try {
                seen.add(message.getBody(String.class) + "#" + message.getIntProperty("JMSXDeliveryCount"));
                work.on(message);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private void awaitEmpty() {
        await().until(() -> Waybill.of(factory).depth("orders") == 0);
    }
}
