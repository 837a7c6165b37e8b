package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.adapter.WaybillActivationSpec;
import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.TraceContext;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillMessage;
import dev.waybill.jms.WaybillQueue;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import jakarta.resource.ResourceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InflowTest extends AdapterTestBase {
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final WaybillActivationSpec spec = new WaybillActivationSpec();

    private interface Work {
        void on(Message message) throws Exception;
    }

    @BeforeEach
    void startWithQuickRetries() throws ResourceException {
        start();
        spec.setDestinationLookup("orders");
        Duration delay = Duration.ofMillis(1);
        application()
                .declareQueue(
                        "orders", QueueSettings.defaults().withMaxAttempts(2).withRetryDelay(delay, delay));
    }

    @Test
    void deliversToAsManyBeansAtOnceAsTheConcurrencyAllows() throws Exception {
        spec.setConcurrency(" 4 ");
        var together = new CyclicBarrier(4);
        var inside = new AtomicInteger();
        var most = new AtomicInteger();
        send(IntStream.range(0, 40).mapToObj(String::valueOf).toArray(String[]::new));

        activate(true, message -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            together.await();
            inside.decrementAndGet();
        });

        awaitEmpty();
        assertThat(seen).hasSize(40).doesNotHaveDuplicates();
        assertThat(most).hasValue(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBeanThatKeepsThrowingMakesADeadLetterWithItsException(boolean transacted) throws Exception {
        activate(transacted, message -> {
            throw new ArithmeticException("no such plan");
        });
        send("a");

        try (JMSContext context = context()) {
            Message dead = context.createConsumer(new WaybillQueue(Waybill.DEAD_LETTER_QUEUE))
                    .receive();
            assertThat(dead.getStringProperty(DeadLetters.DETAIL))
                    .startsWith("Failed 2 attempts; the last: java.lang.ArithmeticException: no such plan");
        }
        assertThat(seen).containsExactly("a#1", "a#2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void notNowBringsTheMessageBackPastItsAttempts(boolean transacted) throws Exception {
        application().declareQueue("orders", QueueSettings.defaults().withMaxAttempts(1));
        activate(transacted, message -> {
            if (!message.getJMSRedelivered()) {
                WaybillMessage.of(message).notNow("host down");
            }
        });
        send("a");

        awaitEmpty();
        assertThat(seen).containsExactly("a#1", "a#2");
        assertThat(waybill().depth(Waybill.DEAD_LETTER_QUEUE)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"createEndpoint,a#1", "beforeDelivery,a#1", "enlist,a#1", "release,a#1", "afterDelivery,a#1 a#2"})
    void containerTroubleCostsNoWorkerAndNoAttemptThatTheBeanDidNotSee(String step, String deliveries)
            throws Exception {
        spec.setConcurrency("1");
        server.faults.add(step);
        activate(true, message -> {});

        send("a");
        awaitEmpty();
        await().until(server.faults::isEmpty);
        send("b");
        awaitEmpty();

        assertThat(String.join(" ", seen)).isEqualTo(deliveries + " b#1");
    }

    @Test
    void aBacklogFlowsToEveryWorkerOnceTheApplicationIsReady() throws Exception {
        spec.setConcurrency("4");
        send("a", "b", "c", "d");
        var together = new CyclicBarrier(4);
        server.starting = true;
        activate(true, message -> together.await());
        // More refusals than the messages have attempts.
        await().until(() -> server.refusals.get() > 8);

        server.starting = false;

        awaitEmpty();
        assertThat(seen).containsExactlyInAnyOrder("a#1", "b#1", "c#1", "d#1");
    }

    @Test
    void aBeanResumesAfterEachRestartOfTheAdapterWhichLeavesNoThread() throws Exception {
        List<String> sent = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            send("m" + round);
            sent.add("m" + round + "#1");
            adapter.stop();
            await().until(() -> server.threads.stream().noneMatch(Thread::isAlive));
            start();

            activate(true, message -> {});

            awaitEmpty();
        }
        assertThat(seen).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource({"Queue,'',''", "Topic,Durable,audit", "Topic,'',''"})
    void aSelectorPicksTheBeansMessages(String type, String durability, String name) throws Exception {
        spec.setDestinationLookup("picked");
        spec.setDestinationType(type);
        spec.setSubscriptionDurability(durability);
        spec.setSubscriptionName(name);
        spec.setMessageSelector("colour = 'red'");
        spec.setConcurrency("1");
        activate(true, message -> {});

        try (JMSContext context = context()) {
            Destination picked = type.equals("Queue") ? context.createQueue("picked") : context.createTopic("picked");
            List.of("blue", "red")
                    .forEach(colour -> context.createProducer()
                            .setProperty("colour", colour)
                            .send(picked, colour));
        }

        await().untilAsserted(() -> assertThat(seen).containsExactly("red#1"));
    }

    @Test
    void aBeanThatFellTooFarBehindOnANonDurableSubscriptionGoesOnWithANewOne() throws Exception {
        spec.setDestinationLookup("news");
        spec.setDestinationType("Topic");
        spec.setConcurrency("1");
        var stuck = new CountDownLatch(1);
        activate(false, message -> stuck.await());

        try (JMSContext context = context()) {
            Topic news = context.createTopic("news");
            IntStream.range(0, 5)
                    .forEach(i -> context.createProducer()
                            .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                            .send(news, "x".repeat(10 << 20)));
            stuck.countDown();

            await().until(() -> {
                context.createProducer().send(news, "later");
                return seen.contains("later#1");
            });
        }
    }

    @Test
    void aDeliveryThatIsPreparedWhenTheContainerFailsIsLeftToRecovery() throws Exception {
        server.faults.add("commit");
        activate(true, message -> {});
        send("a");
        await().until(server.faults::isEmpty);
        adapter.stop();
        start();

        XAResource recovery = adapter.newConnection().getXAResource();
        recovery.commit(recovery.recover(XAResource.TMSTARTRSCAN)[0], false);

        assertThat(waybill().depth("orders")).isZero();
        assertThat(seen).containsExactly("a#1");
    }

    @Test
    void stopWaitsForTheWorkInFlightAndTakesNoMore() throws Exception {
        spec.setConcurrency("1");
        var finish = new CountDownLatch(1);
        activate(true, message -> finish.await());
        send("in flight", "waiting");
        await().until(() -> seen.size() == 1);

        var stopping = new Thread(adapter::stop);
        stopping.start();
        await().until(() -> stopping.getState() == Thread.State.TIMED_WAITING);
        finish.countDown();
        stopping.join();

        start();
        try (JMSContext context = context()) {
            Message left = context.createConsumer(new WaybillQueue("orders")).receiveNoWait();
            assertThat(left.getBody(String.class)).isEqualTo("waiting");
            assertThat(left.getJMSRedelivered()).isFalse();
        }
    }

    /** This module's tests have no OpenTelemetry. */
    @Test
    void whatABeanSendsCarriesItsMessagesTraceOn() throws Exception {
        String parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
        var onward = new WaybillQueue("onward");
        spec.setConcurrency("1");
        try (JMSContext context = context()) {
            for (String header : List.of(parent, "not a trace")) {
                context.createProducer()
                        .setProperty("traceparent", header)
                        .setProperty("tracestate", "a=1")
                        .send(new WaybillQueue("orders"), "order");
            }
            activate(false, message -> {
                try (JMSContext own = context()) {
                    own.createProducer().send(onward, "next");
                }
            });

            var consumer = context.createConsumer(onward);
            assertThat(TraceContext.of(consumer.receive()).orElseThrow().headers())
                    .isEqualTo(Map.of("traceparent", parent, "tracestate", "a=1"));
            Message untraced = consumer.receive();
            assertThat(untraced.propertyExists("traceparent") || untraced.propertyExists("tracestate"))
                    .isFalse();
        }
    }

    private void activate(boolean transacted, Work work) throws ResourceException {
        adapter.activate(
                server.bean(Beans.Plain.class, transacted, message -> {
                    try {
                        seen.add(message.getBody(String.class) + "#" + message.getIntProperty("JMSXDeliveryCount"));
                        work.on(message);
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                }),
                spec);
    }

    private void send(String... texts) {
        try (JMSContext context = context()) {
            Arrays.stream(texts).forEach(text -> context.createProducer().send(new WaybillQueue("orders"), text));
        }
    }

    private void awaitEmpty() {
        await().until(() -> waybill().depth("orders") == 0);
    }
}
