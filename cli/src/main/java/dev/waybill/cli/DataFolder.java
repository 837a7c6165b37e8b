package dev.waybill.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The data folder, held by this process alone until it ends. */
final class DataFolder {
    static final String LOCK = "serve.lock";
    static final String PASSWORDS = "initial-passwords.txt";
    static final String TRANSACTION_LOG = "txlog";
    static final String RUNTIME = "payara-runtime";

    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Takes the folder, or fails with nothing in it changed. */
    static DataFolder claim(Path root) throws StartFailure {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new StartFailure("The data folder " + root + " is a file. Set WAYBILL_DATA to a folder.");
        }
        try {
            // A folder that holds other things may be shared, such as a home folder, so its permissions are not ours.
            if (Folders.holdsNothing(root)) {
                Folders.createPrivate(root);
            }
            FileChannel lock = FileChannel.open(root.resolve(LOCK), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new StartFailure("The data folder " + root
                        + " is in use by another waybill serve. Stop that one, or set WAYBILL_DATA to another folder.");
            }
            return new DataFolder(root, lock);
        } catch (IOException e) {
            throw new StartFailure("Cannot use the data folder " + root + ": " + e, e);
        }
    }

    Path root() {
        return root;
    }

    Path passwords() {
        return root.resolve(PASSWORDS);
    }

    /** One of the H2 databases, as H2 names it. */
    Path database(String name) {
        return root.resolve("database").resolve(name);
    }

    boolean hasDatabase(String name) {
        return Files.exists(database(name + ".mv.db"));
    }

    Path logs() throws IOException {
        return Folders.createPrivate(root.resolve("logs"));
    }

    Path transactionLog() throws IOException {
        return Folders.createPrivate(root.resolve(TRANSACTION_LOG));
    }

    /** An empty folder for the server's unpacked and temporary files. Whatever a killed server left there is removed. */
    Path freshRuntime() throws IOException {
        Folders.delete(runtime());
        return Folders.createPrivate(runtime());
    }

    /** Call this once the server has stopped. */
    void release() throws IOException {
        Folders.delete(runtime());
        lock.close();
    }

    private Path runtime() {
        return root.resolve(RUNTIME);
    }
}
