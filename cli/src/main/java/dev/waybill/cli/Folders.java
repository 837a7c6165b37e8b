package dev.waybill.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Operations on whole folders. */
public final class Folders {
    private Folders() {}

    /** Creates a folder if it is absent, and closes it to other users where the file system has POSIX permissions. */
    static Path createPrivate(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
        return folder;
    }

    static boolean holdsNothing(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return true;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findAny().isEmpty();
        }
    }

    /** Copies a folder to a new name, which appears only when the copy is whole and on disk. */
    static void copyAtomically(Path from, Path to) throws IOException {
        Path partial = partial(to);
        delete(partial);
        for (Path source : tree(from)) {
            Path copy = Files.copy(source, partial.resolve(from.relativize(source)));
            if (Files.isRegularFile(copy)) {
                try (FileChannel file = FileChannel.open(copy, WRITE)) {
                    file.force(true);
                }
            }
            syncNameOf(copy);
        }
        rename(partial, to);
    }

    /** Deletes a folder so that no crash leaves a part of it under its name. */
    static void deleteAtomically(Path folder) throws IOException {
        if (Files.exists(folder)) {
            Path partial = partial(folder);
            delete(partial);
            rename(folder, partial);
            delete(partial);
        }
    }

    /** Renames a file or a folder within its own folder. No power cut undoes that once this returns. */
    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, ATOMIC_MOVE);
        syncNameOf(to);
    }

    /** A name is kept in the folder above, which a sync of the file itself need not reach. */
    public static void syncNameOf(Path file) {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling("."))) {
            folder.force(true);
        } catch (IOException cannot) {
            // Windows opens no folder, and any system refuses one that may be written but not read.
        }
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            for (Path entry :
                    tree(folder).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(entry);
            }
        }
    }

    private static Path partial(Path folder) {
        return folder.resolveSibling(folder.getFileName() + ".partial");
    }

    private static List<Path> tree(Path folder) throws IOException {
        try (Stream<Path> entries = Files.walk(folder)) {
            return entries.toList();
        }
    }
}
