package dev.waybill.cli.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Payara is told after a connection breaks, which decides whether it keeps its decision. */
class FinishingConnectionTest {
    private static final Xid XID =
            fake(Xid.class, (self, method, arguments) -> method.getReturnType() == int.class ? 1 : new byte[] {7});

    private final List<String> finished = new ArrayList<>();
    private int breakage = XAException.XAER_RMFAIL;
    private boolean databaseIsUp = true;
    private XAResource resource;

    @BeforeEach
    void connectAndBreak() throws SQLException {
        XAResource broken = fake(XAResource.class, (self, method, arguments) -> {
            if (method.getName().equals("recover")) {
                return new Xid[] {XID};
            }
            throw new XAException(breakage);
        });
        XAResource sound = fake(XAResource.class, (self, method, arguments) -> {
            if (method.getName().equals("recover")) {
                return finished.isEmpty() ? new Xid[] {XID} : new Xid[0];
            }
            finished.add(method.getName());
            return null;
        });
        XADataSource driver = fake(XADataSource.class, (self, method, arguments) -> {
            if (!databaseIsUp) {
                throw new SQLException("Connection refused");
            }
            return connectionTo(sound);
        });
        resource = new FinishingConnection("SHOP", driver, connectionTo(broken));
    }

    @Test
    void aCommitIsRetriedWhileTheDatabaseIsDownAndThenHappensOnce() throws XAException {
        databaseIsUp = false;
        assertAnswer(XAException.XA_RETRY, () -> resource.commit(XID, false));

        databaseIsUp = true;
        resource.commit(XID, false);
        resource.commit(XID, false);

        assertThat(finished).containsExactly("commit");
    }

    @Test
    void aPreparedBranchIsRolledBackOnANewConnection() throws XAException {
        resource.rollback(XID);

        assertThat(finished).containsExactly("rollback");
    }

    @Test
    void recoveryFailsRatherThanWaits() throws XAException {
        resource.recover(XAResource.TMSTARTRSCAN);
        databaseIsUp = false;

        assertAnswer(XAException.XAER_RMERR, () -> resource.commit(XID, false));
    }

    @Test
    void aFailedOnePhaseCommitAndAHeuristicOutcomeAreNotHidden() {
        assertAnswer(XAException.XAER_RMFAIL, () -> resource.commit(XID, true));
        breakage = XAException.XA_HEURRB;
        assertAnswer(XAException.XA_HEURRB, () -> resource.commit(XID, false));

        assertThat(finished).isEmpty();
    }

    private static void assertAnswer(int code, ThrowingCallable call) {
        assertThatExceptionOfType(XAException.class)
                .isThrownBy(call)
                .satisfies(answer -> assertThat(answer.errorCode).isEqualTo(code));
    }

    private static XAConnection connectionTo(XAResource resource) {
        return fake(XAConnection.class, (self, method, arguments) -> resource);
    }

    private static <T> T fake(Class<T> type, InvocationHandler behaviour) {
        return type.cast(Proxy.newProxyInstance(
                FinishingConnectionTest.class.getClassLoader(), new Class<?>[] {type}, behaviour));
    }
}
