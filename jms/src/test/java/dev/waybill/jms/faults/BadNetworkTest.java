package dev.waybill.jms.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.engine.SideBySide;
import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.Proxy;
import dev.waybill.store.postgres.testing.Proxy.Cut;
import dev.waybill.store.postgres.testing.TestDatabase;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.XAJMSContext;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node whose connections to the database break, or go silent. */
class BadNetworkTest extends FaultTestBase {
    private final TestDatabase database = keep(TestDatabase.fresh());
    private final Proxy network = keep(new Proxy(database));
    private WaybillConnectionFactory node;

    @BeforeEach
    void start() {
        node = node(network.url());
        send(node, "first");
    }

    @ParameterizedTest
    @EnumSource
    @SideBySide
    void aSendWhoseConnectionIsCutIsStoredOnce(Cut cut) {
        cutDuring(() -> send(node, "the-one-cut"), "the-one-cut", cut);

        assertThat(drain(node, ORDERS)).containsExactly("first", "the-one-cut");
    }

    @ParameterizedTest
    @EnumSource
    @SideBySide
    void aTransactionWhoseConnectionIsCutCommitsOnce(Cut cut) {
        cutDuring(shipFirst(keep(node.createContext(JMSContext.SESSION_TRANSACTED)))::commit, "the-one-cut", cut);

        assertShippedOnce();
    }

    @ParameterizedTest
    @EnumSource
    @SideBySide
    void aBranchIsPreparedOnceThoughItsConnectionIsCut(Cut cut) throws XAException {
        XAJMSContext jms = keep(node.createXAContext());
        var xid = new TestXid(1);

        cutDuring(() -> xid.prepare(jms.getXAResource(), () -> shipFirst(jms)), "the-one-cut", cut);

        assertThat(jms.getXAResource().recover(XAResource.TMSTARTRSCAN)).hasSize(1);
        jms.getXAResource().commit(xid, false);
        assertShippedOnce();
    }

    @ParameterizedTest
    @EnumSource
    @SideBySide
    void aBranchCommitsOnceThoughItsConnectionIsCut(Cut cut) throws XAException {
        XAJMSContext jms = keep(node.createXAContext());
        var xid = new TestXid(1);
        xid.prepare(jms.getXAResource(), () -> shipFirst(jms));

        cutDuring(() -> jms.getXAResource().commit(xid, false), "waybill.commit_branch", cut);

        assertThat(jms.getXAResource().recover(XAResource.TMSTARTRSCAN)).isEmpty();
        assertShippedOnce();
    }

    @Test
    @SideBySide
    void aClaimWhoseAnswerIsLostStrandsNothingAndCountsNoDelivery() throws JMSException {
        network.cutAt("waybill.claim_next", Cut.ANSWER_IS_LOST, () -> {});

        Message message = keep(node.createContext()).createConsumer(ORDERS).receive(AGES.toMillis());

        assertThat(network.hasCut()).isTrue();
        assertThat(message.getIntProperty("JMSXDeliveryCount")).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"NEVER_ARRIVES", "ANSWER_IS_LOST"})
    @SideBySide
    void aCommitIsReportedAsUnknownWhileTheDatabaseStaysAwayAndTheNodeDoesNotSpin(Cut cut) {
        JMSContext jms = shipFirst(keep(node.createContext(JMSContext.SESSION_TRANSACTED)));
        network.cutAt("the-one-cut", cut, network::goAway);
        int triedBefore = network.connectionsTried();
        long start = System.nanoTime();

        assertThatExceptionOfType(JMSRuntimeException.class)
                .isThrownBy(jms::commit)
                .withMessageContaining("may or may not have taken effect")
                .extracting(JMSRuntimeException::getErrorCode)
                .isEqualTo("OUTCOME_UNKNOWN");

        assertThat((network.connectionsTried() - triedBefore) * 1e9 / (System.nanoTime() - start))
                .as("connections tried in a second")
                .isLessThan(30);
        network.comeBack();
        eventually().ignoreExceptions().until(() -> node.waybill().depth("orders") >= 0);
        boolean committed = cut == Cut.ANSWER_IS_LOST;
        assertThat(drain(node, ORDERS)).isEqualTo(committed ? List.of() : List.of("first"));
        assertThat(drain(node, SHIPPED)).isEqualTo(committed ? List.of("the-one-cut") : List.of());
    }

    @Test
    @SideBySide
    void aConsumerThatGetsNoNotificationStillGetsItsMessages() throws InterruptedException {
        network.dropNotifications();
        BlockingQueue<String> received = idleListener();

        send(node(database.url()), "unannounced");

        assertThat(received.take()).isEqualTo("unannounced");
    }

    @Test
    @SideBySide
    void whatCameWhileTheListenerWasCutIsDeliveredAndListeningResumes() throws InterruptedException {
        BlockingQueue<String> received = idleListener();
        WaybillConnectionFactory other = node(database.url());
        long listensBefore = network.statementsWith("LISTEN waybill");

        network.goAway();
        send(other, "missed");
        network.comeBack();

        assertThat(received.take()).isEqualTo("missed");
        eventually().until(() -> network.statementsWith("LISTEN waybill") > listensBefore);
    }

    @ParameterizedTest
    @SideBySide
    @ValueSource(booleans = {false, true})
    void aListenerOutlastsAnOutageOfWhichItsConnectionIsTold(boolean exceptionListenerThrows) throws Exception {
        var failure = new CompletableFuture<JMSException>();
        var received = new CompletableFuture<Message>();
        JMSContext jms = keep(node.createContext());
        jms.setExceptionListener(told -> {
            failure.complete(told);
            if (exceptionListenerThrows) {
                throw new IllegalStateException("The pager is down too");
            }
        });
        JMSConsumer consumer = jms.createConsumer(ORDERS);
        network.cutAt("waybill.claim_next", Cut.NEVER_ARRIVES, network::goAway);

        consumer.setMessageListener(received::complete);

        assertThat(failure.get().getErrorCode()).isEqualTo("STORE_UNAVAILABLE");
        network.comeBack();
        assertThat(received.get(30, TimeUnit.SECONDS).getBody(String.class)).isEqualTo("first");
    }

    @Test
    @Tag("slow")
    @SideBySide
    void aNodeLeavesConnectionsThatHaveGoneSilent() throws InterruptedException {
        BlockingQueue<String> received = idleListener();
        WaybillConnectionFactory other = node(database.url());

        network.silence();
        send(node, "from-here");
        send(other, "from-there");

        assertThat(List.of(received.take(), received.take())).containsExactly("from-here", "from-there");
        assertThat(drain(other, ORDERS)).isEmpty();
    }

    @Test
    @SideBySide
    void aHundredIdleConsumersCostAHandfulOfClaimsForOneMessageAndHoldNoTransaction() throws InterruptedException {
        drain(node, ORDERS);
        List<BlockingQueue<String>> crowd =
                Stream.generate(() -> listen(node, ORDERS)).limit(100).toList();
        WaybillConnectionFactory other = node(database.url());
        long claimsBefore = claimsOnceQuiet();

        send(other, "one");

        eventually().until(() -> crowd.stream().anyMatch(received -> received.contains("one")));
        assertThat(claimsOnceQuiet() - claimsBefore).isBetween(1L, 6L);
        assertThat(database.sql("SELECT state FROM pg_stat_activity WHERE datname = current_database()"))
                .hasSizeLessThan(20)
                .doesNotContain("idle in transaction");
    }

    private long claimsOnceQuiet() throws InterruptedException {
        long claims = -1;
        for (long now; (now = network.statementsWith("waybill.claim")) != claims; claims = now) {
            Thread.sleep(1000);
        }
        return claims;
    }

    private BlockingQueue<String> idleListener() throws InterruptedException {
        BlockingQueue<String> received = listen(node, ORDERS);
        assertThat(received.take()).isEqualTo("first");
        eventually().until(() -> node.waybill().depth("orders") == 0);
        return received;
    }

    private void cutDuring(ThrowingCallable call, String text, Cut cut) {
        network.cutAt(text, cut, () -> {});
        assertThatCode(call).doesNotThrowAnyException();
        assertThat(network.hasCut()).isTrue();
        if (cut == Cut.ARRIVES_LATE) {
            network.deliverLateStatement();
        }
    }

    private static JMSContext shipFirst(JMSContext jms) {
        assertThat(jms.createConsumer(ORDERS).receiveBody(String.class, AGES.toMillis()))
                .isEqualTo("first");
        jms.createProducer().send(SHIPPED, "the-one-cut");
        return jms;
    }

    private void assertShippedOnce() {
        assertThat(drain(node, ORDERS)).isEmpty();
        assertThat(drain(node, SHIPPED)).containsExactly("the-one-cut");
    }
}
