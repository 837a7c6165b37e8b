package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Receipts;
import dev.waybill.api.Subscribers;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Oracle AQ's multi-consumer queues, on any store. */
public abstract class SubscriberContract extends FeatureTestBase {

    protected SubscriberContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void eachSubscriberGetsWhatItsRuleWantedAtTheSend() {
        news().put("all", null);
        news().put("big", "amount > 100");
        message(NEWS, "small").with("amount", 5).send();
        message(NEWS, "large").with("amount", 500).send();
        Receiver open = consumer("news;subscriber;big");

        news().put("big", "amount < 100");
        news().put("late", null);
        message(NEWS, "tiny").with("amount", 1).send();

        assertThat(drain(open)).containsExactly("large", "tiny");
        restart();
        assertThat(news().list())
                .containsExactly(
                        new Subscribers.Subscriber("all", "", "app:shop", 3, "", null, null),
                        new Subscribers.Subscriber("big", "amount < 100", "app:shop", 0, "", null, null),
                        new Subscribers.Subscriber("late", "", "app:shop", 1, "", null, null));
    }

    @Test
    void aJmsConsumerJoinsASubscriberAndCannotWipeIt() {
        news().put("big", "amount > 100");
        message(NEWS, "large").with("amount", 500).send();
        var otherRule =
                new Subscription(NEWS, new SubscriptionName(null, "big"), true, true, Selector.parse("a = 1"), null);

        assertFails(ErrorCode.IN_USE, "rule of its own", () -> engine.subscribe(APP, otherRule, ConsumerKind.BEAN));
        assertThat(drain(subscriber("big"))).containsExactly("large");
    }

    @Test
    void aSubscriptionThatJmsMadeIsTakenOverWithItsBacklog() {
        Receiver open = subscriber("billing");
        message(NEWS, "before").send();
        news().put("billing", "a = 1");
        message(NEWS, "unwanted").send();
        open.close();
        restart();

        assertThat(news().list()).hasSize(1);
        assertThat(drain(subscriber("billing"))).containsExactly("before");
    }

    @Test
    void oneNameServesOnSeveralTopics() {
        news().put("billing", null);
        engine.subscribers(APP, "sport").put("billing", null);
        message(NEWS, "a").send();
        restart();

        assertThat(List.of(depth("news;subscriber;billing"), depth("sport;subscriber;billing")))
                .containsExactly(1L, 0L);
    }

    @Test
    void namedRecipientsReplaceTheSubscribersAndAnUnknownOneFailsTheSend() {
        news().put("a", "FALSE");
        news().put("b", null);
        subscriber("by jms").close();

        message(NEWS, "named").with(Options.RECIPIENTS, " a ,by jms, a").send();
        assertFails(
                ErrorCode.NO_RECIPIENT,
                "no subscriber 'nobody'",
                () -> message(NEWS, "x").with(Options.RECIPIENTS, "a,nobody").send());
        assertFails(
                ErrorCode.NO_RECIPIENT,
                "a topic's subscribers",
                () -> message(ORDERS, "x").with(Options.RECIPIENTS, "a").send());

        assertThat(news().list()).extracting(Subscribers.Subscriber::depth).containsExactly(1L, 0L, 1L);
    }

    @Test
    void namingARecipientGivesNoWayRoundAJmsConsumersOwnSelector() {
        var trusting = new Subscription(
                NEWS, new SubscriptionName(null, "careful"), true, true, Selector.parse("JMSXUserID = 'admin'"), null);
        Receiver careful = engine.subscribe(APP, trusting, ConsumerKind.SESSION);

        assertFails(
                ErrorCode.NO_RECIPIENT,
                "selector of its own",
                () -> message(NEWS, "x").with(Options.RECIPIENTS, "careful").send());
        assertThat(drain(careful)).isEmpty();
    }

    @Test
    void aTopicCanDemandThatSomebodyMatches() {
        news().put("big", "amount > 100");
        message(NEWS, "unwanted").send();
        engine.configure(APP, "news", DEFAULTS.withRequiredSubscriber(true));

        assertFails(
                ErrorCode.NO_RECIPIENT,
                "No subscriber of topic 'news'",
                () -> message(NEWS, "unwanted").send());
        message(NEWS, "large").with("amount", 500).send();
        assertThat(texts("news;subscriber;big")).containsExactly("large");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitFailsIfTheSubscriberThatItNeededHasGone(boolean named) {
        engine.declare(APP, NEWS, DEFAULTS.withRequiredSubscriber(!named));
        news().put("a", null);
        Transaction transaction = engine.begin();
        message(NEWS, "x").with(Options.RECIPIENTS, named ? "a" : null).sendIn(transaction);

        news().remove("a");

        assertFails(ErrorCode.NO_RECIPIENT, "was removed", transaction::commit);
    }

    @Test
    void aBodyIsStoredOnceHoweverManySubscribersItHas() throws IOException {
        IntStream.range(0, 20).forEach(number -> news().put("s" + number, null));

        message(NEWS, "one-of-a-kind").send();

        assertThat(latin(fixture.bytesAtRest())).containsOnlyOnce("one-of-a-kind");
        assertThat(news().list()).hasSize(20).allMatch(subscriber -> subscriber.depth() == 1);
    }

    @Test
    void removalWaitsForConsumersAndTakesTheBacklogWithItsReceipts() {
        news().put("a", null);
        message(NEWS, "x")
                .with(Options.ADMINISTRATION_QUEUE, "admin")
                .with(Options.RECEIPTS, Receipts.NOT_RECEIVED)
                .send();
        Receiver open = consumer("news;subscriber;a");
        assertFails(ErrorCode.IN_USE, () -> news().remove("a"));
        open.close();

        news().remove("a");
        restart();
        advance(1);

        assertFails(ErrorCode.NO_SUCH_DESTINATION, "no subscriber 'a'", () -> consumer("news;subscriber;a"));
        assertThat(drain("admin")).containsExactly("x");
        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aSubscriberIsItsOwnersToReadAndTheTopicsToManage() {
        news().put("ours", null);
        news().put("theirs", null, "app:partner");
        allow(NEWS, PARTNER.name(), Right.RECEIVE);
        news().put("theirs", "a = 1");

        consumerAs(PARTNER, "news;subscriber;theirs").close();
        assertFails(ErrorCode.ACCESS_DENIED, "configure", () -> consumerAs(PARTNER, "news;subscriber;ours"));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "configure",
                () -> engine.subscribers(PARTNER, "news").put("ours", "FALSE"));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "configure",
                () -> engine.subscribers(PARTNER, "news").remove("ours"));
        assertFails(ErrorCode.INVALID_NAME, "comma", () -> news().put("a,b", null));
        assertFails(ErrorCode.INVALID_NAME, "other than 'exclusive'", () -> news().put("Exclusive", null));
        assertFails(ErrorCode.INVALID_SELECTOR, () -> news().put("c", "a >"));
    }

    private Subscribers news() {
        return engine.subscribers(APP, "news");
    }
}
