package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.DestinationInfo;
import dev.waybill.api.Lease;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Selectors;
import dev.waybill.api.Watch;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillMessage;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** MSMQ's and Oracle AQ's ways of reading, and what a plain JMS program sees of their options. */
class ExtensionsTest extends EmbeddedTestBase {
    private static final Duration LONG = Duration.ofMinutes(1);

    @Test
    void aPeekLeavesItsMessageAndPassesOverWhatCannotBeReceived() throws Exception {
        send(ORDERS, "held");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        transacted.createConsumer(ORDERS).receive();
        assertThat(waybill().peek("orders", null, Duration.ofMillis(20))).isEmpty();
        Future<Optional<Message>> waiting = whenWaiting(() -> waybill().peek("orders", null, LONG));

        send(ORDERS, "free");

        assertThat(waiting.get().orElseThrow().getBody(String.class)).isEqualTo("free");
        assertThat(session.createConsumer(ORDERS).receive().getJMSRedelivered()).isFalse();
    }

    @Test
    void aWatchShowsEachMessageOnceEvenIfItIsGivenBack() throws Exception {
        send(ORDERS, "waits");
        try (Watch watch = waybill().watch("orders", null)) {
            assertThat(watch.next(LONG).orElseThrow().getBody(String.class)).isEqualTo("waits");
            try (Session transacted = connection.createSession(Session.SESSION_TRANSACTED)) {
                transacted.createConsumer(ORDERS).receive();
            }
            send(ORDERS, "comes");

            assertThat(watch.next(LONG).orElseThrow().getBody(String.class)).isEqualTo("comes");
            assertThat(watch.next(Duration.ZERO)).isEmpty();
        }
    }

    @Test
    void oneMessageIsPickedByItsIdOrItsCorrelationId() throws Exception {
        List<TextMessage> sent = new ArrayList<>();
        for (String correlation : List.of("a", "b", "x' OR 'a' = 'a")) {
            sent.add(session.createTextMessage(correlation));
            sent.get(sent.size() - 1).setJMSCorrelationID(correlation);
            session.createProducer(ORDERS).send(sent.get(sent.size() - 1));
        }
        String byId = Selectors.byId(sent.get(1).getJMSMessageID());

        assertThat(waybill().peek("orders", byId, Duration.ZERO).orElseThrow().getBody(String.class))
                .isEqualTo("b");
        assertThat(drain(session.createConsumer(
                        ORDERS, Selectors.byCorrelationId(sent.get(2).getText()))))
                .containsExactly(sent.get(2).getText());
        assertThat(drain(session.createConsumer(ORDERS, byId))).containsExactly("b");
    }

    @Test
    void listeningNamesTheQueueThatHasAMessageAndTakesNothing() throws Exception {
        waybill().subscribers("news").put("billing", null);
        List<String> queues = List.of(".\\private$\\orders", "news;subscriber;billing");
        assertThat(waybill().listen(queues, Duration.ofMillis(20))).isEmpty();
        Future<Optional<String>> waiting = whenWaiting(() -> waybill().listen(queues, LONG));

        send(NEWS, "a");

        assertThat(waiting.get()).contains("news;subscriber;billing");
        assertThat(drain(session.createSharedDurableConsumer(NEWS, "other"))).isEmpty();
        assertThat(drain(session.createConsumer(session.createQueue(queues.get(1)))))
                .containsExactly("a");
    }

    @Test
    void manyAsynchronousReceivesWaitAndEachGetsOneMessage() throws Exception {
        LeaseConsumer consumer = waybill().consume("orders", null);
        List<CompletableFuture<Optional<Lease>>> waits = Stream.generate(
                        () -> consumer.receiveAsync(LONG).toCompletableFuture())
                .limit(200)
                .toList();
        await().until(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .noneMatch(frame -> frame.getClassName().contains("AsyncReceives$Wait")));
        assertThat(waits).noneMatch(CompletableFuture::isDone);

        send(ORDERS, IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new));

        assertThat(waits)
                .extracting(wait -> wait.get().orElseThrow().message().getBody(String.class))
                .doesNotHaveDuplicates();
    }

    @Test
    void cancellingLosesNothingHoweverItRacesWithASend() throws Exception {
        waybill().declareQueue("orders", QueueSettings.defaults().withMaxAttempts(1));
        LeaseConsumer consumer = waybill().consume("orders", null);
        for (int round = 0; round < 100; round++) {
            CompletableFuture<Optional<Lease>> first =
                    consumer.receiveAsync(LONG).toCompletableFuture();
            send(ORDERS, "m" + round);
            CompletableFuture<Optional<Lease>> winner =
                    first.cancel(false) ? consumer.receiveAsync(LONG).toCompletableFuture() : first;

            Lease lease = winner.get().orElseThrow();
            assertThat(lease.message().getBody(String.class)).isEqualTo("m" + round);
            lease.acknowledge();
        }
    }

    @Test
    void cancellingAChainedStageEndsTheReceiveAndLeavesTheMessage() throws Exception {
        try (LeaseConsumer consumer = factory.waybill().consume("orders", null)) {
            CompletableFuture<Optional<Lease>> receive =
                    consumer.receiveAsync(Duration.ofHours(1)).toCompletableFuture();
            CompletableFuture<Boolean> handled =
                    receive.thenApply(Optional::orElseThrow).thenApply(Lease::acknowledge);

            assertThat(handled.cancel(false)).isTrue();

            assertThat(List.of(receive, handled)).allMatch(CompletableFuture::isCancelled);
            send(ORDERS, "a");
            assertThat(session.createConsumer(ORDERS).receive().getJMSRedelivered())
                    .isFalse();
        }
    }

    @Test
    void aChainedStageCannotBeCancelledOnceItsLeaseIsOnTheWay() throws Exception {
        send(ORDERS, "a");
        try (LeaseConsumer consumer = factory.waybill().consume("orders", null)) {
            var task = new CompletableFuture<Runnable>();
            CompletableFuture<Boolean> handled = consumer.receiveAsync(Duration.ofHours(1))
                    .thenApplyAsync(received -> received.orElseThrow().acknowledge(), task::complete)
                    .toCompletableFuture();
            Runnable handling = task.get();

            assertThat(handled.cancel(false)).isFalse();

            handling.run();
            assertThat(handled).isCompletedWithValue(true);
        }
    }

    @Test
    void anAsynchronousReceiveEndsWithItsTimeItsConsumerOrTheEngine() throws Exception {
        LeaseConsumer consumer = waybill().consume("orders", null);
        assertThat(consumer.receiveAsync(Duration.ofMillis(30))
                        .toCompletableFuture()
                        .get())
                .isEmpty();
        var untilClosed =
                consumer.receiveAsync(ChronoUnit.FOREVER.getDuration()).toCompletableFuture();
        consumer.close();
        assertThat(untilClosed.get()).isEmpty();

        LeaseConsumer selective = waybill().consume("orders", "a = 1");
        var untilStopped = selective.receiveAsync(LONG).toCompletableFuture();
        factory.close();

        assertThatThrownBy(untilStopped::get).hasMessageContaining("is closed");
        assertThat(selective.receiveAsync(LONG)).isCompletedExceptionally();
    }

    @Test
    void anAsynchronousReceiveGoesOnAfterAPause() throws Exception {
        send(ORDERS, "a");
        LeaseConsumer consumer = waybill().consume("orders", null);
        consumer.receive(LONG).orElseThrow().notNow("down");

        assertThat(consumer.receiveAsync(LONG).toCompletableFuture().get()).isPresent();
    }

    @Test
    void aConsumerSeesTheLabelSenderTimesAndResponseQueue() throws Exception {
        var clock = new SettableClock(Instant.ofEpochMilli(1000));
        try (var timed = new WaybillConnectionFactory(EachStore.urlFor(folder.resolve("timed")), clock);
                JMSContext jms = timed.createContext(JMSContext.SESSION_TRANSACTED)) {
            jms.createProducer()
                    .setProperty(Options.LABEL, "order 7")
                    .setJMSReplyTo(jms.createQueue(".\\private$\\replies"))
                    .send(ORDERS, "a");
            clock.advance(Duration.ofMillis(25));
            jms.commit();

            Message message = jms.createConsumer(ORDERS).receive();

            assertThat(List.of(
                            message.getStringProperty(Options.LABEL),
                            message.getStringProperty("JMSXUserID"),
                            message.getJMSTimestamp(),
                            message.getLongProperty(WaybillMessage.ARRIVED_TIME),
                            message.getJMSReplyTo()))
                    .containsExactly("order 7", "system:owner", 1000L, 1025L, new WaybillQueue("replies"));
        }
    }

    @Test
    void aMessageThatIsSentOnIsNoDuplicateAndAsksForNoMoreReceipts() throws Exception {
        TextMessage original = session.createTextMessage("a");
        original.setStringProperty(Options.DUPLICATE_KEY, "k");
        original.setStringProperty(Options.ADMINISTRATION_QUEUE, "admin");
        original.setIntProperty(Options.RECEIPTS, Receipts.ARRIVED);
        session.createProducer(ORDERS).send(original);
        MessageConsumer consumer = session.createConsumer(ORDERS);

        session.createProducer(ORDERS).send(consumer.receive());

        assertThat(drain(consumer)).containsExactly("a");
        assertThat(waybill().depth("admin")).isOne();
        assertThat(Receipts.kindOf(waybill().peek("admin", null, Duration.ZERO).orElseThrow()))
                .contains(Receipts.Kind.REACH_QUEUE);
    }

    @Test
    void aListenerRejectsAMessageButAReceiveThatWasAcknowledgedCannot() throws Exception {
        send(ORDERS, "a", "b");
        try (MessageConsumer consumer = session.createConsumer(ORDERS)) {
            Message acknowledged = consumer.receive();
            assertThatThrownBy(() -> WaybillMessage.of(acknowledged).reject("late"))
                    .isInstanceOf(jakarta.jms.IllegalStateException.class);
            consumer.setMessageListener(
                    message -> assertThatCode(() -> WaybillMessage.of(message).reject("bad"))
                            .doesNotThrowAnyException());

            assertThat(waybill()
                            .peek(Waybill.DEAD_LETTER_QUEUE, null, LONG)
                            .orElseThrow()
                            .getStringProperty(DeadLetters.DETAIL))
                    .isEqualTo("Rejected: bad");
        }
    }

    @Test
    void queuesAreFoundByLabelCategoryAndId() {
        UUID category = UUID.randomUUID();
        waybill().declareQueue("a", QueueSettings.defaults().withLabel("Orders").withCategory(category));
        waybill().declareQueue("b", QueueSettings.defaults().withLabel("orders"));

        assertThat(waybill().findByLabel(" ORDERS "))
                .extracting(DestinationInfo::name)
                .containsExactly("a", "b");
        assertThat(waybill().findByCategory(category))
                .extracting(DestinationInfo::name)
                .containsExactly("a");
        assertThat(waybill().findById(waybill().describe("b").id()))
                .map(DestinationInfo::name)
                .contains("b");
    }

    @Test
    void anExclusiveReceiveEndsWithItsConnection() throws Exception {
        try (Connection first = factory.createConnection()) {
            first.createSession().createConsumer(new WaybillQueue("orders;exclusive"));
            assertThatThrownBy(() -> session.createConsumer(ORDERS)).hasMessageContaining("exclusive consumer");
        }
        send(ORDERS, "a");

        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("a");
    }

    private Waybill waybill() {
        return Waybill.of(factory);
    }

    private static <T> Future<T> whenWaiting(Callable<T> call) {
        var task = new FutureTask<>(call);
        var thread = new Thread(task);
        thread.start();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return task;
    }
}
