package dev.waybill.h2;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/**
 * Lets one call at a time into H2. Transactions still interleave.
 *
 * <p>H2 writes its tables and undo logs to the file one after another while other threads go on changing them, so a kill
 * can leave a state that never existed, in which a prepared transaction is gone (h2database issue 2080).
 *
 * <p>A statement that meets a locked row must not keep the row's owner out. So H2 is told to give up at once, and the
 * statement waits here and runs again.
 *
 * <p>H2 never syncs a commit, so a call that wrote to the file syncs it before it returns, after giving up its turn.
 */
final class OneAtATime implements InvocationHandler {
    /** What H2 must be opened with. Zero would mean its default. */
    static final String SETTING = ";LOCK_TIMEOUT=1";

    private static final Duration ROW_LOCK_TIMEOUT = Duration.ofSeconds(15);
    private static final long RECHECK_MILLIS = 1000;
    private static final Pattern SCRIPT = Pattern.compile(";\\s*\\S");

    /** Not fair, since that would wake another thread for each parameter that a statement sets. */
    private static final Lock TURN = new ReentrantLock();

    private static final Condition TRANSACTION_ENDED = TURN.newCondition();

    private final SessionLocal session;
    private final MVStore file;
    private final Object target;
    private final String preparedSql;

    private OneAtATime(SessionLocal session, Object target, String preparedSql) {
        this.session = session;
        this.file = session.getDatabase().getStore().getMvStore();
        this.target = target;
        this.preparedSql = preparedSql;
    }

    /** Opens a connection, which with its XA resource and statements takes turns with all others. */
    static XAConnection open(Opener opener) throws SQLException {
        TURN.lock();
        try {
            XAConnection connection = opener.open();
            return (XAConnection) guard(XAConnection.class, sessionOf(connection), connection, "");
        } finally {
            TURN.unlock();
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return arguments != null && arguments[0] == proxy;
        }
        String sql = arguments != null && arguments[0] instanceof String text ? text : preparedSql;
        Object result = callInTurn(method, arguments, sql);
        Class<?> type = method.getReturnType();
        boolean leadsIntoH2 =
                type == Connection.class || type == XAResource.class || Statement.class.isAssignableFrom(type);
        return leadsIntoH2 && result != null ? guard(type, session, result, sql) : result;
    }

    private @Nullable Object callInTurn(Method method, Object @Nullable [] arguments, String sql) throws Throwable {
        long deadline = System.nanoTime() + ROW_LOCK_TIMEOUT.toNanos();
        boolean wrote = false;
        TURN.lock();
        // Until this call's write is synced, no later one may overwrite the chunks that it replaced.
        MVStore.TxCounter before = file.registerVersionUsage();
        try {
            if (target instanceof XAConnection && method.getName().equals("close")) {
                skipOrderlyCloseIfLast();
            }
            while (true) {
                try {
                    long version = file.getCurrentVersion();
                    Object result = method.invoke(target, arguments);
                    wrote = file.getCurrentVersion() != version && !file.isClosed();
                    if (wrote) {
                        orHalt(() -> Compaction.runIfDue(file, version));
                    }
                    return result;
                } catch (InvocationTargetException e) {
                    if (file.getPanicException() != null) {
                        halt(file.getPanicException());
                    }
                    if (!canRunAgain(e.getCause(), sql) || System.nanoTime() - deadline > 0) {
                        throw e.getCause();
                    }
                } finally {
                    RollbackMark.clear(session);
                }
                awaitTransactionEnd();
            }
        } finally {
            // A transaction that held a row writes as it ends. Each waiter that wakes costs a millisecond's turn.
            if (wrote && !method.getName().equals("prepare")) {
                TRANSACTION_ENDED.signalAll();
            }
            TURN.unlock();
            if (wrote) {
                orHalt(file::sync);
            }
            file.deregisterVersionUsage(before);
        }
    }

    private static void orHalt(Runnable write) {
        try {
            write.run();
        } catch (MVStoreException e) {
            halt(e);
        }
    }

    /**
     * H2 cannot go on after a failed write, and Payara gives up the decision for a commit that fails. Ending as a crash
     * does leaves that decision in the transaction log for the next start.
     */
    private static void halt(MVStoreException failure) {
        System.err.println("The database cannot be written, so the server ends now and recovers at its next start: "
                + failure.getMessage() + (failure.getCause() == null ? "" : ": " + failure.getCause()));
        Runtime.getRuntime().halt(1);
    }

    /** H2 undoes a statement that timed out, but not all that a batch or a script did before it. */
    private boolean canRunAgain(@Nullable Throwable failure, String sql) {
        return target instanceof Statement
                && failure instanceof SQLException refusal
                && refusal.getErrorCode() == ErrorCode.LOCK_TIMEOUT_1
                && !(failure instanceof BatchUpdateException)
                && !SCRIPT.matcher(sql).find();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private static void awaitTransactionEnd() throws SQLException {
        try {
            TRANSACTION_ENDED.await(RECHECK_MILLIS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for a locked row", e);
        }
    }

    /** H2's orderly close can lose commits or, after a crash, ruin the file. All is synced, so it may end as at a kill. */
    private void skipOrderlyCloseIfLast() {
        if (!session.isClosed() && session.getDatabase().getSessions(false).length == 1) {
            session.getDatabase().shutdownImmediately();
        }
    }

    private static SessionLocal sessionOf(XAConnection connection) throws SQLException {
        try (Connection handle = connection.getConnection()) {
            return (SessionLocal) handle.unwrap(JdbcConnection.class).getSession();
        }
    }

    private static Object guard(Class<?> type, SessionLocal session, Object target, String sql) {
        return Proxy.newProxyInstance(
                OneAtATime.class.getClassLoader(), new Class<?>[] {type}, new OneAtATime(session, target, sql));
    }

    interface Opener {
        XAConnection open() throws SQLException;
    }
}
