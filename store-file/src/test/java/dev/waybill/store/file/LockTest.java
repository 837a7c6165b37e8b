package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockTest {
    @TempDir
    Path folder;

    @Test
    void aSecondOpenerIsRefusedWhereverItIsAndLeavesTheLockInPlace() throws Exception {
        try (Store owner = FileStore.open(folder);
                URLClassLoader loader = isolatedLoader()) {
            assertFails(ErrorCode.STORE_LOCKED, folder.toString(), () -> FileStore.open(folder.resolve("db/..")));
            assertThatThrownBy(() -> openIn(loader)).rootCause().hasMessageContaining("locked by another");

            // On POSIX a careless refusal above would have dropped the process's lock.
            assertThat(openInAnotherProcess()).contains("locked by another process", folder.toString());
            put(owner, new byte[1], PLAIN);
        }
        assertThat(openInAnotherProcess()).contains("depth 1");
    }

    @Test
    void aRefusedOpenerChangesNothing() throws Exception {
        try (Store owner = FileStore.open(folder)) {
            put(owner, new byte[1], PLAIN);
            // A start would clear this away, as what a kill has left of a backup.
            Files.createDirectory(folder.resolve(StoreFolder.SNAPSHOT_PREFIX + UUID.randomUUID()));
            Map<Path, Long> before = sizes();

            assertThat(openInAnotherProcess()).contains("locked by another process");

            assertThat(sizes()).isEqualTo(before);
        }
    }

    @Test
    void anotherClassLoaderCanOpenTheStoreOnceItIsClosed() throws Exception {
        FileStore.open(folder).close();

        try (URLClassLoader loader = isolatedLoader();
                AutoCloseable redeployed = openIn(loader)) {
            assertThat(redeployed.getClass()).isNotEqualTo(FileStore.class);
            assertFails(ErrorCode.STORE_LOCKED, "in this process", () -> FileStore.open(folder));
        }
    }

    @Test
    void otherUsersAreKeptOutOfEveryFolderThatTheStoreMakes() throws IOException {
        FileStore.open(folder.resolve("data/store")).close();

        for (String made : List.of("data", "data/store", "data/store/db")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(made))))
                    .isEqualTo("rwx------");
        }
    }

    private AutoCloseable openIn(ClassLoader loader) throws ReflectiveOperationException {
        return (AutoCloseable) loader.loadClass(StoreProvider.class.getName())
                .getMethod("openUrl", String.class)
                .invoke(null, "waybill:file:" + folder);
    }

    private static URLClassLoader isolatedLoader() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private String openInAnotherProcess() throws Exception {
        Process process = Fixtures.startJava(Opener.class, "64m", folder);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }

    /** Reading a lock file would drop the lock, and RocksDB adds to its diagnostics when it likes. */
    private Map<Path, Long> sizes() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.collect(Collectors.toMap(
                    path -> path,
                    path -> path.endsWith("LOG") ? 0 : path.toFile().length()));
        }
    }

    static final class Opener {
        public static void main(String[] arguments) {
            try (Store store = FileStore.open(Path.of(arguments[0]))) {
                System.out.println("depth " + store.depth(Fixtures.Q));
            }
        }
    }
}
