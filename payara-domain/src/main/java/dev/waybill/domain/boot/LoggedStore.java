package dev.waybill.domain.boot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** The store that a transaction log belongs to. Recovery against any other would forget the decisions for that one. */
final class LoggedStore {
    private static final String FORMAT = "1";
    private static final String NAME = "store-name";

    private final Path file;

    LoggedStore(Path logFolder) {
        this.file = logFolder.resolve("waybill-store.properties");
    }

    /** A log that names no store takes any. */
    void require(Optional<String> name) throws IOException, Unrecoverable {
        if (!Files.exists(file)) {
            return;
        }
        var recorded = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            recorded.load(in);
        }
        if (!FORMAT.equals(recorded.getProperty("format"))) {
            throw new Unrecoverable(file + " is damaged, or was written by a newer Waybill.");
        }
        if (!name.equals(Optional.ofNullable(recorded.getProperty(NAME)))) {
            throw new Unrecoverable("The store is not the one that this log belongs to: it is new, or has been"
                    + " replaced. Put the old one back, or correct the domain's system property waybill.url or"
                    + " waybill.data. To go on with this store, and give up what is in doubt in the old one, delete "
                    + file);
        }
    }

    void record(String name) throws IOException {
        if (Files.exists(file)) {
            return;
        }
        var recorded = new Properties();
        recorded.setProperty("format", FORMAT);
        recorded.setProperty(NAME, name);
        Path partial = file.resolveSibling("waybill-store.partial");
        try (OutputStream out = Files.newOutputStream(partial, CREATE, WRITE, TRUNCATE_EXISTING, SYNC)) {
            recorded.store(out, "The Waybill store that this transaction log belongs to");
        }
        Files.move(partial, file, ATOMIC_MOVE);
    }
}
