package dev.waybill.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/**
 * The name and the address that {@code waybill serve} last had on a data folder. A command on its stopped store lacks the server's
 * environment, and a first peer would otherwise fix another name for good.
 */
final class NodeFile {
    static final String NAME = "waybill.node";
    static final String ADDRESS = "waybill.address";
    static final String A_SERVERS_NAME = "local";

    private static final String FILE = "node.properties";
    private static final String FORMAT = "1";

    private NodeFile() {}

    static void write(Path data, String name, String address) throws IOException {
        var settings = new Properties();
        settings.setProperty("format", FORMAT);
        settings.setProperty(NAME, name);
        settings.setProperty(ADDRESS, address);
        Path draft = data.resolve(FILE + ".new");
        try (Writer out = Files.newBufferedWriter(draft, CREATE, TRUNCATE_EXISTING, SYNC)) {
            settings.store(out, "Each start rewrites this, for the commands that work on the stopped store");
        }
        Folders.rename(draft, data.resolve(FILE));
    }

    /** Empty if there is none. */
    static Properties read(Path data) throws IOException {
        var settings = new Properties();
        if (Files.exists(data.resolve(FILE))) {
            try (Reader in = Files.newBufferedReader(data.resolve(FILE))) {
                settings.load(in);
            }
            if (!settings.getProperty("format", FORMAT).equals(FORMAT)) {
                throw new IOException(data.resolve(FILE) + " is from a newer Waybill");
            }
        }
        return settings;
    }
}
