package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Quantities;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.StoreFixture;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Duplicate detection, immediate sends, and the checks on a sender's options, on any store. */
public abstract class SendOptionsContract extends FeatureTestBase {

    protected SendOptionsContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aRepeatIsDroppedAcrossARestartAndAfterItsOriginalHasGoneUntilTheWindowEnds() {
        orders(DEFAULTS.withDuplicateWindow(Duration.ofMinutes(1)));
        keyed("first").send();
        assertThat(drainOrders()).containsExactly("first");
        restart();
        advance(59_999);
        keyed("repeat").send();

        advance(1);
        keyed("second").send();

        assertThat(drainOrders()).containsExactly("second");
    }

    @Test
    void aKeyBelongsToOneSenderAndOneDestination() {
        keyed("ours").send();
        allow(ORDERS, PARTNER.name(), Right.SEND);
        keyed("theirs").sendAs(PARTNER);
        message(Address.queue("other"), "elsewhere")
                .with(Options.DUPLICATE_KEY, "k")
                .send();

        assertThat(drainOrders()).containsExactly("ours", "theirs");
        assertThat(drain("other")).containsExactly("elsewhere");
    }

    @Test
    void onlyACommitTakesAKeyAndTheRestOfALaterTransactionStands() {
        orders(DEFAULTS.withMaxBytes(1));
        assertFails(ErrorCode.FULL, () -> keyed("refused").send());
        orders(DEFAULTS.withMaxBytes(Quantities.UNLIMITED));
        List<Transaction> all = List.of(engine.begin(), engine.begin(), engine.begin());
        keyed("undone").sendIn(all.get(0));
        keyed("slow").sendIn(all.get(1));
        message(ORDERS, "unkeyed").sendIn(all.get(1));
        keyed("quick").sendIn(all.get(2));
        keyed("quick again").sendIn(all.get(2));

        all.get(0).rollback();
        all.get(2).commit();
        all.get(1).commit();

        assertThat(drainOrders()).containsExactly("quick", "unkeyed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRepeatOfWhatIsInDoubtIsRefusedAndNotDropped(boolean commits) throws XAException {
        prepare(transaction -> keyed("prepared").sendIn(transaction));
        restart();
        assertFails(
                ErrorCode.CONFLICT, "has yet to finish", () -> keyed("repeat").send());

        finishPrepared(commits);
        keyed("repeat").send();

        assertThat(drainOrders()).containsExactly(commits ? "prepared" : "repeat");
    }

    @Test
    void racingSendersAllSucceedAndEachKeyIsStoredOnce() throws Exception {
        orders(DEFAULTS);
        Callable<Object> sender = Executors.callable(() -> IntStream.range(0, 100)
                .forEach(key -> message(ORDERS, "m" + key)
                        .with(Options.DUPLICATE_KEY, key)
                        .send()));
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Object> outcome : threads.invokeAll(Collections.nCopies(4, sender))) {
                outcome.get();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(drainOrders()).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void anImmediateSendOutlivesItsTransactionsRollback() {
        Transaction transaction = engine.begin();
        message(ORDERS, "undone").sendIn(transaction);
        message(ORDERS, "at once").with(Options.IMMEDIATE, true).sendIn(transaction);
        assertThat(texts("orders")).containsExactly("at once");

        transaction.rollback();

        assertThat(drainOrders()).containsExactly("at once");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JMS_Waybill_DuplicateId      | k      | none that a sender can set
            jms_waybill_duplicatekey     | k      | JMS_Waybill_DuplicateKey
            JMS_Waybill_DuplicateKey     | ' '    | cannot be blank
            JMS_Waybill_Immediate        | 2      | true or false
            JMS_Waybill_Receipts         | 16     | from 0 to 15
            JMS_Waybill_Recipients       | ','    | names nobody
            JMS_Waybill_TimeToReachQueue | -1     | milliseconds
            JMS_Waybill_ReceiptClass     | x      | A sender cannot set
            """)
    void aWrongOptionIsNamed(String property, String value, String words) {
        assertFails(
                ErrorCode.INVALID_MESSAGE,
                words,
                () -> message(ORDERS, "a").with(property, value).send());
        assertThat(drainOrders()).isEmpty();
    }

    @Test
    void aLabelHasALimitAndAKeyNeedsAPersistentMessage() {
        message(ORDERS, "a").with(Options.LABEL, "x".repeat(249)).send();
        assertFails(
                ErrorCode.INVALID_MESSAGE,
                "up to 249",
                () -> message(ORDERS, "b").with(Options.LABEL, "x".repeat(250)).send());
        assertFails(
                ErrorCode.INVALID_MESSAGE,
                "persistent",
                () -> keyed("c").express().send());
    }

    private Draft keyed(String text) {
        return message(ORDERS, text).with(Options.DUPLICATE_KEY, "k");
    }
}
