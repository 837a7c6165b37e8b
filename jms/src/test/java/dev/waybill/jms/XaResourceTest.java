package dev.waybill.jms;

import static javax.transaction.xa.XAException.XAER_INVAL;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_PROTO;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.engine.TestXid;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.util.concurrent.FutureTask;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@link XAResource} contract, as a transaction manager meets it. */
class XaResourceTest extends EmbeddedTestBase {
    private static final Xid XID = new TestXid(1);

    @Test
    void twoXaSessionsShareOneBranchAndAnyOtherCanFinishItAfterARestart() throws Exception {
        send(ORDERS, "in");
        XAConnection xa = factory.createXAConnection();
        xa.start();
        XASession receiving = xa.createXASession();
        XASession sending = factory.createXAConnection().createXASession();
        assertThat(receiving.getXAResource().isSameRM(sending.getXAResource())).isTrue();
        receiving.getXAResource().start(XID, TMNOFLAGS);
        sending.getXAResource().start(XID, TMJOIN);
        receiving.createConsumer(ORDERS).receiveNoWait();
        sending.createProducer(ORDERS).send(sending.createTextMessage("out"));
        sending.getXAResource().end(XID, TMSUCCESS);
        receiving.getXAResource().end(XID, TMSUCCESS);
        xa.close();
        receiving.getXAResource().prepare(XID);
        restart();

        XAResource recovering = factory.createXAConnection().createXASession().getXAResource();
        Xid[] inDoubt = recovering.recover(XAResource.TMSTARTRSCAN);
        assertThat(inDoubt).hasSize(1);
        assertThat(recovering.recover(TMNOFLAGS)).isEmpty();
        assertThat(recovering.isSameRM(sending.getXAResource())).isFalse();
        recovering.commit(inDoubt[0], false);

        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("out");
    }

    @ParameterizedTest
    @ValueSource(ints = {TMFAIL, TMSUCCESS})
    void workAfterItsBranchTimedOutCommitsNothing(int endFlag) throws Exception {
        XASession xa = factory.createXAConnection().createXASession();
        xa.getXAResource().start(XID, TMNOFLAGS);
        var timeout = new FutureTask<>(() -> {
            xa.getXAResource().end(XID, endFlag);
            xa.getXAResource().rollback(XID);
            return true;
        });
        new Thread(timeout).start();
        timeout.get();

        assertThatThrownBy(() -> xa.createProducer(ORDERS).send(xa.createTextMessage("late")))
                .isInstanceOf(TransactionRolledBackException.class);
        assertThat(drain(session.createConsumer(ORDERS))).isEmpty();
    }

    @Test
    void eachRollbackRaisesTheDeliveryCountByOneAlsoAcrossARestart() throws Exception {
        send(ORDERS, "a");
        for (int count = 1; count <= 4; count++) {
            XAConnection xa = factory.createXAConnection();
            xa.start();
            XASession receiving = xa.createXASession();
            receiving.getXAResource().start(XID, TMNOFLAGS);
            Message message = receiving.createConsumer(ORDERS).receiveNoWait();
            receiving.getXAResource().end(XID, TMSUCCESS);
            assertThat(message.getIntProperty("JMSXDeliveryCount")).isEqualTo(count);
            if (count > 1) {
                receiving.getXAResource().prepare(XID);
            }
            if (count == 3) {
                restart();
            }
            resource().rollback(XID);
        }
    }

    @Test
    void aSuspendedBranchCanBeEndedOrResumedElsewhereButNotFinished() throws Exception {
        XASession first = factory.createXAConnection().createXASession();
        XAResource second = resource();
        first.getXAResource().start(XID, TMNOFLAGS);
        first.createProducer(ORDERS).send(first.createTextMessage("inside"));
        first.getXAResource().end(XID, TMSUSPEND);
        first.createProducer(ORDERS).send(first.createTextMessage("outside"));

        assertXaError(XAER_PROTO, () -> second.prepare(XID));
        assertXaError(XAER_PROTO, () -> first.getXAResource().end(XID, TMSUSPEND));
        second.start(XID, TMRESUME);
        second.end(XID, TMSUSPEND);
        second.end(XID, TMSUCCESS);
        second.commit(XID, true);

        assertThat(drain(session.createConsumer(ORDERS))).containsExactly("outside", "inside");
    }

    @Test
    void eachMisuseGetsTheCodeThatXaNames() throws Exception {
        XAResource resource = resource();
        XAResource other = resource();
        Xid unknown = new TestXid(2);
        resource.start(XID, TMNOFLAGS);

        assertXaError(XAER_PROTO, () -> resource.start(unknown, TMNOFLAGS));
        assertXaError(XAER_PROTO, () -> resource.prepare(XID));
        assertXaError(XAER_PROTO, () -> resource.commit(XID, true));
        assertXaError(XAER_PROTO, () -> other.start(XID, TMRESUME));
        assertXaError(XAER_PROTO, () -> other.end(XID, TMSUCCESS));
        assertXaError(XAER_NOTA, () -> other.start(unknown, TMJOIN));
        assertXaError(XAER_NOTA, () -> resource.end(unknown, TMSUCCESS));
        assertXaError(XAER_NOTA, () -> resource.forget(XID));
        assertXaError(XAER_INVAL, () -> resource.end(XID, TMJOIN));
        assertXaError(XAER_INVAL, () -> resource.prepare(null));
        assertXaError(XAER_INVAL, () -> resource.recover(TMJOIN));
        assertXaError(XAER_INVAL, () -> resource.setTransactionTimeout(-1));

        resource.end(XID, TMFAIL);
        assertXaError(XAER_PROTO, () -> resource.end(XID, TMSUCCESS));
        assertXaError(XA_RBROLLBACK, () -> other.start(XID, TMJOIN));
        assertXaError(XA_RBROLLBACK, () -> resource.commit(XID, true));
        assertXaError(XAER_NOTA, () -> resource.rollback(XID));
    }

    @Test
    void aResourceThatJoinedMayBeEndedTwiceAsOnWildFly() throws Exception {
        XAResource first = resource();
        XAResource joined = resource();
        first.start(XID, TMNOFLAGS);
        joined.start(XID, TMJOIN);

        joined.end(XID, TMSUCCESS);
        joined.end(XID, TMSUCCESS);

        assertXaError(XAER_PROTO, () -> first.commit(XID, true));
        first.end(XID, TMSUCCESS);
        first.commit(XID, true);
    }

    private XAResource resource() throws JMSException {
        return factory.createXAQueueConnection().createXAQueueSession().getXAResource();
    }

    private static void assertXaError(int code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        XAException.class, e -> assertThat(e.errorCode).isEqualTo(code));
    }
}
