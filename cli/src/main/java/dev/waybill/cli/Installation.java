package dev.waybill.cli;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;

/** The server on this machine, as the commands that administer it find it: by the settings that start it. */
public final class Installation {
    private final SettingSources sources;
    private final Map<String, String> environment;

    public Installation(Properties properties, Map<String, String> environment) {
        this.sources = new SettingSources(properties, environment);
        this.environment = environment;
    }

    public Optional<String> setting(String name) {
        return sources.get(name);
    }

    /** Unlike a setting, it keeps its spaces. */
    public Optional<String> secret(String variable) {
        return Optional.ofNullable(environment.get(variable)).filter(value -> !value.isBlank());
    }

    public Path data() {
        return SettingSources.path(sources.get("waybill.data").orElse("data"));
    }

    /**
     * The settings of the node whose store this is, for a command that opens it in that node's place. A store is taken for an
     * embedded program's unless a server has left its files in the data folder.
     */
    public Function<String, Optional<String>> nodeSettings() throws IOException {
        Properties served = NodeFile.read(data());
        if (Stream.of(DataFolder.LOCK, DataFolder.PASSWORDS)
                .map(data()::resolve)
                .anyMatch(Files::exists)) {
            served.putIfAbsent(NodeFile.NAME, NodeFile.A_SERVERS_NAME);
        }
        return name -> setting(name).or(() -> Optional.ofNullable(served.getProperty(name)));
    }

    /** The {@code waybill serve} that holds the data folder, if one does. */
    public Optional<OwnServer> ownServer() throws IOException {
        Optional<OwnServer> recorded = OwnServer.lastRecordedIn(data());
        return recorded.isPresent() && isServing() ? recorded : Optional.empty();
    }

    /** Whether a {@code waybill serve} holds the data folder, though it may still be starting. */
    public boolean isServing() throws IOException {
        try (FileChannel lock = FileChannel.open(data().resolve(DataFolder.LOCK), WRITE)) {
            return lock.tryLock() == null;
        } catch (NoSuchFileException neverServed) {
            return false;
        }
    }

    /** The name of the store that the data folder's transaction log holds decisions for. */
    public Optional<String> storeOfTransactionLog() throws IOException {
        return TransactionLog.storeNamedIn(data().resolve(DataFolder.TRANSACTION_LOG));
    }

    /** The password that a first start generated, while its file is still there. */
    public Optional<String> initialPassword(String user) throws IOException {
        Path file = data().resolve(DataFolder.PASSWORDS);
        return (Files.isReadable(file) ? Files.readAllLines(file) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith(user + " "))
                        .map(line -> line.substring(user.length() + 1))
                        .findFirst();
    }
}
