package dev.waybill.h2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class RecoverableDataSourceTest {
    private static final Semaphore RESUME = new Semaphore(0);

    @TempDir
    Path folder;

    @Test
    void afterAKillCommittedRowsAreThereAndEveryPreparedBranchCanEndEitherWay() throws Exception {
        Process crash = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Crash.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(crash.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(crash.waitFor()).isZero();

        XAConnection recovery = open(folder);
        XAResource resource = recovery.getXAResource();
        Xid[] inDoubt = resource.recover(TMSTARTRSCAN | TMENDRSCAN);
        assertThat(inDoubt).hasSize(4);
        for (Xid xid : inDoubt) {
            if (xid.getGlobalTransactionId()[0] == 2) {
                resource.commit(xid, false);
            } else {
                resource.rollback(xid);
            }
        }

        assertThat(resource.recover(TMSTARTRSCAN | TMENDRSCAN)).isEmpty();
        assertThat(rows(recovery.getConnection())).containsExactly(2, 5);
        recovery.close();
    }

    @Test
    void aCallersCredentialsReachTheDatabase() throws SQLException {
        RecoverableDataSource source = source(folder);
        source.getXAConnection("ann", "secret").close();

        assertThatThrownBy(() -> source.getXAConnection("ann", "wrong")).hasMessageContaining("Wrong user name");
        XAConnection again = source.getXAConnection("ann", "secret");
        assertThat(again.getConnection().getMetaData().getUserName()).isEqualTo("ANN");
        again.close();
    }

    @Test
    void aCallersCredentialsCanBeIgnored() throws SQLException {
        open(folder).close();
        RecoverableDataSource source = source(folder);
        source.setIgnoreCallersCredentials(true);

        XAConnection connection = source.getXAConnection("unused", "unused");

        assertThat(connection.getConnection().getMetaData().getUserName()).isEmpty();
        connection.close();
    }

    @Test
    void aFileThatACrashLeftOpensAgainAndAgain() throws Exception {
        var random = new Random(1);
        for (int round = 0; round < 8; round++) {
            Path live = Files.createDirectory(folder.resolve("live" + round));
            Path crashed = Files.createDirectory(folder.resolve("crashed" + round));
            int count = 3 + random.nextInt(40);
            try (Session session = new Session(live)) {
                session.execute("CREATE TABLE item (id INT PRIMARY KEY, text VARCHAR)");
                for (int id = 0; id < count; id++) {
                    session.execute("INSERT INTO item VALUES (" + id + ", REPEAT('x', " + random.nextInt(6000) + "))");
                    session.execute("UPDATE item SET text = 'y' WHERE id = " + random.nextInt(id + 1));
                    session.commit();
                }
                try (Stream<Path> files = Files.list(live)) {
                    for (Path file : files.toList()) {
                        Files.copy(file, crashed.resolve(file.getFileName()));
                    }
                }
            }

            for (int start = 0; start < 3; start++) {
                XAConnection again = open(crashed);
                assertThat(rows(again.getConnection())).hasSize(count);
                again.close();
            }
        }
    }

    @Test
    void theFileStaysNearTheSizeOfItsRowsAndACrashFindsThemAndAPreparedBranch() throws Exception {
        // H2 would keep every chunk for 45 s.
        var source = new RecoverableDataSource();
        source.setUrl("jdbc:h2:file:" + folder.resolve("db") + ";RETENTION_TIME=0");
        XAConnection waiting = source.getXAConnection();
        Statement inBranch = waiting.getConnection().createStatement();
        inBranch.execute("CREATE TABLE item (id INT PRIMARY KEY, text VARCHAR)");
        waiting.getXAResource().start(new Branch(1), TMNOFLAGS);
        inBranch.execute("INSERT INTO item VALUES (0, '')");
        waiting.getXAResource().end(new Branch(1), TMSUCCESS);
        waiting.getXAResource().prepare(new Branch(1));

        try (Session session = new Session(source)) {
            for (int id = 1; id <= 3000; id++) {
                session.execute("INSERT INTO item VALUES (" + id + ", REPEAT('x', 1000))");
                session.commit();
                if (id % 250 == 0) {
                    Path crashed = Files.createDirectory(folder.resolve("crashed" + id));
                    Files.copy(folder.resolve("db.mv.db"), crashed.resolve("db.mv.db"));
                    XAConnection again = open(crashed);
                    Xid[] inDoubt = again.getXAResource().recover(TMSTARTRSCAN | TMENDRSCAN);
                    assertThat(inDoubt).hasSize(1);
                    again.getXAResource().commit(inDoubt[0], false);
                    assertThat(rows(again.getConnection())).hasSize(id + 1);
                    again.close();
                }
            }
            assertThat(Files.size(folder.resolve("db.mv.db"))).isLessThan(3 * 3000 * 1000);
        }
        waiting.getXAResource().rollback(new Branch(1));
        waiting.close();
    }

    @Test
    void nothingIsWrittenToTheFileWhileAnotherStatementRuns() throws Exception {
        try (Session slow = new Session(folder);
                Session other = new Session(folder)) {
            slow.execute("CREATE TABLE item (id INT PRIMARY KEY)");
            slow.execute("CREATE ALIAS PAUSE FOR '" + getClass().getName() + ".pause'");
            other.execute("INSERT INTO item VALUES (1)");

            FutureTask<?> statement =
                    startUntil(Thread.State.WAITING, () -> slow.execute("INSERT INTO item VALUES (PAUSE())"));
            await().until(RESUME::hasQueuedThreads);
            FutureTask<?> commit = startUntil(Thread.State.WAITING, other::commit);
            RESUME.release();

            statement.get();
            commit.get();
        }
    }

    @Test
    void aStatementWaitsForALockedRowAndKeepsItsTransactionsEarlierWork() throws Exception {
        try (Session owner = new Session(folder);
                Session waiter = new Session(folder)) {
            owner.execute("CREATE TABLE item (name VARCHAR PRIMARY KEY, id INT)");
            owner.execute("INSERT INTO item VALUES ('shared', 10)");
            owner.commit();
            owner.execute("UPDATE item SET id = id + 1");
            waiter.execute("INSERT INTO item VALUES ('earlier', 1)");

            FutureTask<?> update =
                    startUntil(Thread.State.TIMED_WAITING, () -> waiter.execute("UPDATE item SET id = id + 100"));
            owner.commit();
            update.get();

            assertThat(rows(waiter.connection)).containsExactly(101, 111);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStatementWaitsAlsoForAnOwnerThatHasUndoneSomething(boolean byFailing) throws Exception {
        try (Session owner = new Session(folder);
                Session waiter = new Session(folder)) {
            owner.execute("CREATE TABLE item (id INT UNIQUE)");
            owner.execute("INSERT INTO item VALUES (10)");
            owner.commit();
            owner.execute("UPDATE item SET id = id + 1");
            owner.execute("SAVEPOINT here");
            if (byFailing) {
                assertThatThrownBy(() -> owner.execute("INSERT INTO item VALUES (2), (2)"))
                        .isInstanceOf(SQLException.class);
            } else {
                owner.execute("ROLLBACK TO SAVEPOINT here");
            }

            FutureTask<?> update =
                    startUntil(Thread.State.TIMED_WAITING, () -> waiter.execute("UPDATE item SET id = id + 100"));
            owner.commit();
            update.get();

            assertThat(rows(waiter.connection)).containsExactly(111);
        }
    }

    @Test
    void aBatchOrScriptThatMeetsALockedRowFailsRatherThanRepeatsItself() throws Exception {
        try (Session owner = new Session(folder);
                Session other = new Session(folder);
                Statement batch = other.connection.createStatement()) {
            owner.execute("CREATE TABLE item (id INT)");
            owner.execute("INSERT INTO item VALUES (0)");
            owner.commit();
            owner.execute("DELETE FROM item");
            batch.addBatch("INSERT INTO item VALUES (1)");
            batch.addBatch("DELETE FROM item WHERE id = 0");

            assertThatThrownBy(batch::executeBatch).isInstanceOf(BatchUpdateException.class);
            assertThatThrownBy(
                            () -> other.execute("INSERT INTO item VALUES (2); COMMIT; DELETE FROM item WHERE id = 0"))
                    .isInstanceOf(SQLException.class);
            assertThat(rows(other.connection)).containsExactly(0, 1, 2);
        }
    }

    @Test
    void aPrepareOrCommitThatWroteIsSyncedBeforeItReturns() throws Exception {
        try (Session session = new Session(folder)) {
            session.execute("CREATE TABLE item (id INT)");
            session.execute("INSERT INTO item VALUES (1)");
            assertThat(syncsDuring(session::commit)).isEqualTo(1);

            XAResource resource = session.xa.getXAResource();
            Xid xid = new Branch(2);
            resource.start(xid, TMNOFLAGS);
            session.execute("INSERT INTO item VALUES (2)");
            resource.end(xid, TMSUCCESS);
            assertThat(syncsDuring(() -> resource.prepare(xid))).isEqualTo(1);
            assertThat(syncsDuring(() -> {
                        resource.commit(xid, false);
                        return null;
                    }))
                    .isEqualTo(1);

            assertThat(syncsDuring(() -> rows(session.connection))).isZero();
        }
    }

    @Test
    void aFailedWriteEndsTheProcessBeforeAnyCallerHearsOfIt() throws Exception {
        Process full = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 400; exec \"$@\"",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        FillTheDisk.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(full.getInputStream().readAllBytes(), UTF_8))
                .startsWith("The database cannot be written")
                .doesNotContain("XAException");
        assertThat(full.waitFor()).isEqualTo(1);
    }

    @Test
    void aSecondPhaseThatFailsAsksToBeTriedAgain() throws Exception {
        try (Session session = new Session(folder)) {
            assertThatThrownBy(() -> session.xa.getXAResource().commit(new Branch(9), false))
                    .hasFieldOrPropertyWithValue("errorCode", XAException.XA_RETRY);
        }
    }

    @Test
    void aPathThatH2WouldReadAsSettingsIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new RecoverableDataSource().setFile("/data;MODE=x/db"))
                .withMessageContaining("';'");
    }

    /** Called by H2, in the middle of a statement. */
    public static int pause() throws InterruptedException {
        RESUME.acquire();
        return 2;
    }

    private long syncsDuring(Callable<?> work) throws Exception {
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            work.call();
            recording.dump(events);
        }
        return RecordingFile.readAllEvents(events).stream()
                .filter(event -> event.hasField("path")
                        && String.valueOf(event.getString("path")).endsWith("db.mv.db"))
                .count();
    }

    private static FutureTask<?> startUntil(Thread.State state, Callable<?> work) {
        FutureTask<?> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        await().until(thread::getState, state::equals);
        return task;
    }

    private static XAConnection open(Path folder) throws SQLException {
        return source(folder).getXAConnection();
    }

    private static RecoverableDataSource source(Path folder) {
        RecoverableDataSource source = new RecoverableDataSource();
        source.setFile(folder.resolve("db").toString());
        return source;
    }

    private static List<Integer> rows(Connection connection) throws SQLException {
        List<Integer> ids = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id FROM item ORDER BY id")) {
            while (rows.next()) {
                ids.add(rows.getInt(1));
            }
        }
        return ids;
    }

    private static final class Session implements AutoCloseable {
        private final XAConnection xa;
        private final Connection connection;

        Session(Path folder) throws SQLException {
            this(source(folder));
        }

        Session(RecoverableDataSource source) throws SQLException {
            xa = source.getXAConnection();
            connection = xa.getConnection();
            connection.setAutoCommit(false);
        }

        boolean execute(String sql) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        }

        Void commit() throws SQLException {
            connection.commit();
            return null;
        }

        @Override
        public void close() throws SQLException {
            xa.close();
        }
    }

    /** Prepares rows 1 to 4 and closes their connections, commits row 5 and dies at once. */
    static final class Crash {
        private Crash() {}

        public static void main(String[] args) throws Exception {
            List<XAConnection> connections = new ArrayList<>();
            for (int id = 1; id <= 5; id++) {
                XAConnection connection = open(Path.of(args[0]));
                connections.add(connection);
                XAResource resource = connection.getXAResource();
                Xid xid = new Branch(id);
                try (Statement statement = connection.getConnection().createStatement()) {
                    if (connections.size() == 1) {
                        statement.execute("CREATE TABLE item (id INT PRIMARY KEY)");
                    }
                    resource.start(xid, TMNOFLAGS);
                    statement.execute("INSERT INTO item VALUES (" + id + ")");
                }
                resource.end(xid, TMSUCCESS);
                if (id == 5) {
                    resource.commit(xid, true);
                } else {
                    resource.prepare(xid);
                    connection.close();
                }
            }
            Runtime.getRuntime().halt(0);
        }
    }

    /** Commits in two phases until the file can grow no more. */
    static final class FillTheDisk {
        private FillTheDisk() {}

        public static void main(String[] args) throws Exception {
            try (Session session = new Session(Path.of(args[0]))) {
                session.execute("CREATE TABLE item (id INT)");
                XAResource resource = session.xa.getXAResource();
                for (int id = 0; id < 1000; id++) {
                    Xid xid = new Branch(id);
                    resource.start(xid, TMNOFLAGS);
                    session.execute("INSERT INTO item VALUES (1)");
                    resource.end(xid, TMSUCCESS);
                    resource.prepare(xid);
                    resource.commit(xid, false);
                }
            }
        }
    }

    private record Branch(int id) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return new byte[] {(byte) id};
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
