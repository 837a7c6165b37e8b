package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;

/**
 * Guards Payara's transaction log, which holds the commit decisions that a crash left unfinished.
 *
 * <p>Payara forgets a decision whose resource does not answer during recovery. So a copy is kept from before the server
 * boots until recovery has succeeded, and is put back otherwise. No transaction runs in between, and recovering twice
 * from one log is harmless.
 */
final class TransactionLog {
    /** Format 1 is the same, with no store's name and no data sources. */
    private static final String FORMAT = "2";

    private static final String STORE_NAME = "store-name";
    private static final String DATA_SOURCE = "datasource.";

    private final Path folder;
    private final Path identityFile;
    private final Path live;
    private final Path unrecovered;
    private final Properties identity = new Properties();

    private TransactionLog(Path folder) {
        this.folder = folder;
        this.identityFile = folder.resolve("identity.properties");
        this.live = folder.resolve("server");
        this.unrecovered = folder.resolve("unrecovered");
    }

    /** Opens the log, and keeps its copy. Fails if the log's decisions are about another store. */
    static TransactionLog open(Path folder, String storeUrl) throws IOException, StartFailure {
        TransactionLog log = new TransactionLog(folder);
        log.readIdentity();
        log.requireStore(storeUrl);
        log.restore();
        // With this folder there, recovery creates the log. Otherwise the first transactions race to, and can ruin it.
        Files.createDirectories(log.live.resolve("tx"));
        Folders.copyAtomically(log.live, log.unrecovered);
        return log;
    }

    /** Empty if there is no log, or it has met no store yet. */
    static Optional<String> storeNamedIn(Path folder) throws IOException {
        TransactionLog log = new TransactionLog(folder);
        if (Files.exists(log.identityFile)) {
            log.loadIdentity();
        }
        return Optional.ofNullable(log.identity.getProperty(STORE_NAME));
    }

    Path folder() {
        return folder;
    }

    /** The name on this server's XA branches. Payara's default is the host name, which can change between starts. */
    String serverName() {
        return identity.getProperty("server-name");
    }

    /**
     * Fails if the log may hold decisions for a database that this start lacks.
     *
     * @param databases the identity of each, by the name of its data source
     */
    void requireDatabases(Map<String, String> databases) throws StartFailure {
        for (String key : dataSourceKeys()) {
            String known = identity.getProperty(key);
            if (!databases.containsValue(known)) {
                String name = key.substring(DATA_SOURCE.length());
                String now = databases.containsKey(name) ? "points at " + databases.get(name) : "is not set";
                throw new StartFailure(("The transaction log may hold decisions for %s, but the data source %s now %s."
                                + " Start once with WAYBILL_DATASOURCE_%s_URL and its other settings as they were, and"
                                + " stop cleanly. If that database has only moved, or is gone for good, delete the line"
                                + " '%s' from %s.")
                        .formatted(known, name, now, name, key, identityFile));
            }
        }
    }

    boolean mayHoldDecisionsFor(DataSourceSettings source) {
        return identity.containsKey(DATA_SOURCE + source.name());
    }

    /** Fails if another store, or an empty one, has taken the place of the log's. Recovery then saves the name. */
    synchronized void requireStoreNamed(String name) throws StartFailure {
        if (!identity.getProperty(STORE_NAME, name).equals(name)) {
            throw new StartFailure(
                    ("The store is not the one that the transaction log in %s belongs to: it is new, or has"
                                    + " been replaced. Put the old one back. If that is gone for good, delete the line '%s' from %s.")
                            .formatted(folder, STORE_NAME, identityFile));
        }
        identity.setProperty(STORE_NAME, name);
    }

    /** Hands the log over to new transactions, on this store and these databases. */
    synchronized void recovered(String storeUrl, Map<String, String> databases) throws IOException {
        identity.setProperty("store", withoutCredentials(storeUrl));
        dataSourceKeys().forEach(identity::remove);
        databases.forEach((name, database) -> identity.setProperty(DATA_SOURCE + name, database));
        writeIdentity();
        Folders.deleteAtomically(unrecovered);
    }

    /** Lets the next start do without these data sources. The server must not be running. */
    synchronized void forgetDatabases(List<String> dataSources) throws IOException {
        if (!dataSources.isEmpty()) {
            dataSources.forEach(name -> identity.remove(DATA_SOURCE + name));
            writeIdentity();
        }
    }

    /** Puts the log back as it was before this start, unless recovery succeeded. The server must not be running. */
    synchronized void restore() throws IOException {
        if (Files.exists(unrecovered)) {
            Folders.deleteAtomically(live);
            Folders.rename(unrecovered, live);
        }
    }

    private void readIdentity() throws IOException, StartFailure {
        if (!Files.exists(identityFile)) {
            if (Files.exists(live)) {
                throw new StartFailure("The transaction log cannot be recovered without " + identityFile
                        + ", which is missing. Restore that file.");
            }
            identity.setProperty("server-name", UUID.randomUUID().toString().replace("-", ""));
            writeIdentity();
            return;
        }
        loadIdentity();
        if (!List.of("1", FORMAT).contains(identity.getProperty("format", ""))
                || !identity.containsKey("server-name")) {
            throw new StartFailure(identityFile + " is damaged, or was written by a newer Waybill.");
        }
    }

    private void loadIdentity() throws IOException {
        try (Reader in = Files.newBufferedReader(identityFile, UTF_8)) {
            identity.load(in);
        }
    }

    private void requireStore(String storeUrl) throws StartFailure {
        String known = identity.getProperty("store");
        String wanted = withoutCredentials(storeUrl);
        // A database changes its address, and a store may move into one. The store's name then tells whether it is the
        // same.
        boolean toldByName = identity.containsKey(STORE_NAME) && StoreDatabase.isNamedBy(wanted);
        if (known != null && !known.equals(wanted) && !toldByName) {
            throw new StartFailure(("The transaction log in %s belongs to %s, but this start names %s. Set WAYBILL_URL"
                            + " as it was, or use another data folder. If the store has only moved, delete the line"
                            + " 'store' from %s.")
                    .formatted(folder, describe(known), describe(wanted), identityFile));
        }
    }

    private List<String> dataSourceKeys() {
        return identity.stringPropertyNames().stream()
                .filter(key -> key.startsWith(DATA_SOURCE))
                .sorted()
                .toList();
    }

    private void writeIdentity() throws IOException {
        identity.setProperty("format", FORMAT);
        Path partial = folder.resolve("identity.partial");
        try (Writer out = Files.newBufferedWriter(partial, UTF_8, CREATE, TRUNCATE_EXISTING, WRITE, SYNC)) {
            identity.store(out, "Recovery needs this file. Keep it with the transaction log.");
        }
        Folders.rename(partial, identityFile);
    }

    private static String withoutCredentials(String storeUrl) {
        return storeUrl.replaceFirst("(?s)\\?.*", "").replaceFirst("(?s)^(\\w+:(?!(?i:file):)\\w+://).*@", "$1");
    }

    private static String describe(String storeUrl) {
        return storeUrl.isEmpty() ? "the store in the data folder" : storeUrl;
    }
}
