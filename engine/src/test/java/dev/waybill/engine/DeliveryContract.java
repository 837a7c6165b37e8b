package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Retries, 'not now', expiry and dead letters, which every store must carry alike. */
public abstract class DeliveryContract extends EngineTestBase {
    protected DeliveryContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aPlainRollbackRedeliversAtOnceAndTheTenthFailureIsADeadLetter() {
        message(ORDERS, "poison").with("order", 7).send();
        Receiver consumer = consumer(ConsumerKind.SESSION);

        for (int count = 1; count <= 10; count++) {
            Delivery delivery = next(consumer);
            assertThat(delivery.deliveryCount()).isEqualTo(count);
            delivery.recordFailure("boom " + count);
            delivery.release();
        }
        restart();

        assertThat(engine.status(APP, "orders").depth()).isZero();
        assertThat(deadLetters()).singleElement().satisfies(dead -> {
            assertThat(text(dead)).isEqualTo("poison");
            assertThat(dead.message().properties()).containsEntry("order", 7);
            assertThat(dead.engineProperties())
                    .containsEntry(DeadLetters.REASON, "ATTEMPTS_EXHAUSTED")
                    .containsEntry(DeadLetters.DETAIL, "Failed 10 attempts; the last: boom 10")
                    .containsEntry(DeadLetters.ORIGIN, "orders")
                    .containsEntry(DeadLetters.ATTEMPTS, 10)
                    .containsEntry(DeadLetters.TIME, now)
                    .containsEntry(Message.SENDER, "app:shop");
        });
    }

    @Test
    void aDeathAndAReplayAreOneCommitEach() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1).withDeadLetterQueue("failed"));
        message(ORDERS, "poison").send();
        Delivery last = next(consumer(ConsumerKind.SESSION));
        changes.clear();

        last.release();
        engine.replay(APP, "failed", null);

        assertThat(changes).containsExactly("-1 +1", "-1 +1");
        assertThat(next(consumer(ConsumerKind.SESSION)).deliveryCount()).isOne();
    }

    @Test
    void retriesBackOffFromASecondToAMinuteWhileOtherMessagesFlow() {
        message(ORDERS, "failing").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);

        for (long seconds : new long[] {1, 2, 4, 8, 16, 32, 60, 60}) {
            next(consumer).release();
            message(ORDERS, "fine").send();
            advance(seconds * 1000 - 1);
            assertThat(drain(consumer)).containsExactly("fine");
            advance(1);
        }
        assertThat(drain(consumer)).containsExactly("failing");
    }

    @Test
    void aBeansOwnRulesApplyToItsFailuresAndLeaveTheQueuesAlone() {
        Duration delay = Duration.ofSeconds(7);
        Receiver bean = consumer(ConsumerKind.bean(
                queue -> queue.withMaxAttempts(12).withRetryDelay(delay, delay).withDeadLetterQueue("mine")));
        message(ORDERS, "for the bean").send();
        for (int attempt = 1; attempt <= 12; attempt++) {
            next(bean).release();
            advance(6999);
            assertThat(next(bean)).isNull();
            advance(1);
        }
        message(ORDERS, "for the session").send();
        Receiver session = consumer(ConsumerKind.SESSION);
        for (int attempt = 1; attempt <= 10; attempt++) {
            next(session).release();
        }

        assertThat(browse("mine")).map(EngineTestBase::text).containsExactly("for the bean");
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("for the session");
    }

    @Test
    void aMessageThatKillsTheProcessRunsOutOfAttemptsToo() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(2));
        message(ORDERS, "killer").send();

        for (int i = 0; i < 2; i++) {
            assertThat(next(consumer(ConsumerKind.SESSION))).isNotNull();
            restart();
        }

        assertThat(next(consumer(ConsumerKind.SESSION))).isNull();
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("killer");
    }

    @Test
    void aMessageThatWasNeverHandedOverUsesNoAttemptAndNoDelay() throws InterruptedException {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        message(ORDERS, "a").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);

        consumer.receive(0).release();

        assertThat(next(consumer).deliveryCount()).isEqualTo(1);
    }

    @Test
    void aQueueCanNameItsOwnDeadLetterQueueAndADeadLetterReleasesItsGroup() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1).withDeadLetterQueue("failed"));
        message(ORDERS, "first").with(Message.GROUP_ID, "g").send();
        message(ORDERS, "second").with(Message.GROUP_ID, "g").send();
        restart();
        Receiver consumer = consumer(ConsumerKind.BEAN);

        Delivery first = next(consumer);
        assertThat(next(consumer)).isNull();
        first.release();

        assertThat(drain(consumer)).containsExactly("second");
        assertThat(browse("failed")).map(EngineTestBase::text).containsExactly("first");
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aDeadLetterThatDiesAgainEndsInTheSystemQueueAndStaysThere() {
        QueueSettings once = QueueSettings.defaults().withMaxAttempts(1);
        engine.declare(APP, ORDERS, once.withDeadLetterQueue("failed"));
        engine.declare(APP, Address.queue("failed"), once.withDeadLetterQueue("orders"));
        message(ORDERS, "a").send();

        next(consumer(ConsumerKind.SESSION)).release();
        next(engine.consume(APP, "failed", Selector.ALL, ConsumerKind.SESSION)).release();
        Receiver system = engine.consume(APP, Waybill.DEAD_LETTER_QUEUE, Selector.ALL, ConsumerKind.SESSION);
        IntStream.range(0, 20).forEach(i -> next(system).release());

        assertThat(deadLetters()).singleElement().satisfies(dead -> {
            assertThat(dead.deadLetter().origin()).isEqualTo("orders");
            assertThat(dead.deadLetter().detail()).contains("Then in queue 'failed'");
        });
    }

    @Test
    void aFailureTextThatCannotBeStoredDoesNotStopTheDeadLetter() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        message(ORDERS, "a").send();

        Delivery delivery = next(consumer(ConsumerKind.SESSION));
        delivery.recordFailure("\ud800" + "x".repeat(1_000_000));
        delivery.release();

        assertThat(deadLetters().get(0).deadLetter().detail()).hasSize(2000).contains("?xxx");
    }

    @Test
    void notNowUsesNoAttemptHoweverLongTheOutage() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        message(ORDERS, "a").send();
        message(ORDERS, "b").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);

        for (int probe = 0; probe < 50; probe++) {
            Delivery delivery = next(consumer);
            delivery.notNow("host down");
            delivery.release();
            long pauseMillis = probe < 4 ? 1000L << probe : 10_000;
            advance(pauseMillis - 1);
            assertThat(next(consumer)).isNull();
            advance(1);
        }

        assertThat(drain(consumer)).containsExactly("a", "b");
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aPausedConsumerProbesWithOneMessageAndHoldsUpNoOtherConsumer() {
        List.of("a", "b", "c", "d").forEach(text -> message(ORDERS, text).send());
        Receiver paused = consumer(ConsumerKind.BEAN);
        Delivery refused = next(paused);
        refused.notNow("host down");
        refused.acknowledge();

        assertThat(text(next(consumer(ConsumerKind.SESSION)).takeMessage())).isEqualTo("a");
        advance(1000);
        Delivery probe = next(paused);
        assertThat(next(paused)).isNull();
        probe.acknowledge().await();
        assertThat(next(paused)).isNotNull();
        assertThat(next(paused)).isNotNull();
    }

    @Test
    void afterAPauseASessionCanFillItsNextTransaction() {
        List.of("a", "b").forEach(text -> message(ORDERS, text).send());
        Receiver session = consumer(ConsumerKind.SESSION);
        Delivery refused = next(session);
        refused.notNow("host down");
        refused.release();
        assertThat(next(session)).isNull();

        advance(1000);

        assertThat(next(session)).isNotNull();
        assertThat(next(session)).isNotNull();
    }

    @Test
    void aPauseEndsWhenTheClockStepsBack() {
        message(ORDERS, "a").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);
        Delivery delivery = next(consumer);
        delivery.notNow("host down");
        delivery.release();

        advance(-3_600_000);

        assertThat(drain(consumer)).containsExactly("a");
    }

    @Test
    void aDelaySpansARestart() {
        message(ORDERS, "a").delay(5000).send();
        restart();

        advance(4999);
        assertThat(drain(consumer(ConsumerKind.SESSION))).isEmpty();
        advance(1);
        assertThat(drain(consumer(ConsumerKind.SESSION))).containsExactly("a");
    }

    @Test
    void aRetryKeepsItsDelayAndItsDeliveryTimeThroughARestartHoweverManyConsumersAsk() {
        long due = now + 5000;
        message(ORDERS, "a").delay(5000).send();
        advance(5000);
        next(consumer(ConsumerKind.BEAN)).release();
        restart();
        List<Receiver> crowd =
                Stream.generate(() -> consumer(ConsumerKind.BEAN)).limit(20).toList();

        advance(999);
        assertThat(crowd).map(EngineTestBase::next).containsOnlyNulls();
        advance(1);

        assertThat(crowd.stream().map(EngineTestBase::next).filter(Objects::nonNull))
                .map(delivery -> delivery.takeMessage().message().deliverAt())
                .containsExactly(due);
    }

    @ParameterizedTest
    @ValueSource(longs = {-86_400_000, 86_400_000})
    void orderHoldsAndDeliveryGoesOnWhenTheClockSteps(long step) {
        message(ORDERS, "before").send();
        advance(step);
        message(ORDERS, "after").send();
        message(ORDERS, "delayed").delay(1000).send();
        restart();
        advance(step);
        message(ORDERS, "restarted").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);

        List<String> expected =
                step < 0 ? List.of("before", "after", "restarted") : List.of("before", "after", "delayed", "restarted");
        assertThat(drain(consumer)).isEqualTo(expected);
    }

    @Test
    void aRetryAfterTheClockHasSteppedBackWaitsOnlyItsDelay() {
        message(ORDERS, "a").send();
        Receiver consumer = consumer(ConsumerKind.BEAN);
        advance(-86_400_000);
        next(consumer).release();

        advance(1000);

        assertThat(drain(consumer)).containsExactly("a");
    }

    @Test
    void whatExpiresDuringDowntimeBecomesADeadLetterWithNoConsumerAndStopsExpiring() {
        Transaction transaction = engine.begin();
        IntStream.range(0, 2100)
                .forEach(i -> message(ORDERS, "a").timeToLive(1000).sendIn(transaction));
        transaction.commit();
        restart();

        advance(1000);
        advance(1_000_000);

        assertThat(engine.status(APP, "orders").depth()).isZero();
        assertThat(deadLetters())
                .hasSize(2100)
                .allMatch(dead -> dead.deadLetter().reason() == DeadLetters.Reason.EXPIRED);
    }

    @Test
    void anExpiredMessageIsNeitherDeliveredNorBrowsedEvenBeforeTheSweep() {
        message(ORDERS, "stale").timeToLive(10).send();
        message(ORDERS, "live").send();
        now += 10;

        assertThat(browse("orders")).map(EngineTestBase::text).containsExactly("live");
        assertThat(drain(consumer(ConsumerKind.SESSION))).containsExactly("live");
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("stale");
    }

    @Test
    void anExpiredExpressMessageIsDroppedAndCounted() {
        message(ORDERS, "a").express().timeToLive(10).send();

        advance(10);

        assertThat(engine.status(APP, "orders"))
                .extracting(
                        QueueStatus::depth,
                        QueueStatus::consumers,
                        status -> status.totals().dropped())
                .containsExactly(0L, 0, 1L);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void whatExpiresForAnOfflineSubscriberLeavesItsBacklogAndIsCounted() {
        subscriber("away").close();
        message(NEWS, "stale").timeToLive(10).send();
        message(NEWS, "live").send();

        advance(10);

        assertThat(engine.status(APP, "news;subscriber;away"))
                .extracting(QueueStatus::depth, status -> status.totals().deadLettered())
                .containsExactly(1L, 1L);
        assertThat(drain(subscriber("away"))).containsExactly("live");
        assertThat(deadLetters()).map(EngineTestBase::text).containsExactly("stale");
    }

    @Test
    void aConsumerThatIsWokenForAnExpiredMessageGetsTheNextLiveOne() throws Exception {
        CompletableFuture<Delivery> waiting = waitingOn(consumer(ConsumerKind.SESSION));
        Draft stale = message(ORDERS, "stale").timeToLive(10);
        now += 10;

        stale.send();
        await().until(() -> !deadLetters().isEmpty());
        message(ORDERS, "live").send();

        assertThat(text(waiting.get().takeMessage())).isEqualTo("live");
    }

    @Test
    void aConsumerThatIsStuckOnOneMessageLeavesAllTheRestToAnother() {
        Receiver stuck = consumer(ConsumerKind.SESSION);
        Receiver idle = consumer(ConsumerKind.SESSION);
        List<String> texts = IntStream.range(0, 50).mapToObj(String::valueOf).toList();
        texts.forEach(text -> message(ORDERS, text).send());

        assertThat(text(next(stuck).takeMessage())).isEqualTo("0");

        assertThat(drain(idle)).isEqualTo(texts.subList(1, 50));
    }

    @Test
    void aBrowserThatHasStoppedHalfwayHoldsNothing() {
        List.of("a", "b", "c").forEach(text -> message(ORDERS, text).send());
        Browser browser = engine.browse(APP, "orders", Selector.ALL, true);
        assertThat(text(browser.next().stored())).isEqualTo("a");
        Receiver consumer = consumer(ConsumerKind.SESSION);

        assertThat(Stream.generate(() -> next(consumer)).limit(3))
                .map(delivery -> text(delivery.takeMessage()) + delivery.deliveryCount())
                .containsExactly("a1", "b1", "c1");
    }

    @Test
    void aWaitingConsumerGetsAMessageThatAStoppedOneWasWokenFor() throws Exception {
        Receiver stopped = consumer(ConsumerKind.SESSION);
        CompletableFuture<Delivery> toStopped = waitingOn(stopped);
        CompletableFuture<Delivery> toOther = waitingOn(consumer(ConsumerKind.SESSION));
        stopped.setStopped(true);

        message(ORDERS, "a").send();

        assertThat(text(toOther.get().takeMessage())).isEqualTo("a");
        stopped.close();
        assertThat(toStopped.get()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingTheEngineEndsAWait(boolean stopped) {
        Receiver consumer = consumer(ConsumerKind.SESSION);
        consumer.setStopped(stopped);
        CompletableFuture<Delivery> waiting = waitingOn(consumer);

        engine.close();

        assertThatThrownBy(waiting::get).hasMessageContaining("closed");
    }

    private static CompletableFuture<Delivery> waitingOn(Receiver receiver) {
        var result = new CompletableFuture<Delivery>();
        var thread = new Thread(() -> {
            try {
                result.complete(receiver.receive(Long.MAX_VALUE));
            } catch (InterruptedException | RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        thread.start();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return result;
    }
}
