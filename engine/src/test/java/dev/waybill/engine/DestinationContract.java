package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Queues, topics, subscriptions, names, limits and the gate, on any store. */
public abstract class DestinationContract extends EngineTestBase {
    private static final SubscriptionName BILLING = new SubscriptionName(null, "billing");

    protected DestinationContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void eachSubscriptionGetsWhatWasPublishedSinceItWasMadeEvenWhileAway() {
        message(NEWS, "unheard").send();
        subscriber("early").close();
        message(NEWS, "one").send();
        subscriber("late").close();
        restart();
        message(NEWS, "two").send();

        assertThat(drain(subscriber("early"))).containsExactly("one", "two");
        assertThat(drain(subscriber("late"))).containsExactly("two");
    }

    @Test
    void aSubscriptionHasItsOwnAttemptsAndFollowsItsTopicsSettings() {
        Receiver failing = subscriber("billing");
        Receiver healthy = subscriber("shipping");
        engine.declare(APP, NEWS, QueueSettings.defaults().withMaxAttempts(1).withDeadLetterQueue("failed"));
        message(NEWS, "a").send();

        next(failing).release();

        assertThat(next(healthy).deliveryCount()).isEqualTo(1);
        assertThat(browse("failed").get(0).engineProperties())
                .containsEntry(DeadLetters.ORIGIN, "news")
                .containsEntry(DeadLetters.SUBSCRIPTION, "billing");
    }

    @Test
    void unsubscribingRemovesTheBacklogEvenIfARestartFallsInBetween() {
        subscriber("billing").close();
        Transaction transaction = engine.begin();
        IntStream.range(0, 2500)
                .forEach(i -> message(NEWS, "a")
                        .with(Message.GROUP_ID, "g" + i % 3)
                        .delay(i % 2)
                        .sendIn(transaction));
        transaction.commit();

        engine.unsubscribe(APP, BILLING);
        restart();
        assertThat(queuesWithMessages()).hasSize(1);
        engine.catchUp();

        assertThat(queuesWithMessages()).isEmpty();
        assertThat(drain(subscriber("billing"))).isEmpty();
    }

    @Test
    void aChangedSelectorRemovesTheBacklogEvenIfARestartFallsInBetween() {
        subscriber("billing").close();
        message(NEWS, "old").with("n", 1).send();
        var narrower = new Subscription(NEWS, BILLING, true, true, Selector.parse("n = 1"), null);

        engine.subscribe(APP, narrower, ConsumerKind.SESSION).close();
        restart();

        assertThat(drain(engine.subscribe(APP, narrower, ConsumerKind.SESSION))).isEmpty();
        engine.catchUp();
        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void whatAnOpenTransactionHoldsOrAddsAtAnUnsubscribeIsSweptAfterwards() {
        Receiver receiver = subscriber("billing");
        message(NEWS, "held").send();
        Delivery held = next(receiver);
        Transaction late = engine.begin();
        message(NEWS, "late").sendIn(late);
        receiver.close();
        engine.unsubscribe(APP, BILLING);
        engine.catchUp();

        held.release();
        late.commit();
        engine.catchUp();

        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aSubscriptionInUseCannotBeDeletedMovedOrTakenOver() {
        subscriber("billing");
        var own = new SubscriptionName("client", "own");
        engine.subscribe(APP, durable("news", own, false), ConsumerKind.SESSION);

        assertFails(ErrorCode.IN_USE, "has a consumer", () -> engine.unsubscribe(APP, BILLING));
        assertFails(
                ErrorCode.IN_USE,
                "has a consumer",
                () -> engine.subscribe(APP, durable("sport", BILLING, true), ConsumerKind.SESSION));
        assertFails(
                ErrorCode.IN_USE,
                "has a consumer",
                () -> engine.subscribe(APP, durable("news", own, false), ConsumerKind.SESSION));
        assertFails(
                ErrorCode.IN_USE,
                "not shared",
                () -> engine.subscribe(APP, durable("news", own, true), ConsumerKind.SESSION));
    }

    @Test
    void aStoredSubscriptionOpensThoughItsSelectorWouldNowBeRefused() {
        var terms = new Subscription(
                NEWS, new SubscriptionName(null, "old"), true, true, Selector.restore("a = 1 OR TRUE = 0"), null);
        engine.subscribe(APP, terms, ConsumerKind.SESSION).close();
        restart();

        message(NEWS, "wanted").with("a", 1).send();
        message(NEWS, "other").send();

        assertThat(drain(engine.subscribe(APP, terms, ConsumerKind.SESSION))).containsExactly("wanted");
    }

    @Test
    void namingAnotherTopicStartsASubscriptionAfresh() {
        subscriber("billing").close();
        message(NEWS, "old").send();

        Receiver moved = engine.subscribe(APP, durable("sport", BILLING, true), ConsumerKind.SESSION);
        message(NEWS, "news").send();
        message(Address.topic("sport"), "sport").send();
        engine.catchUp();

        assertThat(drain(moved)).containsExactly("sport");
        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aSubscriptionKeepsItsSelectorAndItsIgnoredPublisherThroughARestart() {
        var terms = new Subscription(NEWS, BILLING, true, false, Selector.parse("n > 1"), "me");
        engine.subscribe(APP, terms, ConsumerKind.SESSION).close();
        restart();

        message(NEWS, "small").with("n", 1).send();
        message(NEWS, "large").with("n", 2).send();
        engine.send(APP, "me", message(NEWS, "own").with("n", 2).build(), null).await();

        assertThat(drain(engine.subscribe(APP, terms, ConsumerKind.SESSION))).containsExactly("large");
    }

    @Test
    void aStalledNonDurableSubscriberIsClosedAndHoldsNobodyUp() {
        var terms = new Subscription(NEWS, null, false, false, Selector.ALL, null);
        Receiver stalled = engine.subscribe(APP, terms, ConsumerKind.SESSION);
        Receiver keen = engine.subscribe(APP, terms, ConsumerKind.SESSION);

        for (int i = 0; i < 40; i++) {
            message(NEWS, "").body(new byte[1 << 20]).express().send();
            assertThat(drain(keen)).hasSize(1);
        }

        assertFails(ErrorCode.CLOSED, "behind", () -> next(stalled));
        engine.catchUp();
        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aSlowNonDurableSubscriberKeepsItsPersistentBacklogUntilItStallsForAMinute() {
        Receiver slow = engine.subscribe(
                APP, new Subscription(NEWS, null, false, false, Selector.ALL, null), ConsumerKind.SESSION);
        Draft large = message(NEWS, "").body(new byte[17 << 20]);
        large.send();
        large.send();

        for (int i = 0; i < 2; i++) {
            advance(59_999);
            large.send();
            next(slow).acknowledge().await();
        }
        advance(60_000);
        large.send();

        assertFails(ErrorCode.CLOSED, "stopped receiving", () -> next(slow));
    }

    @Test
    void whatTemporaryQueuesAndNonDurableSubscriptionsHeldIsGoneAfterARestart() {
        Address temporary = engine.createTemporary(APP, Address.Kind.QUEUE);
        engine.subscribe(APP, new Subscription(NEWS, null, false, false, Selector.ALL, null), ConsumerKind.SESSION);
        message(temporary, "a").send();
        message(NEWS, "a").send();
        assertThat(queuesWithMessages()).hasSize(2);

        restart();
        engine.catchUp();

        assertThat(queuesWithMessages()).isEmpty();
        assertFails(ErrorCode.NO_SUCH_DESTINATION, "temporary", message(temporary, "b")::send);
    }

    @Test
    void whatExpiresInATemporaryQueueIsDroppedAndCounted() {
        Address temporary = engine.createTemporary(APP, Address.Kind.QUEUE);
        message(temporary, "a").timeToLive(10).send();

        advance(10);

        assertThat(engine.status(APP, temporary.name()))
                .extracting(
                        QueueStatus::depth,
                        QueueStatus::consumers,
                        status -> status.totals().dropped())
                .containsExactly(0L, 0, 1L);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void similarNamesStayDistinct() {
        List<String> names = List.of("a", "A", "../a", "a/b", "é'\"😀", "x".repeat(254) + "1", "x".repeat(254) + "2");
        names.forEach(name -> message(Address.queue(name), name).send());
        restart();

        for (String name : names) {
            assertThat(drain(engine.consume(APP, " " + name + " ", Selector.ALL, ConsumerKind.SESSION)))
                    .containsExactly(name);
        }
    }

    @Test
    void aNameThatReadsAsSqlOrAsAPathIsOnlyAName() {
        List<String> names =
                List.of("x') DROP SCHEMA waybill CASCADE --", "$$", "%", "_", ".", "..", "/", "db/CURRENT");
        names.forEach(name -> message(Address.queue(name), name).send());
        restart();

        for (String name : names) {
            assertThat(drain(engine.consume(APP, name, Selector.ALL, ConsumerKind.SESSION)))
                    .containsExactly(name);
        }
    }

    @Test
    void aNameThatBreaksARuleIsRefused() {
        for (String name : List.of("", " ", "a@b", "a;b", "a\\b", "a\nb", "a\ud800", "System$x", "x".repeat(256))) {
            assertFails(
                    ErrorCode.INVALID_NAME,
                    "name",
                    () -> engine.consume(APP, name, Selector.ALL, ConsumerKind.SESSION));
        }
    }

    @Test
    void queuesAndTopicsShareOneNamespace() {
        message(ORDERS, "a").send();

        assertFails(
                ErrorCode.NO_SUCH_DESTINATION,
                "'orders' is a queue, not a topic",
                () -> message(Address.topic("orders"), "b").send());
    }

    @Test
    void theSystemDeadLetterQueueCanOnlyBeRead() {
        Address system = Address.queue(Waybill.DEAD_LETTER_QUEUE);

        assertFails(
                ErrorCode.ACCESS_DENIED,
                "only be read",
                () -> message(system, "a").send());
        assertFails(
                ErrorCode.ACCESS_DENIED, "only be read", () -> engine.declare(APP, system, QueueSettings.defaults()));
    }

    @Test
    void aRefusedSendStoresNothing() {
        Map<Draft, ErrorCode> refused = Map.of(
                message(ORDERS, "").body(new byte[Limits.BODY_BYTES + 1]), ErrorCode.TOO_LARGE,
                message(ORDERS, "").with("big", "x".repeat(Limits.HEADER_BYTES)), ErrorCode.TOO_LARGE,
                message(ORDERS, "").with("half", "\ud800"), ErrorCode.INVALID_MESSAGE,
                message(ORDERS, "").with(Message.SENDER, "admin"), ErrorCode.INVALID_MESSAGE,
                message(ORDERS, "").with(DeadLetters.ORIGIN, "elsewhere"), ErrorCode.INVALID_MESSAGE);

        refused.forEach((draft, code) -> assertFails(code, " ", draft::send));

        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aBodyAtTheLimitSurvivesARollbackAndARestart() {
        byte[] body = new byte[Limits.BODY_BYTES];
        new Random(1).nextBytes(body);
        message(ORDERS, "").body(body).send();
        next(consumer(ConsumerKind.SESSION)).release();
        restart();

        byte[] received = next(consumer(ConsumerKind.SESSION))
                .takeMessage()
                .message()
                .body()
                .bytes();
        assertThat(Arrays.mismatch(received, body)).isEqualTo(-1);
    }
}
