package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Subscribers;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.trigger.Rule;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Subscribers that have targets, on any store. They run on the test's own thread, whenever it moves the clock. */
public abstract class PropagationContract extends FeatureTestBase {
    private static final String BACKLOG = "news;subscriber;copy";
    private static final long LONGEST_PAUSE = 10_000;

    protected PropagationContract(StoreFixture fixture) {
        super(fixture);
    }

    @BeforeEach
    void startPropagating() {
        engine.propagations().start(Runnable::run);
    }

    @Test
    void whatItsRuleOrARecipientListGivesItMovesOnAsItWas() {
        news().put("copy", "amount > 100", null, "orders");
        Message large = message(NEWS, "large")
                .id("ID:large")
                .with("amount", 500)
                .correlation("c")
                .timeToLive(86_400_000)
                .build();
        engine.send(APP, null, large, null).await();
        message(NEWS, "small").with("amount", 5).send();
        message(NEWS, "named").with(Options.RECIPIENTS, "copy").send();
        restart();
        startPropagating();

        awaitTexts("orders", "large", "named");
        Message moved = browse("orders").get(0).message();
        assertThat(moved.withContent(large.properties(), large.body())).isEqualTo(large.withAddresses(ORDERS, null));
        assertThat(moved.properties()).containsEntry("amount", 500).containsEntry(Rule.FORWARDS, 1);
        assertThat(news().list())
                .containsExactly(
                        new Subscribers.Subscriber("copy", "amount > 100", "app:shop", 0, "orders", null, null));
    }

    @Test
    void aBacklogMovesInBatchesAndInCommitOrderWhateverItsGroupsAndPriorities() {
        news().put("copy", null);
        orders(DEFAULTS.withTransactional(true));
        var sends = engine.begin();
        String[] texts = IntStream.range(0, 510).mapToObj(Integer::toString).toArray(String[]::new);
        for (int i = 0; i < texts.length; i++) {
            Draft draft = message(NEWS, texts[i]).priority(i % 3);
            (i % 10 < 2 ? draft.with(Message.GROUP_ID, "g") : draft).sendIn(sends);
        }
        sends.commit();
        news().put("copy", null, null, "orders");
        long before = commits.get();

        awaitTexts("orders", texts);
        assertThat(commits.get() - before).isLessThan(30);
    }

    @Test
    void aDelayedMessageMovesAtOnceAndKeepsItsDueTime() {
        news().put("copy", null, null, "orders");
        advance(1);
        message(NEWS, "later").delay(86_400_000).send();

        eventually(() -> assertThat(engine.status(APP, "orders").scheduled()).isOne());
    }

    @Test
    void oneThatIsIdleTakesNoThread() {
        var tasks = new AtomicInteger();
        engine.propagations().start(task -> {
            tasks.incrementAndGet();
            task.run();
        });
        news().put("copy", null, null, "orders");

        IntStream.range(0, 20).forEach(tick -> advance(1_000));

        assertThat(tasks.get()).isBetween(1, 5);
    }

    @Test
    void aFullTargetTakesWhatFitsAndHoldsUpOnlyItsOwnSubscriber() {
        orders(DEFAULTS.withMaxBytes(2_500).withMaxAttempts(1));
        engine.declare(APP, NEWS, DEFAULTS.withMaxAttempts(1));
        news().put("copy", null, null, "orders");
        news().put("other", null, null, "archive");
        List<String> texts =
                IntStream.range(0, 4).mapToObj(i -> ("" + i).repeat(1_000)).toList();
        texts.forEach(text -> message(NEWS, text).send());

        awaitHoldup("quota");
        advance(LONGEST_PAUSE);
        assertThat(depth("archive")).isEqualTo(4);
        assertThat(engine.status(APP, BACKLOG).findings())
                .extracting(Finding::kind)
                .contains(Finding.Kind.NOT_NOW);
        assertThat(drain("orders")).isEqualTo(texts.subList(0, 2));

        awaitTexts("orders", texts.get(2), texts.get(3));
        assertThat(copy().lastError()).isNull();
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aRefusedMessageLetsThoseBeforeItGoAndIsNotOvertaken() {
        orders(DEFAULTS.withTransactional(true));
        news().put("copy", null, null, "orders");
        message(NEWS, "first").send();
        message(NEWS, "express").id("ID:express").express().send();
        message(NEWS, "last").send();

        awaitHoldup("takes no express message (at the message ID:express)");
        assertThat(drain("orders")).containsExactly("first");
        orders(DEFAULTS.withTransactional(false));

        awaitTexts("orders", "express", "last");
    }

    @Test
    void itSendsAsItsOwnerWhoseRightsAreCheckedAtEachMove() {
        orders(DEFAULTS);
        engine.declare(APP, NEWS, DEFAULTS);
        engine.subscribers(Principal.OWNER, "news").put("copy", null, "app:partner", "orders");
        message(NEWS, "one").send();

        awaitHoldup("'send' on 'orders'");
        allow(ORDERS, "app:partner", Right.SEND);
        awaitHoldup("'receive' on 'news'");
        allow(NEWS, "app:partner", Right.RECEIVE);
        awaitTexts("orders", "one");
        assertThat(browse("orders")).extracting(StoredMessage::sender).containsExactly("app:partner");

        engine.acls(APP).add("orders", AclEntry.denying("app:partner", Right.SEND));
        message(NEWS, "two").send();
        awaitHoldup("'send' on 'orders'");
        assertThat(texts(BACKLOG)).containsExactly("two");
    }

    @Test
    void nobodyGainsARightOrANameByATarget() {
        orders(DEFAULTS);
        news().put("copy", null, null, "orders");
        news().put("plain", null);
        allow(NEWS, "app:partner", Right.CONFIGURE);
        Subscribers partners = engine.subscribers(PARTNER, "news");

        assertFails(ErrorCode.ACCESS_DENIED, "only that owner", () -> partners.put("copy", null, null, "theirs"));
        assertFails(ErrorCode.ACCESS_DENIED, "only that owner", () -> partners.put("plain", null, null, "theirs"));
        assertFails(ErrorCode.ACCESS_DENIED, "only that owner", () -> news().put("copy", null, "system:owner"));
        assertFails(ErrorCode.ACCESS_DENIED, "'receive'", () -> partners.put("own", null, null, "theirs"));
        allow(NEWS, "app:partner", Right.RECEIVE);
        assertFails(ErrorCode.ACCESS_DENIED, "'send'", () -> partners.put("own", null, null, "orders"));
        for (String owner : List.of("sso:ann", "db:billing", "ann@branch")) {
            assertFails(
                    ErrorCode.INVALID_SETTING,
                    "sends as its owner",
                    () -> engine.subscribers(Principal.OWNER, "news").put("own", null, owner, "orders"));
        }
        assertThat(news().list()).extracting(Subscribers.Subscriber::target).containsExactly("orders", "");
        assertFails(ErrorCode.NO_SUCH_DESTINATION, () -> engine.describe(Principal.OWNER, "theirs"));
    }

    @Test
    void aTargetThatCouldNeverWorkIsRefused() {
        engine.declare(APP, Address.topic("sport"), DEFAULTS);
        engine.declare(APP, Address.topic("tennis"), DEFAULTS);
        news().put("copy", null, null, "sport");
        engine.subscribers(APP, "sport").put("copy", null, null, "tennis");
        Subscribers tennis = engine.subscribers(APP, "tennis");
        String temporary = engine.createTemporary(APP, Address.Kind.QUEUE).name();

        assertFails(ErrorCode.INVALID_SETTING, "round a loop", () -> tennis.put("back", null, null, " news "));
        assertFails(
                ErrorCode.INVALID_SETTING, "round a loop", () -> tennis.put("back", null, null, "tennis@localhost"));
        assertFails(ErrorCode.INVALID_NAME, "has not joined", () -> tennis.put("back", null, null, "orders@nowhere"));
        assertFails(ErrorCode.INVALID_NAME, "only be read", () -> tennis.put("back", null, null, BACKLOG));
        assertFails(ErrorCode.INVALID_NAME, "temporary", () -> tennis.put("back", null, null, temporary));
        assertFails(ErrorCode.ACCESS_DENIED, () -> tennis.put("back", null, null, Waybill.DEAD_LETTER_QUEUE));
        assertThat(tennis.list()).isEmpty();

        tennis.put("on", null, null, "orders");
        message(NEWS, "through").send();
        awaitTexts("orders", "through");
    }

    @Test
    void encryptionIsKept() {
        keys().issue("app:shop", Duration.ofDays(30));
        var secret = ENCRYPTED.withRecipients(Set.of("app:shop"));
        engine.declare(APP, NEWS, secret);
        orders(ENCRYPTED);
        assertFails(ErrorCode.INVALID_SETTING, "'recipients'", () -> news().put("copy", null, null, "orders"));
        orders(secret);
        news().put("copy", null, null, "orders");
        message(NEWS, "hush").send();

        awaitTexts("orders", "hush");
        assertThat(firstPayload("orders")[0]).isEqualTo((byte) StoredMessage.SEALED_FORMAT);

        engine.configure(APP, "orders", DEFAULTS.withEncryption(false));
        message(NEWS, "held").send();
        awaitHoldup("drop the message's encryption");
    }

    @Test
    void itHasNoOtherReaderUntilItsTargetIsTakenAway() {
        news().put("copy", null);
        message(NEWS, "held").send();
        message(NEWS, "next").send();
        Receiver earlier = consumer(BACKLOG);
        Delivery held = next(earlier);
        news().put("copy", null, null, "orders");

        assertFails(ErrorCode.IN_USE, "has a target", () -> next(earlier));
        assertFails(ErrorCode.IN_USE, "has a target", () -> consumer(BACKLOG));
        assertFails(ErrorCode.IN_USE, "has a target", () -> subscriber("copy"));
        awaitHoldup("an earlier reader");
        held.release();
        earlier.close();
        awaitTexts("orders", "held", "next");

        news().put("copy", "TRUE");
        assertThat(copy().target()).isEqualTo("orders");
        news().put("copy", null, null, "");
        message(NEWS, "stays").send();
        advance(LONGEST_PAUSE);
        assertThat(drain(BACKLOG)).containsExactly("stays");
    }

    @Test
    void aDeletedTargetIsWaitedForAndTheSubscriberCanStillBeRemoved() {
        news().put("copy", null, null, "orders");
        engine.delete(APP, "orders");
        message(NEWS, "waits").send();

        awaitHoldup("no queue or topic 'orders'");
        news().remove("copy");
        advance(LONGEST_PAUSE);
        assertThat(news().list()).isEmpty();
    }

    private Subscribers news() {
        return engine.subscribers(APP, NEWS.name());
    }

    private Subscribers.Subscriber copy() {
        return news().list().get(0);
    }

    private void awaitTexts(String queue, String... texts) {
        eventually(() -> assertThat(texts(queue)).containsExactly(texts));
    }

    private void awaitHoldup(String words) {
        eventually(() -> assertThat(copy().lastError()).contains(words));
    }

    /** A shared store's news of a message comes a moment after its commit. */
    private void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> {
                    advance(1_000);
                    assertion.run();
                });
    }
}
