package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillMessage;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Journals and retention, on any store. */
public abstract class JournalContract extends FeatureTestBase {
    private static final QueueSettings JOURNALED = DEFAULTS.withJournal(true);

    protected JournalContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aJournalCopiesWhatIsConsumedInThatOrderAndNothingElse() {
        orders(JOURNALED.withMaxAttempts(1));
        message(ORDERS, "dies").send();
        failOnce("no");
        message(ORDERS, "purged").send();
        engine.purge(APP, "orders");
        message(ORDERS, "expires").timeToLive(1).send();
        advance(1);
        message(ORDERS, "low")
                .priority(0)
                .timeToLive(10)
                .with("JMSXGroupID", "g")
                .correlation("c")
                .send();
        drainOrders();
        message(ORDERS, "high").priority(9).express().send();
        drainOrders();
        long consumedAt = now;
        restart();
        advance(Duration.ofDays(999).toMillis());

        assertThat(texts("orders;journal")).containsExactly("low", "high");
        assertThat(browse("orders;journal").get(0).engineProperties())
                .containsEntry(WaybillMessage.JOURNAL_CONSUMER, "app:shop")
                .containsEntry(WaybillMessage.JOURNAL_TIME, consumedAt);
        assertThat(drain("orders;journal", "JMSCorrelationID = 'c'")).containsExactly("low");
        assertThat(drain("orders;journal")).containsExactly("high");
        assertThat(depth("orders;journal")).isZero();
    }

    @Test
    void aConsumedMessageIsRetainedForItsAgeWithItsHistory() {
        orders(JOURNALED.withJournalMaxAge(Duration.ofHours(1)).withHistory(Duration.ofHours(1)));
        message(ORDERS, "a").send();
        drainOrders();
        advance(Duration.ofHours(1).toMillis() - 1);
        assertThat(texts("orders;journal")).containsExactly("a");
        assertThat(engine.history(APP, "ID:1")).hasSize(2);

        advance(1);

        assertThat(queuesWithMessages()).isEmpty();
    }

    @Test
    void aFullJournalHoldsTheMessageBackUntilThereIsRoom() {
        orders(JOURNALED.withJournalMaxBytes(1500).withMaxAttempts(1));
        message(ORDERS, "a".repeat(1000)).send();
        message(ORDERS, "b".repeat(1000)).send();
        Receiver receiver = consumer("orders");
        assertThat(drain(receiver)).hasSize(1);
        advance(60_000);
        assertThat(next(receiver)).isNull();

        engine.purge(APP, "orders;journal");
        advance(60_000);

        assertThat(next(receiver).deliveryCount()).isOne();
    }

    @Test
    void whatAConsumerWasGivenCanAlwaysCommitEvenPastTheQuota() {
        orders(JOURNALED.withJournalMaxBytes(10));
        List.of("a", "b", "c").forEach(text -> message(ORDERS, text).send());
        Receiver receiver = consumer("orders");
        Transaction transaction = engine.begin();
        transaction.addReceive(next(receiver));
        transaction.addReceive(next(receiver));

        transaction.commit();

        assertThat(texts("orders;journal")).containsExactly("a", "b");
        assertThat(next(receiver)).isNull();
    }

    @Test
    void nothingLeavesAJournalByFailing() {
        orders(JOURNALED.withMaxAttempts(1));
        message(ORDERS, "a").send();
        drainOrders();

        next(consumer("orders;journal")).release();

        assertThat(texts("orders;journal")).containsExactly("a");
    }

    @Test
    void aJournalHasItsQueuesAcl() {
        orders(JOURNALED);
        assertFails(ErrorCode.ACCESS_DENIED, () -> consumerAs(PARTNER, "orders;journal"));
        assertFails(ErrorCode.ACCESS_DENIED, () -> browseAs(PARTNER, "orders;journal"));

        allow(ORDERS, PARTNER.name(), Right.SEND, Right.RECEIVE);

        assertThat(engine.rights(PARTNER, "orders;journal")).containsExactly(Right.RECEIVE);
        consumerAs(PARTNER, "orders;journal").close();
        assertFails(ErrorCode.NO_SUCH_DESTINATION, () -> consumer("absent;journal"));
    }

    @Test
    void aTopicsJournalHasACopyForEachSubscriberAndIsForThoseWhoConfigureIt() {
        engine.declare(APP, NEWS, JOURNALED);
        List<Receiver> subscribers = List.of(subscriber("a"), subscriber("b"));
        message(NEWS, "x").send();
        subscribers.forEach(EngineTestBase::drain);
        allow(NEWS, PARTNER.name(), Right.RECEIVE);

        assertThat(browse("news;journal"))
                .extracting(one -> one.engineProperties().get(WaybillMessage.JOURNAL_SUBSCRIPTION))
                .containsExactly("a", "b");
        assertFails(ErrorCode.ACCESS_DENIED, "configure", () -> consumerAs(PARTNER, "news;journal"));
    }

    @Test
    void theNodesJournalCopiesWhatAsksAtItsCommitForItsSenderAndItsQueuesReaders() {
        orders(DEFAULTS);
        allow(ORDERS, PARTNER.name(), Right.SEND);
        Transaction undone = engine.begin();
        message(ORDERS, "undone").with(Options.JOURNAL, true).sendIn(undone);
        undone.rollback();
        message(ORDERS, "plain").with(Options.JOURNAL, false).send();
        message(ORDERS, "ours").with(Options.JOURNAL, true).send();
        message(ORDERS, "theirs").with(Options.JOURNAL, true).sendAs(PARTNER);
        restart();

        assertThat(texts(Waybill.NODE_JOURNAL)).containsExactly("ours", "theirs");
        assertThat(browseAs(PARTNER, Waybill.NODE_JOURNAL))
                .extracting(EngineTestBase::text)
                .containsExactly("theirs");
        assertThat(drain(consumerAs(Principal.application("third"), Waybill.NODE_JOURNAL)))
                .isEmpty();
    }

    @Test
    void theNodesJournalHasAQuotaAndAnAge() {
        keyOptions.putAll(Map.of("waybill.journal.max.bytes", "1KB", "waybill.journal.max.age", "1m"));
        restart();
        Draft copied = message(ORDERS, "a".repeat(500)).with(Options.JOURNAL, true);
        copied.send();

        assertFails(ErrorCode.FULL, "the node's journal is 1024 bytes", copied::send);
        advance(60_000);
        copied.send();

        assertThat(depth("orders")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void copiesStaySignedAndEncrypted(boolean encrypted) {
        keys().issue(APP.name(), Duration.ofDays(30));
        orders(SIGNED.withEncryption(encrypted).withJournal(true).withJournalMaxAge(Duration.ofDays(1)));
        message(ORDERS, "secret").timeToLive(50).with(Options.JOURNAL, true).send();
        orders(DEFAULTS.withEncryption(false));
        drainOrders();
        restart();

        for (long queue : queuesWithMessages()) {
            assertThat(latin(store.peek(
                                    queue, store.scan(Scan.of(queue), 1).get(0).id()))
                            .contains("secret"))
                    .isEqualTo(!encrypted);
        }
        assertThat(drain("orders;journal", "JMS_Waybill_Signer = 'app:shop'")).containsExactly("secret");
        assertThat(drain(Waybill.NODE_JOURNAL, "JMS_Waybill_Signer = 'app:shop'"))
                .containsExactly("secret");
    }
}
