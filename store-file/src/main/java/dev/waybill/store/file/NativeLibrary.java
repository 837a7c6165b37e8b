package dev.waybill.store.file;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/** Loads RocksDB's native code from the store's folder: the temp folder may forbid it, and nobody would tidy there after a kill. */
final class NativeLibrary {
    private NativeLibrary() {}

    static synchronized void load(Path folder) throws IOException {
        // In a server, RocksDB's classes outlive this one, and an earlier deployment may have loaded the library.
        if (RocksDB.rocksdbVersion() != null) {
            return;
        }
        try {
            loadFrom(folder);
        } catch (IOException refused) {
            // The store's disk may be mounted noexec, or be full.
            for (String other : List.of("java.io.tmpdir", "user.home")) {
                try {
                    loadFrom(Files.createTempDirectory(Path.of(System.getProperty(other)), ".waybill-native"));
                    return;
                } catch (IOException alsoRefused) {
                    refused.addSuppressed(alsoRefused);
                }
            }
            throw refused;
        }
    }

    private static void loadFrom(Path folder) throws IOException {
        try {
            // The JVM gives each path to one class loader, and another may have loaded a copy from here.
            Path copy = Files.createDirectories(folder.resolve(UUID.randomUUID().toString()));
            // This way of loading looks for the library under a name of its own.
            writePrivateCopy(copy.resolve(Environment.getJniLibraryFileName("rocksdbjni")));
            RocksDB.loadLibrary(List.of(copy.toAbsolutePath().toString()));
        } catch (UnsatisfiedLinkError e) {
            throw new IOException("RocksDB's native library does not load from " + folder + ": " + e.getMessage(), e);
        } finally {
            deleteWhatIsFree(folder);
        }
    }

    private static void writePrivateCopy(Path file) throws IOException {
        String name = Environment.getJniLibraryFileName("rocksdb");
        try (InputStream in = NativeLibrary.class.getResourceAsStream("/" + name)) {
            if (in == null) {
                throw new IOException("RocksDB's jar has no native library for this platform: " + name);
            }
            Files.copy(in, file);
        }
        UniqueSymbols.weaken(file);
    }

    /** Windows keeps a loaded library's file; the next start removes it. */
    private static void deleteWhatIsFree(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
