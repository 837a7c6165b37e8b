package dev.waybill.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A PostgreSQL of a test's own, on a loopback port, which asks for passwords. */
public final class Postgres implements AutoCloseable {
    public static final String ADMIN = "admin";

    /** Every user's. Payara would expand or split it. */
    public static final String PASSWORD = "s3cret ${user.name}:=\\é";

    private static final boolean ROOT = Command.run("id", "-u").strip().equals("0");

    private final Path folder;
    private final int port = Workspace.freePort();
    private Command server;

    public Postgres() throws IOException {
        // PostgreSQL refuses to run as root, and another user may be unable to reach the build's folder.
        folder = Files.createTempDirectory("waybill-postgres");
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        if (ROOT) {
            Command.run("chown", "-R", "nobody", folder.toString());
        }
        run("initdb", "--no-sync", "--no-locale", "-EUTF8", "-Ascram-sha-256", "-U" + ADMIN, "--pwfile=" + password)
                .awaitSuccess();
    }

    /** Starts it, with settings such as {@code max_prepared_transactions=10}. */
    public Postgres start(String... settings) {
        List<String> options = new ArrayList<>(List.of("-h127.0.0.1", "-p" + port, "--unix_socket_directories="));
        for (String setting : settings) {
            options.add("--" + setting);
        }
        server = run("postgres", options.toArray(String[]::new));
        server.awaitOutput("database system is ready to accept");
        return this;
    }

    /** The next start makes it a standby. */
    public void demote() throws IOException {
        Files.createFile(folder.resolve("data/standby.signal"));
    }

    public void stop() {
        if (server != null && server.process().isAlive()) {
            Command.run("sh", "-c", "kill -s INT " + server.process().pid());
            server.awaitSuccess();
        }
    }

    @Override
    public void close() {
        stop();
        Command.run("rm", "-r", folder.toString());
    }

    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    /** Runs a statement as the superuser, and returns the first column of its rows. */
    public List<String> sql(String database, String sql) throws SQLException {
        List<String> column = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url(database), ADMIN, PASSWORD);
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    column.add(rows.getString(1));
                }
            }
        }
        return column;
    }

    /** Gives a server the driver, and a data source of this name for a database here. */
    public WaybillServe addTo(WaybillServe server, String name, String database, String user) {
        return server.set(
                        "WAYBILL_JDBC_DRIVERS",
                        Workspace.download("postgresql.jar").toString())
                .set("WAYBILL_DATASOURCE_" + name + "_URL", url(database))
                .set("WAYBILL_DATASOURCE_" + name + "_USER", user)
                .set(
                        "WAYBILL_DATASOURCE_" + name + "_PASSWORD_FILE",
                        folder.resolve("password").toString());
    }

    private Command run(String program, String... options) {
        String programs = System.getenv("POSTGRES_BIN");
        assertThat(programs)
                .as("POSTGRES_BIN, the folder of PostgreSQL's initdb, which ./check sets")
                .isNotBlank();
        List<String> words = new ArrayList<>();
        if (ROOT) {
            String group = Command.run("id", "-g", "nobody").strip();
            words.addAll(List.of("setpriv", "--reuid=nobody", "--regid=" + group, "--clear-groups"));
        }
        words.addAll(List.of(Path.of(programs, program).toString(), "-D" + folder.resolve("data")));
        words.addAll(List.of(options));
        return Command.start(Map.of("LC_ALL", "C"), words);
    }
}
