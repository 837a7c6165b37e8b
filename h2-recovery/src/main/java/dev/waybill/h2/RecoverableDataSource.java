package dev.waybill.h2;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.logging.Logger;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import org.h2.jdbcx.JdbcDataSource;

/** An H2 file database as an XA data source that loses nothing in a crash. */
public final class RecoverableDataSource implements XADataSource {
    private static final String SETTINGS =
            // By default a commit reaches the file up to half a second after it returns.
            ";WRITE_DELAY=0"
                    // H2's shutdown hook would close the database under transactions that are finishing.
                    + ";DB_CLOSE_ON_EXIT=FALSE"
                    // H2 would note each wait for a row in a file. Real errors reach the caller.
                    + ";TRACE_LEVEL_FILE=0"
                    // A branch that recovery commits does not clear H2's cached results.
                    + ";OPTIMIZE_REUSE_RESULTS=0"
                    + OneAtATime.SETTING;

    private final JdbcDataSource h2 = new JdbcDataSource();
    private boolean ignoreCallersCredentials;

    /** Creates a data source; {@link #setFile} or {@link #setUrl} must follow. */
    public RecoverableDataSource() {}

    /** Names the database by its absolute path, less H2's {@code .mv.db} ending. */
    public void setFile(String file) {
        if (file.contains(";")) {
            throw new IllegalArgumentException("H2 cannot open a path that contains ';': " + file);
        }
        h2.setURL("jdbc:h2:file:" + file + SETTINGS);
    }

    /** Names the database by a URL such as {@code jdbc:h2:file:/srv/shop;MODE=PostgreSQL}. */
    public void setUrl(String url) {
        if (!url.matches("(?is)jdbc:h2:(?!mem:|tcp:|ssl:|zip:)(?!.*;\\s*AUTO_SERVER).+")) {
            throw new IllegalArgumentException("Only an H2 file that this process alone opens can be recovered");
        }
        h2.setURL(url.replaceFirst(";+$", "") + SETTINGS);
    }

    public void setUser(String user) {
        h2.setUser(user);
    }

    public void setPassword(String password) {
        h2.setPassword(password);
    }

    /** For a pool that must be given a user name, although the database's user has none. */
    public void setIgnoreCallersCredentials(boolean ignore) {
        ignoreCallersCredentials = ignore;
    }

    @Override
    public XAConnection getXAConnection() throws SQLException {
        return new RecoverableConnection(OneAtATime.open(h2::getXAConnection));
    }

    @Override
    public XAConnection getXAConnection(String user, String password) throws SQLException {
        return ignoreCallersCredentials
                ? getXAConnection()
                : new RecoverableConnection(OneAtATime.open(() -> h2.getXAConnection(user, password)));
    }

    @Override
    public PrintWriter getLogWriter() {
        return h2.getLogWriter();
    }

    @Override
    public void setLogWriter(PrintWriter out) {
        h2.setLogWriter(out);
    }

    @Override
    public int getLoginTimeout() {
        return h2.getLoginTimeout();
    }

    @Override
    public void setLoginTimeout(int seconds) {
        h2.setLoginTimeout(seconds);
    }

    @Override
    public Logger getParentLogger() {
        return h2.getParentLogger();
    }
}
