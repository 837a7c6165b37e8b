package dev.waybill.h2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoverableDataSourceTest {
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
    void aPathThatH2WouldReadAsSettingsIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new RecoverableDataSource().setFile("/data;MODE=x/db"))
                .withMessageContaining("';'");
    }

    private static XAConnection open(Path folder) throws SQLException {
        RecoverableDataSource source = new RecoverableDataSource();
        source.setFile(folder.resolve("db").toString());
        return source.getXAConnection();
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

    /** Prepares rows 1 to 4, commits row 5 and dies at once. */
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
                }
            }
            Runtime.getRuntime().halt(0);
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
