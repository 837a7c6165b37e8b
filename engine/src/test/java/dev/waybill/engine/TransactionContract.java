package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.delivery.XaBranches.Leaving;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.store.StoreFixture;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Local and XA transactions, on any store. */
public abstract class TransactionContract extends EngineTestBase {
    private static final Address REPLIES = Address.queue("replies");
    private static final Xid XID = new TestXid(1);

    protected TransactionContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aCommitMakesTheReceiveAndTheSendTogether() {
        Transaction transaction = receiveAndReply(engine.begin());
        assertThat(browse("replies")).isEmpty();

        transaction.commit();
        restart();

        assertCommitted();
    }

    @Test
    void aRollbackUndoesBothAndLateWorkIsRefused() {
        Transaction transaction = receiveAndReply(engine.begin());

        transaction.rollback();

        assertFails(
                ErrorCode.ROLLED_BACK,
                "has ended",
                () -> message(REPLIES, "late").sendIn(transaction));
        assertFails(ErrorCode.ROLLED_BACK, "has ended", transaction::commit);
        assertRolledBack();
    }

    @Test
    void aTransactionWithANotNowCannotCommit() {
        message(ORDERS, "order").send();
        Transaction transaction = engine.begin();
        Delivery delivery = next(consumer(ConsumerKind.SESSION));
        transaction.addReceive(delivery);
        message(REPLIES, "reply").sendIn(transaction);
        delivery.notNow("host down");

        assertFails(ErrorCode.ROLLED_BACK, "not now", transaction::commit);
        assertRolledBack();
    }

    @Test
    void aTransactionPastItsLimitRefusesMoreAndCanStillCommit() {
        Transaction transaction = engine.begin();
        Message message = message(ORDERS, "").build();
        IntStream.range(0, Limits.TRANSACTION_MESSAGES).forEach(i -> engine.send(APP, null, message, transaction));

        assertFails(ErrorCode.TOO_LARGE, "100000", () -> engine.send(APP, null, message, transaction));
        transaction.commit();
        assertThat(engine.status(APP, "orders").depth()).isEqualTo(Limits.TRANSACTION_MESSAGES);
    }

    @ParameterizedTest
    @CsvSource({"true,0", "true,2", "false,0", "false,2"})
    void aPreparedBranchStaysInDoubtThroughRestartsAndEndsEitherWay(boolean commit, int restarts) throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        assertThat(endAndPrepare(XID)).isEqualTo(XAResource.XA_OK);
        IntStream.range(0, restarts).forEach(i -> restart());

        assertThat(next(consumer(ConsumerKind.SESSION))).isNull();
        assertThat(browse("replies")).isEmpty();
        assertThat(xa().inDoubt()).singleElement().satisfies(xid -> {
            assertThat(xid.getFormatId()).isEqualTo(XID.getFormatId());
            assertThat(xid.getGlobalTransactionId()).isEqualTo(XID.getGlobalTransactionId());
            assertThat(xid.getBranchQualifier()).isEqualTo(XID.getBranchQualifier());
        });
        if (commit) {
            xa().commitPrepared(xa().inDoubt().get(0));
            assertCommitted();
        } else {
            xa().rollback(xa().inDoubt().get(0));
            assertRolledBack();
        }
        assertThat(xa().inDoubt()).isEmpty();
    }

    @Test
    void aBranchThatWasNotPreparedIsGoneAfterARestart() throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        restart();

        assertThat(xa().inDoubt()).isEmpty();
        assertRolledBack();
    }

    @Test
    void aProbeThatIsLeftInDoubtDoesNotKeepItsConsumerPaused() throws XAException {
        List.of("probe", "next").forEach(text -> message(ORDERS, text).send());
        Receiver consumer = consumer(ConsumerKind.BEAN);
        Delivery refused = next(consumer);
        refused.notNow("host down");
        refused.release();
        advance(1000);

        xa().begin(XID, Duration.ZERO).addReceive(next(consumer));
        endAndPrepare(XID);

        assertThat(drain(consumer)).containsExactly("next");
    }

    @Test
    void joinedWorkCommitsInOnePhase() throws XAException {
        xa().begin(XID, Duration.ZERO);
        receiveAndReply(xa().join(new TestXid(1)));
        xa().leave(XID, true, Leaving.DONE);
        assertXaError(XAException.XAER_PROTO, () -> xa().commitOnePhase(XID));
        xa().leave(XID, true, Leaving.DONE);

        xa().commitOnePhase(XID);

        assertCommitted();
    }

    @Test
    void aBranchThatDidNothingIsReadOnly() throws XAException {
        xa().begin(XID, Duration.ZERO);

        assertThat(endAndPrepare(XID)).isEqualTo(XAResource.XA_RDONLY);
        assertXaError(XAException.XAER_NOTA, () -> xa().commitPrepared(XID));
    }

    @Test
    void aFailedBranchRollsBackAtPrepare() throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        xa().leave(XID, true, Leaving.FAILED);

        assertXaError(XAException.XA_RBROLLBACK, () -> xa().prepare(XID));
        assertRolledBack();
    }

    @Test
    void misuseGetsTheErrorCodesThatXaNames() throws XAException {
        assertXaError(XAException.XAER_NOTA, () -> xa().prepare(XID));
        assertXaError(XAException.XAER_NOTA, () -> xa().rollback(XID));
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        assertXaError(XAException.XAER_DUPID, () -> xa().begin(XID, Duration.ZERO));
        assertXaError(XAException.XAER_PROTO, () -> xa().commitPrepared(XID));
        endAndPrepare(XID);
        assertXaError(XAException.XAER_PROTO, () -> xa().commitOnePhase(XID));
        assertXaError(XAException.XAER_PROTO, () -> xa().join(XID));
    }

    @Test
    void theXidOfABranchFromBeforeTheRestartIsStillTaken() throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        endAndPrepare(XID);
        restart();

        assertXaError(XAException.XAER_DUPID, () -> xa().begin(XID, Duration.ZERO));
        assertXaError(XAException.XAER_PROTO, () -> xa().prepare(XID));
        xa().commitPrepared(XID);
        assertCommitted();
    }

    @Test
    void aRollbackThatRacesAPrepareLeavesNothingInDoubt() throws XAException {
        for (int round = 0; round < 100; round++) {
            message(REPLIES, "reply").sendIn(xa().begin(XID, Duration.ZERO));
            xa().leave(XID, true, Leaving.DONE);
            var started = new AtomicBoolean();
            CompletableFuture<Void> prepare = CompletableFuture.runAsync(() -> {
                try {
                    started.set(true);
                    xa().prepare(XID);
                } catch (XAException e) {
                    assertThat(e.errorCode).isEqualTo(XAException.XAER_NOTA);
                }
            });
            while (!started.get()) {
                Thread.onSpinWait();
            }

            xa().rollback(XID);
            prepare.join();

            assertThat(xa().inDoubt()).isEmpty();
        }
    }

    @Test
    void aBranchPastItsTimeOutRollsBackUnlessItIsPrepared() throws XAException {
        Xid prepared = new TestXid(2);
        message(Address.queue("other"), "kept").sendIn(xa().begin(prepared, Duration.ofSeconds(5)));
        endAndPrepare(prepared);
        receiveAndReply(xa().begin(XID, Duration.ofSeconds(5)));

        advance(4999);
        assertThat(next(consumer(ConsumerKind.SESSION))).isNull();
        advance(1);

        assertRolledBack();
        assertXaError(XAException.XA_RBTIMEOUT, () -> xa().join(XID));
        assertXaError(XAException.XA_RBTIMEOUT, () -> xa().leave(XID, true, Leaving.DONE));
        assertXaError(XAException.XA_RBTIMEOUT, () -> xa().prepare(XID));
        assertXaError(XAException.XAER_NOTA, () -> xa().prepare(XID));
        assertThat(xa().inDoubt()).hasSize(1);
    }

    @Test
    void aBranchThatTimedOutCanBeRolledBackForAnHourAndIsThenForgotten() throws XAException {
        Xid forgotten = new TestXid(2);
        xa().begin(XID, Duration.ofSeconds(1));
        xa().begin(forgotten, Duration.ofSeconds(1));
        advance(1000);

        advance(Duration.ofHours(1).toMillis() - 1);
        xa().rollback(XID);
        advance(1);

        assertXaError(XAException.XAER_NOTA, () -> xa().rollback(forgotten));
    }

    @ParameterizedTest
    @CsvSource({"true,0", "true,1", "false,0", "false,1"})
    void aPreparedBranchEndsEitherWayAfterItsSubscriptionIsDeleted(boolean commit, int restarts) throws XAException {
        Receiver audit = subscriber("audit");
        message(NEWS, "held").send();
        Transaction work = xa().begin(XID, Duration.ZERO);
        work.addReceive(next(audit));
        message(NEWS, "hidden").sendIn(work);
        message(REPLIES, "reply").sendIn(work);
        endAndPrepare(XID);
        audit.close();
        engine.unsubscribe(APP, new SubscriptionName(null, "audit"));
        IntStream.range(0, restarts).forEach(i -> restart());
        engine.catchUp();

        if (commit) {
            xa().commitPrepared(XID);
        } else {
            xa().rollback(XID);
        }
        engine.catchUp();

        assertThat(browse("replies")).hasSize(commit ? 1 : 0);
        assertThat(queuesWithMessages()).hasSize(commit ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aPreparedBranchEndsEitherWayAfterItsQueueIsPurgedOrDeleted(boolean deleted, boolean commit)
            throws XAException {
        Transaction work = receiveAndReply(xa().begin(XID, Duration.ZERO));
        message(ORDERS, "hidden").sendIn(work);
        endAndPrepare(XID);
        restart();
        if (deleted) {
            engine.delete(APP, "orders");
        } else {
            assertThat(engine.purge(APP, "orders")).isZero();
        }
        engine.catchUp();

        if (commit) {
            xa().commitPrepared(XID);
        } else {
            xa().rollback(XID);
        }

        engine.catchUp();
        assertThat(xa().inDoubt()).isEmpty();
        assertThat(browse("replies")).hasSize(commit ? 1 : 0);
        assertThat(drain(consumer(ConsumerKind.SESSION)))
                .isEqualTo(deleted ? List.of() : List.of(commit ? "hidden" : "order"));
        assertThat(queuesWithMessages()).hasSize(commit ? 1 : 0);
    }

    @Test
    void aBranchThatHasCommittedIsUnknownFromThenOn() throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        endAndPrepare(XID);
        xa().commitPrepared(XID);

        assertXaError(XAException.XAER_NOTA, () -> xa().commitPrepared(XID));
        assertXaError(XAException.XAER_NOTA, () -> xa().rollback(XID));
        assertCommitted();
    }

    @Test
    void aBranchWithNoTimeOutRollsBackOnlyAnHourAfterEveryoneLeft() throws XAException {
        long hour = Duration.ofHours(1).toMillis();
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        advance(100 * hour);
        xa().leave(XID, true, Leaving.DONE);

        advance(hour - 1);
        assertThat(next(consumer(ConsumerKind.SESSION))).isNull();
        advance(1);
        assertRolledBack();
    }

    @Test
    void aStoreThatCannotAnswerIsAnErrorAndNeverAnEmptyList() throws XAException {
        receiveAndReply(xa().begin(XID, Duration.ZERO));
        endAndPrepare(XID);
        store.close();

        assertXaError(XAException.XAER_RMFAIL, () -> xa().inDoubt());
        assertXaError(XAException.XA_RETRY, () -> xa().commitPrepared(XID));
        assertXaError(XAException.XAER_RMFAIL, () -> xa().rollback(XID));
    }

    private int endAndPrepare(Xid xid) throws XAException {
        xa().leave(xid, true, Leaving.DONE);
        return xa().prepare(xid);
    }

    private XaBranches xa() {
        return engine.branches(APP);
    }

    private Transaction receiveAndReply(Transaction transaction) {
        message(ORDERS, "order").send();
        transaction.addReceive(next(consumer(ConsumerKind.SESSION)));
        message(REPLIES, "reply").sendIn(transaction);
        return transaction;
    }

    private void assertCommitted() {
        assertThat(engine.status(APP, "orders").depth()).isZero();
        assertThat(browse("replies")).map(EngineTestBase::text).containsExactly("reply");
    }

    private void assertRolledBack() {
        assertThat(next(consumer(ConsumerKind.SESSION)).deliveryCount()).isEqualTo(2);
        assertThat(engine.status(APP, "replies").depth()).isZero();
    }

    private static void assertXaError(int code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(code));
    }
}
