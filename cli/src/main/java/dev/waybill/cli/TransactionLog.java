package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private static final String FORMAT = "1";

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

    Path folder() {
        return folder;
    }

    /** The name on this server's XA branches. Payara's default is the host name, which can change between starts. */
    String serverName() {
        return identity.getProperty("server-name");
    }

    /** Hands the log over to new transactions. */
    synchronized void recovered(String storeUrl) throws IOException {
        if (!identity.containsKey("store")) {
            identity.setProperty("store", withoutCredentials(storeUrl));
            writeIdentity();
        }
        Folders.deleteAtomically(unrecovered);
    }

    /** Puts the log back as it was before this start, unless recovery succeeded. The server must not be running. */
    synchronized void restore() throws IOException {
        if (Files.exists(unrecovered)) {
            Folders.deleteAtomically(live);
            Files.move(unrecovered, live, ATOMIC_MOVE);
        }
    }

    private void readIdentity() throws IOException, StartFailure {
        if (!Files.exists(identityFile)) {
            if (Files.exists(live)) {
                throw new StartFailure("The transaction log cannot be recovered without " + identityFile
                        + ", which is missing. Restore that file.");
            }
            identity.setProperty("format", FORMAT);
            identity.setProperty("server-name", UUID.randomUUID().toString().replace("-", ""));
            writeIdentity();
            return;
        }
        try (Reader in = Files.newBufferedReader(identityFile, UTF_8)) {
            identity.load(in);
        }
        if (!FORMAT.equals(identity.getProperty("format")) || !identity.containsKey("server-name")) {
            throw new StartFailure(identityFile + " is damaged, or was written by a newer Waybill.");
        }
    }

    private void requireStore(String storeUrl) throws StartFailure {
        String known = identity.getProperty("store");
        String wanted = withoutCredentials(storeUrl);
        if (known != null && !known.equals(wanted)) {
            throw new StartFailure(("The transaction log in %s belongs to %s, but this start names %s. Set WAYBILL_URL"
                            + " as it was, or use another data folder. If the store has only moved, delete the line"
                            + " 'store' from %s.")
                    .formatted(folder, describe(known), describe(wanted), identityFile));
        }
    }

    private void writeIdentity() throws IOException {
        Path partial = folder.resolve("identity.partial");
        try (Writer out = Files.newBufferedWriter(partial, UTF_8, CREATE, TRUNCATE_EXISTING, WRITE, SYNC)) {
            identity.store(out, "Recovery needs this file. Keep it with the transaction log.");
        }
        Files.move(partial, identityFile, ATOMIC_MOVE);
    }

    private static String withoutCredentials(String storeUrl) {
        return storeUrl.replaceFirst("\\?.*", "");
    }

    private static String describe(String storeUrl) {
        return storeUrl.isEmpty() ? "the store in the data folder" : storeUrl;
    }
}
