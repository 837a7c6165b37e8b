package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Administration queues, on any store. */
public abstract class ReceiptContract extends FeatureTestBase {

    protected ReceiptContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aReceiptNamesItsOriginalAndComesOnlyWithTheCommit() {
        Transaction sending = engine.begin();
        asking("a")
                .id("ID:7")
                .priority(8)
                .with(Options.LABEL, "order 7")
                .with("private", 1)
                .sendIn(sending);
        assertThat(receipts()).isEmpty();
        sending.commit();
        failOnce("again");
        assertThat(receipts()).containsExactly(Receipts.Kind.REACH_QUEUE);

        drainOrders();

        assertThat(receipts()).containsExactly(Receipts.Kind.REACH_QUEUE, Receipts.Kind.RECEIVE);
        StoredMessage receipt = browse("admin").get(1);
        assertThat(receipt.message())
                .extracting(
                        Message::correlationId, Message::replyTo, Message::priority, Message::properties, Message::body)
                .containsExactly("ID:7", ORDERS, 8, Map.of(Options.LABEL, "order 7"), Body.NONE);
        assertThat(receipt.engineProperties())
                .containsEntry(Receipts.CODE, 0x4000)
                .containsEntry("JMSXUserID", "app:shop");
        drain("admin", "JMSCorrelationID = 'ID:7' AND JMS_Waybill_ReceiptClass = 'REACH_QUEUE'");
        assertThat(receipts()).containsExactly(Receipts.Kind.RECEIVE);
    }

    /** Only a send from SQL or to another node can cause those that are left out. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {
                "BAD_DESTINATION_QUEUE",
                "QUEUE_EXCEED_QUOTA",
                "REPORT",
                "PURGED",
                "ACCESS_DENIED",
                "BAD_SIGNATURE",
                "BAD_ENCRYPTION",
                "NOT_TRANSACTIONAL_MESSAGE"
            })
    void eachClassComesOnceForItsOwnFlagAndForNoOther(Receipts.Kind kind) {
        cause(kind, Receipts.ALL & ~kind.flag());
        assertThat(receipts()).doesNotContain(kind);
        engine.purge(APP, "admin");
        drainOrders();
        engine.purge(APP, "admin");

        cause(kind, kind.flag());
        restart();

        assertThat(receipts()).containsExactly(kind);
        assertThat(browse("admin").get(0).message().body().bytes())
                .isEqualTo(kind.isNegative() ? new byte[] {'a'} : null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchHoldsItsReceiptAndItsJournalCopyThroughARestart(boolean commits) throws XAException {
        orders(DEFAULTS.withJournal(true).withHistory(Duration.ofDays(1)));
        asking("a").with(Options.RECEIPTS, "received").send();
        prepare(transaction -> transaction.addReceive(next(consumer("orders"))));
        restart();
        assertThat(receipts()).isEmpty();

        finishPrepared(commits);

        assertThat(List.of(
                        depth("admin"),
                        depth("orders;journal"),
                        1 - depth("orders"),
                        engine.history(APP, "ID:1").size() - 1L))
                .containsOnly(commits ? 1L : 0L);
    }

    @Test
    void aCauseAndAllThatFollowsFromItAreOneCommit() {
        orders(DEFAULTS.withJournal(true).withHistory(Duration.ofDays(1)));
        asking("warms the keys")
                .with(Options.JOURNAL, true)
                .with(Options.DUPLICATE_KEY, "j")
                .send();
        drainOrders();
        commits.set(0);

        asking("a").with(Options.JOURNAL, true).with(Options.DUPLICATE_KEY, "k").send();
        assertThat(commits).hasValue(1);
        drainOrders();

        assertThat(commits).hasValue(2);
        assertThat(List.of(depth("admin"), depth("orders;journal"), depth(Waybill.NODE_JOURNAL)))
                .containsExactly(4L, 2L, 2L);
    }

    @Test
    void aMessageThatCommitsTooLateIsADeadLetterAndOneInTimeIsNot() {
        Transaction transaction = engine.begin();
        message(ORDERS, "late").with(Options.TIME_TO_REACH_QUEUE, 100L).sendIn(transaction);
        message(ORDERS, "in time").with(Options.TIME_TO_REACH_QUEUE, " 101").sendIn(transaction);
        advance(100);
        transaction.commit();
        advance(1000);

        assertThat(drainOrders()).containsExactly("in time");
        assertThat(deadLetters())
                .extracting(EngineTestBase::text, one -> one.deadLetter().reason())
                .containsExactly(tuple("late", DeadLetters.Reason.REACH_QUEUE_TIMEOUT));
    }

    @Test
    void aRejectionCommitsWithTheRestAndARollbackUndoesIt() {
        asking("a").with(Options.RECEIPTS, "not-received, RECEIVED").send();
        Receiver receiver = consumer("orders");
        Delivery first = next(receiver);
        first.reject("undone");
        first.release();
        Transaction transaction = engine.begin();
        Delivery second = next(receiver);
        transaction.addReceive(second);
        second.reject("no such member");
        message(Address.queue("replies"), "sorry").sendIn(transaction);

        transaction.commit();

        assertThat(texts("replies")).containsExactly("sorry");
        assertThat(deadLetters().get(0).deadLetter())
                .extracting(DeadLetter::reason, DeadLetter::detail, DeadLetter::attempts)
                .containsExactly(DeadLetters.Reason.REJECTED, "Rejected: no such member", 2);
        assertThat(next(consumer(Waybill.DEAD_LETTER_QUEUE)).reject("again")).isFalse();
        assertThat(receipts()).containsExactly(Receipts.Kind.RECEIVE_REJECTED);
    }

    @Test
    void consumingADeadLetterOrACopyMakesNoFurtherReceipt() {
        orders(DEFAULTS.withJournal(true).withMaxAttempts(1));
        asking("dies")
                .with(Options.RECEIPTS, Receipts.RECEIVED)
                .with(Options.JOURNAL, "true")
                .send();
        asking("lives").with(Options.RECEIPTS, Receipts.RECEIVED).send();
        failOnce("no");
        drainOrders();

        assertThat(Stream.of(Waybill.DEAD_LETTER_QUEUE, Waybill.NODE_JOURNAL, "orders;journal")
                        .map(this::drain))
                .allMatch(texts -> texts.size() == 1);
        assertThat(receipts()).containsExactly(Receipts.Kind.RECEIVE);
    }

    @Test
    void aDeletedEncryptedQueueStillGivesReceiptsAfterARestartWithoutTheirBodies() throws Exception {
        orders(ENCRYPTED);
        asking("first secret")
                .with(Options.RECEIPTS, 8)
                .with(Options.LABEL, "secret label")
                .send();
        prepare(transaction -> asking("second secret").with(Options.RECEIPTS, 8).sendIn(transaction));
        engine.delete(APP, "orders");
        restart();
        advance(1);
        finishPrepared(true);
        advance(1);

        assertThat(receipts()).containsExactly(Receipts.Kind.QUEUE_DELETED, Receipts.Kind.QUEUE_DELETED);
        assertThat(browse("admin")).allMatch(receipt -> receipt.message().body().bytes() == null);
        assertThat(latin(firstPayload("admin"))).doesNotContain("secret");
        drain("admin");
        restart();
        assertThat(queuesWithMessages()).isEmpty();
        assertThat(store.listCatalogue("deleted/")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"is full", "has sending switched off", "was deleted"})
    void aReceiptThatCannotBeDeliveredIsADeadLetterAndHoldsNothingUp(String why) {
        asking("a").with(Options.RECEIPTS, "received").send();
        switch (why) {
            case "is full" -> engine.configure(APP, "admin", DEFAULTS.withMaxBytes(1));
            case "was deleted" -> {
                engine.delete(APP, "admin");
                engine.declare(PARTNER, Address.queue("admin"), DEFAULTS);
            }
            default -> engine.configure(APP, "admin", DEFAULTS.withSendEnabled(false));
        }

        assertThat(drainOrders()).containsExactly("a");

        assertThat(browseAs(Principal.OWNER, "admin")).isEmpty();
        assertThat(browseAs(PARTNER, Waybill.DEAD_LETTER_QUEUE)).isEmpty();
        assertThat(browseAs(Principal.OWNER, Waybill.DEAD_LETTER_QUEUE))
                .extracting(one -> one.deadLetter().detail())
                .containsExactly("The administration queue " + why);
    }

    @Test
    void manyReceiptsInOneCommitKeepToTheQuotaAndAreAudited() {
        engine.declare(
                APP,
                Address.queue("admin"),
                DEFAULTS.withMaxBytes(2500).withAudit(true).withHistory(Duration.ofDays(1)));
        IntStream.range(0, 5)
                .forEach(number -> asking("x".repeat(1000))
                        .with(Options.RECEIPTS, Receipts.NOT_RECEIVED)
                        .send());

        engine.purge(APP, "orders");

        assertThat(receipts()).hasSize(2);
        assertThat(deadLetters())
                .hasSize(3)
                .allMatch(letter -> letter.message().body().equals(Body.NONE));
        assertThat(engine.history(APP, browse("admin").get(0).message().id())).hasSize(1);
        assertThat(audited("send"))
                .hasSize(2)
                .allMatch(record -> record.detail().endsWith("a receipt for ID:1 from app:shop"));
    }

    @Test
    void aSendFailsForAnAdministrationQueueThatItMayNotOrCannotUse() {
        engine.declare(PARTNER, Address.queue("theirs"), DEFAULTS);
        engine.declare(APP, Address.queue("strict"), DEFAULTS.withTransactional(true));

        assertFails(
                ErrorCode.ACCESS_DENIED,
                () -> asking("a").with(Options.ADMINISTRATION_QUEUE, "theirs").send());
        assertFails(
                ErrorCode.INVALID_MESSAGE,
                "is transactional",
                () -> asking("a").with(Options.ADMINISTRATION_QUEUE, "strict").send());
        assertFails(
                ErrorCode.INVALID_MESSAGE,
                "needs JMS_Waybill_AdministrationQueue",
                () -> message(ORDERS, "a").with(Options.RECEIPTS, 1).send());
        assertThat(drainOrders()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void inAnyHistoryEachMessageThatArrivesGetsOneLastReceiptAndAllRoomComesBack(long seed) throws XAException {
        var random = new Random(seed);
        orders(DEFAULTS.withMaxAttempts(2)
                .withMaxBytes(1 << 20)
                .withJournal(true)
                .withEncryption(seed == 2));
        for (int step = 0; step < 150; step++) {
            Draft draft = asking("m")
                    .id("ID:" + step)
                    .priority(random.nextInt(3))
                    .delay(random.nextInt(3))
                    .timeToLive(1 + random.nextInt(12));
            draft.with("JMSXGroupID", random.nextBoolean() ? null : "g" + random.nextInt(2));
            Receiver receiver = consumer("orders");
            Delivery delivery = random.nextBoolean() ? next(receiver) : null;
            Consumer<Transaction> work = transaction -> {
                draft.sendIn(transaction);
                Optional.ofNullable(delivery).ifPresent(transaction::addReceive);
            };
            if (delivery != null && random.nextInt(6) == 0) {
                delivery.reject("no");
            }
            prepare(work);
            switch (random.nextInt(30)) {
                case 0 -> restart();
                case 1, 2 -> engine.purge(APP, "orders");
                default -> advance(random.nextInt(2));
            }
            finishPrepared(random.nextInt(4) > 0);
            receiver.close();
        }
        advance(100);

        Map<Boolean, List<String>> byArrival = browse("admin").stream()
                .collect(Collectors.partitioningBy(
                        one -> one.marks().receipt() == Receipts.Kind.REACH_QUEUE,
                        Collectors.mapping(one -> one.message().correlationId(), Collectors.toList())));
        assertThat(byArrival.get(false))
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(byArrival.get(true));
        assertThat(receipts())
                .contains(Receipts.Kind.QUEUE_PURGED, Receipts.Kind.RECEIVE_TIMEOUT, Receipts.Kind.RECEIVE_REJECTED);
        assertThat(depth("orders;journal"))
                .isPositive()
                .isEqualTo(Collections.frequency(receipts(), Receipts.Kind.RECEIVE));
        engine.purge(APP, Waybill.DEAD_LETTER_QUEUE);
        assertThat(engine.describe(APP, "orders").bytes()).isZero();
    }

    private void cause(Receipts.Kind kind, int flags) {
        orders(DEFAULTS.withMaxAttempts(1));
        Transaction transaction = engine.begin();
        asking("a").with(Options.RECEIPTS, flags).timeToLive(100).sendIn(transaction);
        advance(kind == Receipts.Kind.REACH_QUEUE_TIMEOUT ? 100 : 0);
        transaction.commit();
        switch (kind) {
            case RECEIVE -> drainOrders();
            case QUEUE_DELETED -> engine.delete(APP, "orders");
            case QUEUE_PURGED -> engine.purge(APP, "orders");
            case RECEIVE_REJECTED -> failOnce("no");
            default -> {}
        }
        advance(100);
    }

    private Draft asking(String text) {
        return message(ORDERS, text)
                .with(Options.ADMINISTRATION_QUEUE, ".\\private$\\admin")
                .with(Options.RECEIPTS, "all");
    }

    private List<Receipts.Kind> receipts() {
        return browse("admin").stream().map(one -> one.marks().receipt()).toList();
    }
}
