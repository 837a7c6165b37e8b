package dev.waybill.cli.admin.terminal;

import dev.waybill.cli.Folders;
import dev.waybill.console.rest.Reply.Content;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.SyncFailedException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Writes bytes that must not change, and therefore cannot be escaped for a terminal. */
public final class Output {
    private Output() {}

    /** Replaces any earlier file. */
    public static void write(@Nullable Path file, Content content) throws IOException {
        write(file, true, content);
    }

    /** A file appears whole and durable or not at all, so a failure leaves an earlier one as it was. Null is standard output. */
    public static void write(@Nullable Path file, boolean overwrite, Content content) throws IOException {
        if (file == null) {
            toStandardOutput(content);
            return;
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Exit.USAGE.because(file + " is not a plain file. Without one, this writes to standard output");
        }
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".waybill", null);
        try {
            // Ctrl-C skips the block below.
            draft.toFile().deleteOnExit();
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                content.writeTo(Channels.newOutputStream(channel));
                channel.force(true);
            }
            if (overwrite) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                nameIfFree(draft, file);
            }
            Folders.syncNameOf(file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Flushes it. A full disk or a closed pipe must not pass for success. */
    public static void requireWritten(PrintWriter out) {
        if (out.checkError() || System.out.checkError()) {
            throw Exit.FAILED.because("Cannot write all of the output");
        }
    }

    public static Exit.Failure exists(Path file) {
        return Exit.CONFLICT.because(file + " exists. Name another file, or add --overwrite");
    }

    /** Another command may have taken the name meanwhile. A link checks it and takes it in one step, which no move does. */
    private static void nameIfFree(Path draft, Path file) throws IOException {
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException taken) {
            throw exists(file);
        } catch (FileSystemException | UnsupportedOperationException noLinksHere) {
            Files.move(draft, file);
        }
    }

    @SuppressWarnings("SystemConsoleNull") // WaybillCommand chooses the console for which this test holds.
    private static void toStandardOutput(Content content) throws IOException {
        if (System.console() != null) {
            throw Exit.USAGE.because("This is not for a terminal. Name a file, or redirect the output");
        }
        content.writeTo(System.out);
        if (System.out.checkError()) {
            throw new IOException("Cannot write all of the output");
        }
        try {
            FileDescriptor.out.sync();
        } catch (SyncFailedException notAFile) {
            // A pipe has nothing to sync.
        }
    }
}
