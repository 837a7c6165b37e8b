package dev.waybill.store.file;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native code from the store's folder: the temp folder may forbid it, and nobody would tidy there. */
final class NativeLibrary {
    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load(Path folder) throws IOException {
        if (loaded) {
            return;
        }
        try {
            // The JVM gives each path to one class loader, so a redeployed adapter needs a new one.
            Path copy = Files.createDirectories(folder.resolve(UUID.randomUUID().toString()));
            NativeLibraryLoader.getInstance().loadLibrary(copy.toString());
            RocksDB.loadLibrary();
            loaded = true;
        } catch (UnsatisfiedLinkError e) {
            throw new IOException("RocksDB's native library does not load from " + folder + ": " + e.getMessage(), e);
        } finally {
            deleteWhatIsFree(folder);
        }
    }

    /** Windows keeps a loaded library's file; the next start removes it. */
    private static void deleteWhatIsFree(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
