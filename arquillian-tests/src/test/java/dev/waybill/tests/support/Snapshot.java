package dev.waybill.tests.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.h2.jdbcx.JdbcDataSource;

/**
 * The transactions that are in doubt in a server's files, by global id in hex. They are read from a copy, so that looking
 * changes nothing. The server must be frozen or have ended.
 *
 * @param log the files of the server's transaction log, a byte to a character
 */
public record Snapshot(Set<String> inWaybill, Set<String> inDatabase, Map<String, String> log) {
    public static Snapshot of(Server server) throws Exception {
        Path copy = Workspace.newFolder("snapshot");
        try {
            copy(server.data().resolve("keys"), copy);
            return new Snapshot(
                    inDoubtInWaybill(copy(server.data().resolve("store"), copy)),
                    inDoubtInDatabase(copy(server.data().resolve("database"), copy)),
                    read(server.transactionLog()));
        } finally {
            for (Path entry :
                    tree(copy).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        }
    }

    /** How many two-phase commits a running Payara has decided. */
    public static long decisions(Server server) throws IOException {
        Pattern prepared = Pattern.compile("TS\0\2\0\10", Pattern.LITERAL);
        return read(server.transactionLog()).values().stream()
                .mapToLong(file -> prepared.matcher(file).results().count())
                .sum();
    }

    public static JdbcDataSource database(Path folder) {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:file:" + folder.resolve("insurance") + ";IFEXISTS=TRUE");
        return source;
    }

    /** Transactions that one resource has committed and the other has not. Only the log can make these whole. */
    public Set<String> halfCommitted() {
        return Stream.concat(inWaybill.stream(), inDatabase.stream())
                .filter(id -> inWaybill.contains(id) != inDatabase.contains(id))
                .filter(this::isDecided)
                .collect(toSet());
    }

    /** A server logs a transaction only once every branch has prepared. */
    private boolean isDecided(String id) {
        String bytes = new String(HexFormat.of().parseHex(id), ISO_8859_1);
        return log.values().stream().anyMatch(file -> file.contains(bytes));
    }

    @Override
    public String toString() {
        return "in doubt in Waybill: " + inWaybill + ", in the database: " + inDatabase;
    }

    /** Opens the store itself, so nothing else may have it. */
    public static Set<String> inDoubtInWaybill(Path store) throws JMSException, XAException {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:file:" + store);
                XAConnection connection = factory.createXAConnection()) {
            return inDoubt(connection.createXASession().getXAResource());
        }
    }

    private static Set<String> inDoubtInDatabase(Path folder) throws SQLException, XAException {
        javax.sql.XAConnection connection = database(folder).getXAConnection();
        try {
            return inDoubt(connection.getXAResource());
        } finally {
            connection.close();
        }
    }

    private static Set<String> inDoubt(XAResource resource) throws XAException {
        return Stream.of(resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN))
                .map(xid -> HexFormat.of().formatHex(xid.getGlobalTransactionId()))
                .collect(toSet());
    }

    private static Map<String, String> read(Path folder) throws IOException {
        Map<String, String> files = new HashMap<>();
        for (Path file : tree(folder)) {
            if (Files.isRegularFile(file)) {
                files.put(file.getFileName().toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return files;
    }

    private static Path copy(Path folder, Path into) throws IOException {
        for (Path entry : tree(folder)) {
            Files.copy(entry, into.resolve(folder.getParent().relativize(entry)));
        }
        return into.resolve(folder.getFileName());
    }

    private static List<Path> tree(Path folder) throws IOException {
        try (Stream<Path> entries = Files.walk(folder)) {
            return entries.toList();
        }
    }
}
