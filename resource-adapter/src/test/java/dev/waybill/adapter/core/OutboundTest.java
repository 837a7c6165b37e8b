package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillQueue;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ManagedConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutboundTest extends AdapterTestBase {
    private ManagedConnection pooled;

    @BeforeEach
    void connect() throws ResourceException {
        start();
        pooled = adapter.newConnection();
        application().declareQueue("orders", QueueSettings.defaults());
    }

    @Test
    void workFollowsTheBranchThroughSuspendAndResumeAndOutlivesItsHandle() throws Exception {
        XAResource resource = pooled.getXAResource();
        Xid outer = new TestXid(1);
        Xid inner = new TestXid(2);
        try (Connection handle = handle()) {
            resource.start(outer, XAResource.TMNOFLAGS);
            send(handle);
            resource.end(outer, XAResource.TMSUSPEND);
            resource.start(inner, XAResource.TMNOFLAGS);
            send(handle);
            resource.end(inner, XAResource.TMSUCCESS);
            resource.rollback(inner);
            resource.start(outer, XAResource.TMRESUME);
            send(handle);
        }
        resource.end(outer, XAResource.TMSUCCESS);
        assertThat(waybill().depth("orders")).isZero();

        resource.commit(outer, true);

        assertThat(waybill().depth("orders")).isEqualTo(2);
    }

    @Test
    void outsideATransactionASendTakesEffectWhateverModeTheSessionAskedFor() throws Exception {
        try (Connection handle = handle()) {
            send(handle);
        }

        assertThat(waybill().depth("orders")).isEqualTo(1);
    }

    @Test
    void aConnectionHasOneSessionAtATimeWhichAcknowledgesByItself() throws Exception {
        try (Connection handle = handle()) {
            try (Session first = handle.createSession(Session.CLIENT_ACKNOWLEDGE)) {
                assertThat(first.getAcknowledgeMode()).isEqualTo(Session.AUTO_ACKNOWLEDGE);
                assertThatThrownBy(handle::createSession).hasMessageContaining("one session");
            }
            assertThat(handle.createSession(Session.DUPS_OK_ACKNOWLEDGE).getAcknowledgeMode())
                    .isEqualTo(Session.DUPS_OK_ACKNOWLEDGE);
        }
    }

    @Test
    void aHandleThatMovesJoinsItsNewConnectionsLocalTransaction() throws Exception {
        ManagedConnection other = adapter.newConnection();
        Connection handle = handle();
        other.associateConnection(handle);
        pooled.cleanup();

        other.getLocalTransaction().begin();
        send(handle);
        assertThat(waybill().depth("orders")).isZero();
        other.getLocalTransaction().commit();

        assertThat(waybill().depth("orders")).isEqualTo(1);
    }

    @Test
    void aHandleIsUselessOnceItsConnectionIsBackInThePool() throws Exception {
        Connection handle = handle();

        pooled.cleanup();

        assertThatThrownBy(() -> send(handle)).isInstanceOf(jakarta.jms.IllegalStateException.class);
    }

    @Test
    void aConnectionFromBeforeARestartIsNotReused() throws ResourceException {
        assertThat(adapter.owns(pooled)).isTrue();

        adapter.stop();
        start();

        assertThat(adapter.owns(pooled)).isFalse();
    }

    private Connection handle() throws ResourceException {
        return (Connection) pooled.getConnection(null, null);
    }

    private static void send(Connection handle) throws JMSException {
        try (Session session = handle.createSession(true, Session.SESSION_TRANSACTED)) {
            session.createProducer(new WaybillQueue("orders")).send(session.createMessage());
        }
    }
}
