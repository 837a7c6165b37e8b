package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consumers with selectors, on any store. Cost is counted in entries read, not in time. */
public abstract class SelectionContract extends EngineTestBase {
    protected SelectionContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aMatchBehindADeepBacklogIsFoundAndTheBacklogIsReadOnce() {
        fill(20_000, i -> message(ORDERS, "no").with("n", 0));
        message(ORDERS, "deep").with("n", 1).send();
        restart();
        Receiver picky = selecting("n = 1");

        assertThat(drain(picky)).containsExactly("deep");
        entriesRead.set(0);
        for (int i = 0; i < 50; i++) {
            message(ORDERS, "no").with("n", 0).send();
            message(ORDERS, "yes").with("n", 1).send();
            assertThat(drain(picky)).containsExactly("yes");
        }

        assertThat(entriesRead).hasValue(100);
        assertThat(engine.status(APP, "orders").depth()).isEqualTo(20_050);
    }

    @Test
    void aStartReadsNoBacklog() {
        fill(2000, i -> message(ORDERS, "waits"));
        stopEngine();
        entriesRead.set(0);

        startEngine();

        assertThat(entriesRead).hasValueLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplyIsFoundByItsCorrelationIdWithoutReadingTheBacklog(boolean express) {
        fill(100_000, i -> {
            Draft other = message(ORDERS, "").correlation("other" + i);
            return express ? other.express() : other;
        });
        message(ORDERS, "early").correlation("it's mine").with("n", 1).send();
        Receiver picky = selecting("n = 1 AND JMSCorrelationID = 'it''s mine'");
        assertThat(drain(picky)).containsExactly("early");
        message(ORDERS, "").correlation("another").with("n", 1).send();
        message(ORDERS, "late").correlation("it's mine").with("n", 1).send();

        assertThat(drain(picky)).containsExactly("late");
        assertThat(entriesRead.get()).isLessThan(20);
    }

    @Test
    void aBurstLargerThanItsMemoryComesWholeAndInOrder() {
        Receiver picky = selecting("n >= 0");
        assertThat(next(picky)).isNull();

        fill(3500, i -> message(ORDERS, "m" + i).with("n", i));
        assertThat(text(next(picky).takeMessage())).isEqualTo("m0");
        message(ORDERS, "last").with("n", 0).send();
        message(ORDERS, "urgent").with("n", 0).priority(9).send();

        assertThat(drain(picky))
                .isEqualTo(Stream.of(
                                Stream.of("urgent"), IntStream.range(1, 3500).mapToObj(i -> "m" + i), Stream.of("last"))
                        .flatMap(part -> part)
                        .toList());
    }

    @Test
    void whatWasHeldDelayedOrBlockedWhenItWasPassedComesLater() {
        message(ORDERS, "held").with("n", 1).send();
        message(ORDERS, "delayed").with("n", 1).delay(100).send();
        message(ORDERS, "blocker").with(Message.GROUP_ID, "g").send();
        message(ORDERS, "blocked").with("n", 1).with(Message.GROUP_ID, "g").send();
        Receiver plain = consumer(ConsumerKind.SESSION);
        Delivery held = next(plain);
        Receiver picky = selecting("n = 1");
        assertThat(next(picky)).isNull();

        next(plain).acknowledge().await();
        held.release();
        advance(100);

        assertThat(drain(picky)).containsExactly("held", "delayed", "blocked");
    }

    @Test
    void aSelectorSeesTheDeliveryCountRise() {
        message(ORDERS, "a").send();
        Receiver retries = selecting("JMSXDeliveryCount > 1");
        assertThat(next(retries)).isNull();

        next(consumer(ConsumerKind.SESSION)).release();

        assertThat(drain(retries)).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a <> 'x'",
                "a NOT IN ('x')",
                "a NOT LIKE 'x'",
                "NOT (a = 'x')",
                "a = a",
                "JMSCorrelationID <> 'x'",
                "JMSCorrelationID = '.*'",
                "a LIKE '.*'"
            })
    void aMessageThatLacksWhatASelectorNamesIsPassedOver(String selector) {
        message(ORDERS, "lacks it").send();
        message(ORDERS, "has it").with("a", ".*").correlation(".*").send();

        assertThat(drain(selecting(selector))).containsExactly("has it");
    }

    @Test
    void selectiveAndPlainConsumersWaitingTogetherGetEachMessageOnce() throws Exception {
        int total = 3000;
        List<Receiver> receivers =
                List.of(selecting("n = 0"), selecting("n < 2"), selecting("n = 9"), consumer(ConsumerKind.SESSION));
        var received = new ConcurrentLinkedQueue<String>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<Void>> consumers = receivers.stream()
                    .map(receiver -> threads.<Void>submit(() -> {
                        for (Delivery next = receiver.receive(Long.MAX_VALUE);
                                next != null;
                                next = receiver.receive(Long.MAX_VALUE)) {
                            received.add(text(next.takeMessage()));
                            next.acknowledge().await();
                        }
                        return null;
                    }))
                    .toList();
            IntStream.range(0, total)
                    .forEach(i ->
                            message(ORDERS, "m" + i).with("n", i % 3).express().send());

            await().until(() -> engine.status(APP, "orders").depth() == 0);
            receivers.forEach(Receiver::close);
            for (Future<Void> consumer : consumers) {
                consumer.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(received).hasSize(total).doesNotHaveDuplicates();
    }

    @Test
    void aSearchThatOutlastsAStopDeliversNothingUntilTheStart() throws Exception {
        fill(50_000, i -> message(ORDERS, "m" + i).with("n", i));
        Receiver picky = selecting("n = 49999");
        CompletableFuture<Delivery> search = CompletableFuture.supplyAsync(() -> next(picky));
        while (entriesRead.get() == 0) {
            Thread.onSpinWait();
        }

        picky.setStopped(true);
        boolean stoppedInTime = entriesRead.get() < 100_000;

        assertThat(search.get() == null || !stoppedInTime).isTrue();
        picky.setStopped(false);
        assertThat(search.get() == null ? next(picky) : search.get()).isNotNull();
    }

    @Test
    void aMatchThatTheStoreFailedToClaimIsOfferedAgain() {
        message(ORDERS, "wanted").with("n", 1).send();
        restart();
        Receiver picky = selecting("n = 1");
        failOnce.put("claim", ErrorCode.STORE_UNAVAILABLE);

        assertFails(ErrorCode.STORE_UNAVAILABLE, () -> next(picky));

        assertThat(drain(picky)).containsExactly("wanted");
    }

    private Receiver selecting(String selector) {
        return engine.consume(APP, ORDERS.name(), Selector.parse(selector), ConsumerKind.SESSION);
    }

    private void fill(int count, Function<Integer, Draft> draft) {
        Transaction transaction = engine.begin();
        IntStream.range(0, count).forEach(i -> draft.apply(i).sendIn(transaction));
        transaction.commit();
    }
}
